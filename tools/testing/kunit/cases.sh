# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The KUnit suites on the oldest and the newest kernel, and the proof that they catch bugs

declare here=tools/testing/kunit kernel tier

for kernel in "${KERNELS[0]}" "$MAINLINE"; do
	tier='more'
	[[ $kernel != "$MAINLINE" ]] || tier=ci
	add_step "tree/$kernel" takes=25 needs="linux/$kernel" packages=kernel -- \
		 scripts/fetch-tree "$kernel"
	add_step "kunit/$kernel" takes=400 needs="tree/$kernel" -- $here/build-kernel "$kernel"
	add_case "kunit/$kernel" tier=$tier takes=8 needs="kunit/$kernel userland" -- $here/run "$kernel"
done
add_tests kunit $here/mutations.sh tier=ci takes=10 needs="kunit/$MAINLINE userland" -- \
	  tools/testing/lib/checkout.sh
