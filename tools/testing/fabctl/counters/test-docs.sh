# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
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

# Prints the names that the pages put in backquotes and that look like hardware counters.
counters_named_in()
{
	grep -ohP '`\K(vport_|(req|resp|res|np|rp|roce_adp|roce_slow|port_rcv|port_xmit|local)_|out_of_(?!seq_cnt))\w*[a-z](?=`)' "$@" |
		sort -u
}

test_the_pages_name_only_counters_that_exist()
{
	counters_named_in "$TOP"/Documentation/{counters,mlx5-counters,monitoring,selftest,doctor}.md >names
	has names out_of_buffer req_local_protection port_xmit_discards
	xargs fabctl explain <names >/dev/null

	echo 'See `req_local_protections`.' >planted.md
	exits 2 fabctl explain "$(counters_named_in planted.md)"
}

# The manual warns that Q counters miss DEVX QPs, and sends the reader to the link's counters.
test_the_warning_of_devx_leads_to_counters_that_see_it()
{
	awk -v RS= '/DEVX/' "$TOP/Documentation/counters.md" >warning
	has warning '(mlx5-counters.md'
	awk -v RS= '/DEVX/' "$TOP/Documentation/mlx5-counters.md" | xargs -d '\n' >warning
	has warning 'no Q counter' 'fabctl counters'
	fabctl explain --all --json | jq -c 'select(.meaning | test("DEVX"))' >out
	expect_json '[.driver, .side]' $'["mlx5_core","sender"]\n["mlx5_core","receiver"]'
}
