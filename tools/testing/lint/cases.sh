# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The linters

check=tools/testing/lint/check

add_step sparse takes=15 packages=modules -- scripts/build-sparse

add_case lint/checkpatch takes=40 needs="linux/$MAINLINE" packages=lint -- $check checkpatch
add_case lint/clang-tidy takes=60 needs="qemu linux/${KERNELS[0]}" packages=lint -- $check clang-tidy
add_case lint/shellcheck takes=30 packages=lint -- $check shellcheck
add_case lint/assertions -- $check assertions
add_case lint/spdx -- $check spdx
add_case lint/refresh needs="linux/$MAINLINE" -- scripts/refresh --check

for kernel in "${KERNELS[@]}"; do
	tier=ci
	[[ $kernel != "${KERNELS[0]}" ]] || tier='test'
	add_case "$kernel/types" tier=$tier takes=60 needs="sparse linux/$kernel" -- \
		 $check types "$kernel"
done
