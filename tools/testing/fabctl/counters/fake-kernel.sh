# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

FAKE_KERNEL_LIBRARY=$FABCTL_BUILD/counters/fake-kernel.so
ON_KERNEL=(env FAKE_KERNEL=kernel "LD_PRELOAD=$FAKE_KERNEL_LIBRARY")

# counters STATUS ARGUMENT...: fabctl counters, on the kernel that ./kernel describes.
# fake-kernel.c has the format.
counters()
{
	rm -f kernel.log
	exits "$1" "${ON_KERNEL[@]}" fabctl counters "${@:2}"
}

# ./out must be stdin, with TIME for each time of day.
expect_out()
{
	diff -u - <(sed -E 's/^[0-9-]{10}T[0-9:]{8}Z$/TIME/' out)
}
