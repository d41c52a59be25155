# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# What the tests in a throwaway root can call. inside.sh sets the variables.

merged()
{
	"$@" 2>&1
}

# runs STATUS COMMAND...: "exits", with both streams in ./out. apt, dpkg and dkms
# pass our messages on to either.
runs()
{
	exits "$1" merged "${@:2}"
}

# finds_nothing FIND-ARGUMENT...
finds_nothing()
{
	local found

	found=$(find "$@")
	expect "what 'find $*' finds" "$found" ""
}

apt_install()
{
	runs 0 apt-get -qy --allow-downgrades install "$@"
}

apt_purge()
{
	runs 0 apt-get -qy purge "$@"
}

# expect_status STATUS 'BUILT INSTALLED LOADED'
expect_status()
{
	runs "$1" rdma-lossless status
	expect "the status" "$(awk -v release="$release" '$1 == release { print $2, $3, $4 }' out)" "$2"
}

expect_stock()
{
	expect "the kernel's files" "$(kernel_files)" "$stock_files"
}

# expect_mixed [TEXT...]: the commands say so
expect_mixed()
{
	runs 1 rdma-lossless verify
	runs 1 rdma-lossless status
	has out "Linux $release is half changed" "$@"
}

# expect_ours [VERSION]: on disk, and in the initramfs as far as it has them
expect_ours()
{
	local module file

	unpack_initramfs
	for module in "${modules[@]}"; do
		file=$(modinfo -k "$release" -n "$module")
		[[ $file == */updates/dkms/* &&
		   $(modinfo -F version "$file") == "rdma-lossless-${1:-$version}" ]] ||
			fail "$module resolves to $file."
		finds_nothing /run/initramfs -path "*/kernel/*/$module.ko*"
	done
	# mkinitramfs decompresses them.
	for module in qed qede; do
		cmp <(xzcat -f "$(modinfo -k "$release" -n "$module")") \
		    <(xzcat -f "$(modinfo -b /run/initramfs -k "$release" -n "$module")")
	done
}

# pack_source TARBALL [COMMAND...]: as Debian's, but quick to unpack because it
# has only what we patch, and is not compressed. COMMAND may change it first.
pack_source()
{
	local dir=/run/linux-source-$series

	rm -rf "$dir"
	cp -R /source "$dir"
	(cd "$dir" && "${@:2}")
	tar -cf "$1" -C /run "${dir##*/}"
}

# make_package NAME VERSION: NAME.deb, of what the directory NAME holds
make_package()
{
	mkdir -p "$1/DEBIAN"
	printf '%s\n' "Package: $1" "Version: $2" "Architecture: all" "Description: stand-in" \
	       "Maintainer: The rdma-lossless developers <devel@rdma-lossless.invalid>" \
	       >"$1/DEBIAN/control"
	dpkg-deb -Znone -b "$1" "$1.deb"
}

# install_source VERSION: a linux-source package that claims it
install_source()
{
	mkdir -p "linux-source-$series/usr/src"
	pack_source "linux-source-$series$tarball"
	make_package "linux-source-$series" "$1"
	apt_install "./linux-source-$series.deb"
}

# repack DEB NEW-DEB VERSION [COMMAND...]: COMMAND may change its files
repack()
{
	dpkg-deb -R "$1" /run/repack
	sed -i "s/^Version: .*/Version: $3/" /run/repack/DEBIAN/control
	rm /run/repack/DEBIAN/md5sums
	(cd /run/repack && "${@:4}")
	dpkg-deb -Znone -b /run/repack "$2"
	rm -r /run/repack
}

install_ours()
{
	pack_source "$tarball"
	apt_install "$package"
	expect_ours "$version"
}

# The package is then there, and has built nothing.
install_without_source()
{
	apt_purge "linux-source-$series"
	apt_install "$package"
}

install_without_building()
{
	rm "$tarball"
	runs 0 dpkg -i "$package"
	pack_source "$tarball"
}

# publish_checkout DIRECTORY: as the newest commit of the repository that the manual calls URL
publish_checkout()
{
	rsync -rlp --checksum --delete --exclude=/build --exclude=/.git "$1/" /srv/rdma-lossless
	git -C /srv/rdma-lossless init -q
	git -C /srv/rdma-lossless add -A
	(cd /srv/rdma-lossless && plain_git commit -qm "The checkout")
}

# follow PAGE PATTERN: run the lines of that page that match, and any that sets a variable, as root
follow()
{
	local commands

	commands=$(grep -E "$2|^[a-z]+=" "/checkout/$1" | sed 's/\bsudo //g; s| URL| file:///srv/rdma-lossless|')
	runs 0 bash -exc "$commands"
}

install_clone()
{
	publish_checkout /checkout
	follow README.md '^(git clone URL|sudo dkms (add|build|install) )'
}

install_and_remove_clone()
{
	pack_source "$tarball"
	install_clone
	has out "Reboot into Linux $release to use the new modules"
	expect_ours
	runs 0 dkms remove "rdma-lossless/$version" --all
	expect_stock
}
