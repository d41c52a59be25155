# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Reading snapshots. The vector was written by format version 1, and must always open.

STORED=$VECTORS/snapshot-v1.json

test_stored_snapshot_opens()
{
	jq '(.groups[] | select(.kind == "table") | .settings.cct[1]) = "3:9" | .time = "later"' \
	   "$STORED" | sed '1s/^/\xef\xbb\xbf/; s/$/\r/' >edited.json
	exits 1 fabctl diff "$STORED" edited.json --json
	expect_json '[.changes[] | [.name, .field, .from, .to]]' \
		    '[["host1","cct[1]","1:16","3:9"],["host2","cct[1]","1:16","3:9"]]'

	jq '.groups[].nodes[] |= (.lid += 100 | .name = "renamed")' "$STORED" >renamed.json
	exits 0 fabctl diff "$STORED" renamed.json
}

test_stored_links_open()
{
	local stored=$VECTORS/snapshot-v1-links.json

	jq '.links |= (reverse | del(.[0]) | .[0] += {rate: "1X SDR", mbps: 2000})' "$stored" >edited.json
	exits 1 fabctl diff "$stored" edited.json --json
	expect_json '[.links[] | [.change, .name, .peer.name, .from, .to]]' \
		    '[["lost","leaf1","spine1","4X SDR",null],["slower","host2","leaf1","4X SDR","1X SDR"]]'
	exits 0 fabctl diff "$STORED" edited.json
	jq 'del(.links[0].peer)' "$stored" | refuses '"peer" is missing'
}

# refuses TEXT: the snapshot on stdin
refuses()
{
	cat >bad.json
	exits 2 fabctl diff "$STORED" bad.json
	has err bad.json "$1"
}

test_bad_snapshots()
{
	head -c 200 "$STORED" | refuses "is not JSON"
	echo '[]' | refuses "as a snapshot: it was not written by"
	jq '.version = 2' "$STORED" | refuses "its version is 2"
	jq 'del(.groups[0].nodes[0].guid)' "$STORED" | refuses '"guid" is missing'
	jq '.fabric = "opa"' "$STORED" | refuses "'opa'"
	iconv -t UTF-16 "$STORED" | refuses UTF-16
	cat "$STORED" "$STORED" | refuses "more follows the end"
	jq '.groups[0].nodes[0].port = 4294967297' "$STORED" | refuses '"port" is missing or malformed'
	jq '.groups[0].settings = 1' "$STORED" | refuses '"settings"'
	jq 'del(.failed)' "$STORED" | refuses '"failed"'
	truncate -s 1T huge.json
	exits 2 fabctl diff "$STORED" huge.json
	has err "limit of 256 MiB"
}

test_order_and_blanks_make_no_difference()
{
	jq -S --tab '.groups |= reverse | .later = [{}]' "$STORED" >sorted.json
	exits 0 fabctl diff "$STORED" sorted.json
}

# Were the list compared anew for each node, this would take ten billion steps.
test_two_groups_are_compared_once()
{
	jq -c '.groups[0] |= (.settings.sl = [range(200000)] |
			      .nodes = [range(50000) | {name: "n", guid: "0x1\(.)00", port: 1, lid: .}])' \
	   "$STORED" >a.json
	jq -cS . a.json >b.json
	exits 0 fabctl diff a.json b.json
}

test_memory_follows_the_files()
{
	jq -c '.groups[0].nodes = [range(200000) | {name: "n", guid: "0x\(.)", port: 1, lid: .}]' \
	   "$STORED" >nodes.json
	(($(wc -c <nodes.json) > 10000000))
	exits 0 limited 80000 diff nodes.json nodes.json
	exits 2 limited 25000 diff nodes.json nodes.json
	has err "out of memory"

	jq -c '.groups[0].settings.sl = [range(1000000)]' "$STORED" >settings.json
	exits 2 limited 40000 diff settings.json settings.json
	has err "out of memory"
}
