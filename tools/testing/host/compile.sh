# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The mailed form of the series compiles in a whole kernel tree.

test_with_the_options_off()
{
	scripts/check-series --compile-ends "$(scripts/fetch-tree "$MAINLINE")"
}
