# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Plain dkms on a clone, and kernels that are not Debian's

test_clone()
{
	install_and_remove_clone
}

test_clone_follows_the_kernel_on_each_debian()
{
	use_stand_ins
	install_clone
	follow Documentation/install.md '^sudo (chown|ln|install) '
	expect_status 0 "yes yes none"

	# As a kernel's package does, with the PATH that apt gives it
	cp -a "/lib/modules/$release" "/lib/modules/$release-next"
	rm -r "/lib/modules/$release-next/updates"
	echo "source *-next /source" >/etc/rdma-lossless.conf
	depmod "$release-next"
	runs 0 env PATH=/usr/sbin:/usr/bin run-parts --regex '^dkms' --arg="$release-next" /etc/kernel/postinst.d
	has out "Installed for Linux $release-next"

	follow Documentation/install.md '^(for .* remove|sudo rm) '
	expect_stock
	finds_nothing /etc/{kernel,initramfs-tools} /usr/{src,local} /var/lib -name '*rdma-lossless*'
	finds_nothing /lib/modules/ -name updates
}

test_clone_without_source()
{
	use_tiny_kernel
	publish_checkout /checkout
	apt_purge "linux-source-$series"
	runs 0 dkms add /srv/rdma-lossless
	runs 10 dkms install "rdma-lossless/$version"
	grep "apt install linux-source-$series" "/var/lib/dkms/rdma-lossless/$version/build/make.log"
	runs 0 dpkg-reconfigure "$image"
	expect_stock
}

# As after "make install": dpkg does not know the kernel.
disown_kernel()
{
	sed -i "/^Package: linux-\(image\|headers\)-$release/,/^\$/d" /var/lib/dpkg/status
}

test_custom_kernel()
{
	disown_kernel
	install_without_source
	has out "no Debian package holds this kernel" /etc/rdma-lossless.conf

	echo "source $release relative/path" >/etc/rdma-lossless.conf
	runs 1 rdma-lossless update
	has out "line 1 of /etc/rdma-lossless.conf is not a valid setting"
	echo "source $release /nowhere" >/etc/rdma-lossless.conf
	runs 1 rdma-lossless update
	has out "the source /nowhere is missing"
	echo "source $release /etc" >/etc/rdma-lossless.conf
	runs 1 rdma-lossless update
	has out "/etc is not a kernel source tree"
	expect_stock

	cp -R /source "/srv/my linux"
	printf '\xef\xbb\xbf# Mine\r\n\r\nsource 5.* /nowhere\r\n Source\t%s  /srv/my linux \r\nsource * /etc' \
	       "$series.*" >/etc/rdma-lossless.conf
	runs 0 rdma-lossless update
	expect_ours
	diff -r --no-dereference /source "/srv/my linux"
}
