# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Packing a directory for a guest

# pack DIR: as an initramfs, to stdout. The kernel takes several in a row.
pack()
(
	cd "$1" || exit
	find . | sort | cpio --quiet -o -H newc -R 0:0
)
