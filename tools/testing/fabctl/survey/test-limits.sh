# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# No saved file that is within its size limit takes much more memory than that limit.

. "$FABCTL_TESTS/doctor/lib.sh"

# repeated COUNT ITEM: with commas between
repeated()
{
	awk -v count="$1" -v item="$2" 'BEGIN { while (--count) printf "%s,", item; printf "%s", item }'
}

# with_member FILE KEY: that object, after a member with the list whose items are on stdin
with_member()
{
	printf '{"%s":[' "$2"
	cat
	printf '],'
	tail -c +2 "$1"
}

test_a_large_bad_file_hides_no_host()
{
	local port='{"device":"d","port":1,"is_virtual":false,"interfaces":[],"links":[LINKS]}'

	fleet 3
	odd 3 'one_of(8; pfc([4]))'
	echo "[$(repeated 2700000 '{}')]" >fleet/other.json
	# Each of these links is a struct of over 1 KiB.
	printf '{"format":"fabctl-host","version":1,"roce":{"lldpad":false,"ports":[%s]}}' \
	       "$(repeated 8000 "${port/LINKS/$(repeated 64 '{"up":true}')}")" >fleet/small-items.json

	exits 1 limited 250000 diff --json fleet
	expect_json '[.hosts, [.outliers[].hosts[]], [.unread[].file]]' \
		    '[3,["gpu-3"],["fleet/other.json","fleet/small-items.json"]]'
	has out "the contents take over 128 MiB of memory"
}

test_unknown_members_take_no_memory()
{
	local stored

	repeated 1000000 '{"a":[]}' >items
	for stored in "$VECTORS"/{host-v1,host-v2,snapshot-v1-links,ib-top-v1}.json; do
		with_member "$stored" later <items >wide.json
		exits 0 limited 50000 diff wide.json "$stored"

		printf '%01000d' 0 | tr 0 '[' | with_member "$stored" later >deep.json
		exits 2 fabctl diff "$stored" deep.json
		has err "the nesting has over 32 levels"
	done
}

test_unknown_members_of_an_item_take_no_memory()
{
	local file key

	repeated 1000000 '{"a":[]}' >items
	for file in snapshot-v1:guid snapshot-v1-links:mbps ib-top-v1:victims host-v2:total; do
		key=${file#*:} file=$VECTORS/${file%:*}.json
		jq -c "first(.. | objects | select(has(\"$key\") and (has(\"ca\") | not))).later = \"HERE\"" \
		   "$file" | sed 's/"HERE"/[\n]/' | sed '1r items' >wide.json
		(($(wc -c <wide.json) > 9000000))
		exits 0 limited 50000 diff wide.json "$file"
	done
}

test_settings_cannot_outgrow_the_limit()
{
	jq -c '.groups[0].settings.sl = "HERE"' "$VECTORS/snapshot-v1.json" | sed 's/"HERE"/[\n]/' >parts
	repeated 9000000 0 >items
	sed '1r items' parts >wide.json
	exits 2 limited 600000 diff wide.json wide.json
	has err "wide.json as a snapshot: it exceeds a limit: the contents take over 256 MiB of memory"
}

# Each of 3,600 nodes moves between its own pair of groups, which differ in 256 settings.
test_differences_are_not_all_kept()
{
	local side

	for side in 0 1; do
		jq -c --argjson side $side '.groups = [range(60) as $group | {
			kind: "switch",
			settings: ([range(256) | { key: "s\(.)", value: ($group + 100 * $side) }] | from_entries),
			nodes: [range(60) | if $side == 0 then 60 * $group + . else 60 * . + $group end |
				{ name: "n", guid: "0x\(.)", port: 0, lid: 1 }] }]' \
		   "$VECTORS/snapshot-v1.json" >$side.json
	done
	exits 1 limited 100000 diff 0.json 1.json
	has out "switch settings: s255 was 0, is 100" "256 more lines left out; --json lists all changes"
	expect "the nodes" "$(grep -c '^changed: ' out)" 3600
	exits 1 limited 100000 diff --json 0.json 1.json
	expect "the changes" "$(tr '{' '\n' <out | grep -c '"field"')" $((3600 * 256))
}

test_a_long_name_is_kept_once()
{
	save '.roce.ports = [range(100) as $i | port | .device = "\($i)" + "x" * 16000]'
	exits 0 limited 30000 diff host.json host.json
}

test_128_vfs_on_each_of_8_nics()
{
	snapshot 'one_of(8; .) | (.ports.items, .roce.ports) |=
		  . + [range(128) as $vf | .[] | .device += "v\($vf)" | .is_virtual = true]'
	(($(wc -c <host.json) > 8 << 20))
	exits 0 limited 50000 diff host.json host.json
	exits 0 limited 50000 health --from host.json --ports 8
	exits 0 limited 50000 roce show --json --from host.json
	expect_json '.roce.ports | length' 1032
	mv out shown.json
	exits 0 limited 50000 roce show --from shown.json
}

test_members_of_a_host_come_in_any_order_but_once()
{
	snapshot 'link.pfc += hidden | link.pfc.priorities = "ignored"'
	jq -S . host.json >sorted.json
	exits 0 fabctl diff host.json sorted.json
	exits 0 fabctl roce check --from sorted.json
	says "PFC: a reason"

	sed 's/"lldpad":false/&,&/' host.json >twice.json
	exits 2 fabctl roce check --from twice.json
	says ".roce.lldpad is given twice"
}
