# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# What the kernel $release of a throwaway root would boot with

unpack_initramfs()
{
	rm -rf /run/initramfs
	unmkinitramfs "/boot/initrd.img-$release" /run/initramfs
}

# A digest of each module and index, on disk and in the initramfs
kernel_files()
{
	unpack_initramfs
	find {,/run/initramfs}"/lib/modules/$release" -type f -print0 | sort -z | xargs -0 sha256sum
}
