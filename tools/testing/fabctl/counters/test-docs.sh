# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The catalogue, the manual and the vectors agree.

test_page_is_up_to_date()
{
	"$TOP/scripts/catalogue" --check
}

test_capabilities()
{
	grep '^[^#]' "$VECTORS/mlx5-q-counters.txt" >rows
	cut -d' ' -f1 rows | xargs fabctl explain --json |
		jq -r '"\(.name) \(.capability // "-")"' |
		diff <(cut -d' ' -f1,3 rows) -
}

test_the_pages_warn_of_devx()
{
	has "$TOP/Documentation/counters.md" DEVX
	has "$TOP/Documentation/mlx5-counters.md" DEVX
}
