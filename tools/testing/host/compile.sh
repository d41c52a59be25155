# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The mailed form compiles in a whole kernel tree: each batch, and all with the options off.

test_batches_and_series()
{
	scripts/check-series --compile-ends "$(scripts/fetch-tree "$MAINLINE")"
}
