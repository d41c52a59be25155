# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The KUnit suites on the oldest and the newest kernel, and the proof that they bite

here=tools/testing/kunit

for kernel in "${KERNELS[0]}" "$MAINLINE"; do
	add_step "tree/$kernel" takes=30 needs="linux/$kernel" packages=kernel -- \
		 scripts/fetch-tree "$kernel"
	add_step "kunit/$kernel" takes=300 needs="tree/$kernel" -- $here/build-kernel "$kernel"
	add_case "kunit/$kernel" tier=ci takes=15 needs="kunit/$kernel userland" -- $here/run "$kernel"
done
add_tests kunit $here/mutations.sh tier=ci takes=15 needs="kunit/$MAINLINE userland" -- \
	  tools/testing/lib/checkout.sh
