# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The RPMs, in a root that has only the oldest glibc that they are meant for

. "$TOP/scripts/lib/portable.sh"

export HOME=$scratch

test_lint()
{
	rpmlint --rpmlintrc "$TOP/rpm/fabctl.rpmlintrc" --strict "$BUILD"/dist/*.rpm
}

in_root()
{
	unshare --map-root-user "$@"
}

# system_package: glibc and a shell as system.rpm, so that rpm has something to resolve against
system_package()
{
	local glibc shell=$CACHE/static-shell

	glibc=$(old_glibc)
	cached "$shell" "Fetching a shell" unpack_debs bookworm busybox-static
	cat >system.spec <<-EOF
	Name: system
	Version: 1
	Release: 1
	Summary: A system
	License: GPL-2.0
	AutoReq: no
	Provides: rtld(GNU_HASH)
	%description
	%install
	install -D $shell/bin/busybox %{buildroot}/bin/sh
	install -Dt %{buildroot}/lib64 $(echo "$glibc"/lib64/{"${LOADER_OF[$arch]}",libc.so.6,libdl.so.2,libm.so.6})
	%files
	/bin
	/lib64
	EOF
	rpmbuild --quiet -bb --target "$cpu-linux" -D '__os_install_post %{nil}' -D '_build_id_links none' \
		 -D '_binary_payload w0.ufdio' -D "_rpmdir $PWD" -D '_build_name_fmt system.rpm' system.spec
}

# The mock writes its arguments to root/calls.
mock_systemctl()
{
	mkdir root/dev
	install /dev/null root/dev/null
	# shellcheck disable=SC2016
	printf '#!/bin/sh\necho "$*" >>/calls\n' | install /dev/stdin root/bin/systemctl
}

# install_and_remove ARCH COMMAND...: the command starts the fabctl of ./root
install_and_remove()
{
	local package rpm=(in_root rpm --root "$PWD/root" --ignorearch) file

	use_arch "$1"
	package=$(echo "$BUILD"/dist/fabctl-*."$cpu".rpm)
	expect "its architecture" "$(rpm -qp --qf '%{ARCH}' "$package")" "$cpu"
	system_package
	refused "libc.so.6" -- "${rpm[@]}" -i "$package"
	"${rpm[@]}" -i system.rpm "$package"

	cmp root/usr/bin/fabctl "$BUILD/dist/fabctl-$cpu"
	cmp root/usr/share/licenses/fabctl/NOTICES "$BUILD/dist/NOTICES-$cpu"
	make -s -C "$TOP/tools/fabctl" -n uninstall prefix=/usr | grep -oP "^rm -f '\K[^']+" >installed
	has installed completions/fabctl fabctl.8 rdma-alerts.yml fabctl-counters.timer
	while read -r file; do
		[[ -f root$file || -f root$file.gz ]] || fail "the package lacks $file."
	done <installed
	cp "$TOP/tools/testing/vectors/host-v1.json" root
	ln -s root/host-v1.json .
	exits 0 "${@:2}" roce check --from host-v1.json
	has out "is lossless"

	mock_systemctl
	"${rpm[@]}" -U --replacepkgs "$package"
	lacks root/calls disable stop
	in_root rpm --root "$PWD/root" -e fabctl
	has root/calls "disable fabctl-counters.timer" "stop fabctl-ib@*.service"
	exits 1 grep fabctl <(find root)
}

test_amd64()
{
	install_and_remove amd64 in_root chroot root /usr/bin/fabctl
}

test_arm64()
{
	install_and_remove arm64 qemu-aarch64 "root/lib64/${LOADER_OF[arm64]}" --library-path root/lib64 \
			   root/usr/bin/fabctl
}

# The spec and the files are those of the earlier release. Its program, which takes long to
# link for an old glibc, is left empty.
released_package()
{
	local released=$BUILD/dkms/released

	dpkg-deb -x "$released"/fabctl_*.deb staged
	mv staged/lib staged/usr
	: >staged/usr/bin/fabctl
	rpmbuild --quiet -bb --target "$cpu-linux" -D "staged $PWD/staged" -D '__os_install_post %{nil}' \
		 -D "fabctl_version $(dpkg-deb -f "$released"/fabctl_*.deb Version)" -D "_rpmdir $PWD" \
		 -D '_build_name_fmt released.rpm' "$released/source/rpm/fabctl.spec"
}

test_upgrade()
{
	local rpm=(in_root rpm --root "$PWD/root" --ignorearch) package

	use_arch amd64
	package=$(echo "$BUILD"/dist/fabctl-*."$cpu".rpm)
	system_package
	released_package
	"${rpm[@]}" -i system.rpm released.rpm
	mock_systemctl
	echo 'dscp = 26' >root/etc/fabctl/roce.conf
	cp "$TOP/tools/testing/vectors/host-v2.json" root

	"${rpm[@]}" -U "$package"
	expect "what is installed" "$(in_root rpm --root "$PWD/root" -q fabctl)" "$(rpm -qp "$package")"
	cmp root/usr/share/doc/fabctl/CHANGELOG.md "$TOP/CHANGELOG.md"
	has root/calls daemon-reload "try-restart fabctl-doctor.service fabctl-ib*.service"
	lacks root/calls disable stop
	echo 'dscp = 26' | diff - root/etc/fabctl/roce.conf
	exits 0 in_root chroot root /usr/bin/fabctl roce check -c /etc/fabctl/roce.conf --from host-v2.json
	has out "is lossless"
}
