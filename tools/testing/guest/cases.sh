# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What guests are made of, and the tests that run in them

here=tools/testing/guest

add_step qemu takes=190 packages='modules guest' -- $here/build-qemu
add_step userland needs=qemu -- $here/build-userland
add_step fabctl takes=5 packages=fabctl -- scripts/build-fabctl

for kernel in "${KERNELS[@]}"; do
	add_step "linux/$kernel" takes=40 packages=modules -- scripts/fetch "$kernel"
	add_step "modules/$kernel" takes=120 needs="linux/$kernel" -- scripts/build-modules "$kernel"
	add_step "guest/$kernel" takes=5 needs="modules/$kernel userland fabctl" -- \
		 $here/build-image "$kernel"

	options=(needs="guest/$kernel" takes=15 timeout=700)
	[[ $kernel == "${KERNELS[0]}" ]] || options+=(tier=ci)
	add_case "$kernel/demo" "${options[@]}" -- $here/boot "$kernel" $here/demo.sh
	for script in "$here"/tests/*.sh; do
		name=$kernel/$(basename "$script" .sh)
		add_case "$name" "${options[@]}" -- $here/boot "$kernel" "$script"
		[[ $kernel != @("${KERNELS[0]}"|"$MAINLINE") ]] ||
			add_case "$name/stock" "${options[@]}" tier=ci -- $here/on-stock "$kernel" "$script"
	done
done
