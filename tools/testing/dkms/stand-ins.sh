# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2034
#
# For the cases that install many times and do not care what the modules do. dkms,
# kmod, update-initramfs and all of our scripts but the build stay the real ones.

# tiny_module FILE [VERSION]: one that says only what it is
tiny_module()
{
	local name=${1##*/}

	mkdir -p "${1%/*}"
	printf '.section .modinfo,"a"\n.globl info\ninfo: .asciz "name=%s", "%s"\n' \
	       "${name%%.*}" "${2:+version=$2}" | as -o "${1%.xz}"
	[[ $1 != *.xz ]] || xz -f --check=crc32 "${1%.xz}"
}

# use_tiny_build VERSION: a build of it then only copies four tiny modules
use_tiny_build()
{
	local module

	for module in "${REBUILT[@]}"; do
		tiny_module "/srv/tiny-$1/src/$module.ko" "rdma-lossless-$1"
	done
	echo "MAKE[0]='cp -R /srv/tiny-$1/src .'" >"/etc/dkms/rdma-lossless-$1.conf"
}

# The kernel then has four tiny modules, and its initramfs nothing else.
use_tiny_kernel()
{
	local module files=() file

	for module in "${REBUILT[@]}"; do
		files+=("/lib/modules/$release/kernel/$module".ko*)
	done
	rm -r "/lib/modules/$release"/{kernel,modules.builtin.modinfo}
	: >"/lib/modules/$release/modules.builtin"
	: >"/lib/modules/$release/modules.builtin.modinfo"
	printf 'kernel/%s.ko\n' "${REBUILT[@]}" >"/lib/modules/$release/modules.order"
	: >"/boot/vmlinuz-$release"
	: >"/boot/config-$release"
	for file in "${files[@]}"; do
		tiny_module "$file"
	done
	depmod "$release"

	cp "$TOP/tools/testing/dkms/tiny-mkinitramfs" /usr/local/sbin/mkinitramfs
	update-initramfs -u -k "$release"
	stock_files=$(kernel_files)
}

use_stand_ins()
{
	use_tiny_build "$version"
	use_tiny_kernel
}

install_tiny()
{
	use_stand_ins
	runs 0 dpkg -i "$package"
	expect_ours
}
