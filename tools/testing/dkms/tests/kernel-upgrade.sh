# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The modules follow the kernel, whichever of its packages arrives last.

test_image_last()
{
	use_tiny_build "$version"
	apt_purge "$image"
	apt_install "$package"
	has out "the kernel itself is not installed"
	apt_install /srv/image.deb
	expect_ours
	expect "initramfs builds" "$(matches -c 'update-initramfs: Generating' out)" 1

	# With the last kernel, dkms forgets the package too.
	apt_purge "$image" "linux-headers-$release"
	[[ ! -e /lib/modules/$release ]]
	finds_nothing /var/lib/{dkms,rdma-lossless} -name "*$release*"
	apt_install /srv/image.deb /kernel/linux-headers-"$release"_*.deb
	expect_ours
}

test_headers_last_on_each()
{
	use_stand_ins
	apt_purge "linux-headers-$release"
	apt_install "$package"
	has out "headers are missing" "apt install linux-headers-$release"
	expect_stock

	# The headers' own hook must do it, and not the trigger.
	runs 0 dpkg --no-triggers -i /kernel/linux-headers-"$release"_*.deb
	expect_ours
	runs 0 dpkg --configure --pending
	lacks out Building
}

test_source_last()
{
	use_stand_ins
	install_source "$debian_version~older"
	apt_install "$package"
	expect_stock
	install_source "$debian_version"
	expect_ours

	# The source moves on before the next kernel does.
	install_source "$debian_version+newer"
	expect_ours
}

change_stock_module()
{
	local file

	file=$(find . -name "${modules[0]}.ko*")
	# An xz file may end in groups of four zeros.
	head -c 4 /dev/zero >>"$file"
}

# Ours would hide a security fix in the new kernel's own modules.
test_new_kernel_of_the_same_name()
{
	local newer=$debian_version+newer

	use_tiny_build "$version"
	apt_install "$package"
	expect_ours
	repack /srv/image.deb image.deb "$newer" change_stock_module
	repack /kernel/linux-headers-"$release"_*.deb headers.deb "$newer"

	apt_install ./image.deb
	has out "Took our modules out" "its headers are of $debian_version"
	kernel_files >files
	lacks files /updates/
	apt_install ./headers.deb
	has out "apt install linux-source-$series=$newer"
	install_source "$newer"
	has out Building
	expect_ours
}

# There the headers come with the image of their version. A copy of the old stock
# module must not come back over the new one.
test_new_kernel_of_the_same_name_on_debian13()
{
	local newer=$debian_version+newer

	use_tiny_build "$version"
	apt_install "$package"
	repack /srv/image.deb image.deb "$newer" change_stock_module
	repack /kernel/linux-headers-"$release"_*.deb headers.deb "$newer" \
	       sed -i "s/-unsigned (= [^)]*)/-unsigned (= $newer)/" DEBIAN/control
	sha256sum "/lib/modules/$release/kernel/${REBUILT[0]}".ko* >old-stock

	apt_install ./image.deb ./headers.deb
	has out "Took our modules out" "apt install linux-source-$series=$newer"
	kernel_files >files
	lacks files /updates/
	runs 1 sha256sum -c old-stock
	has out "did NOT match"
	install_source "$newer"
	has out Building
	expect_ours
}
