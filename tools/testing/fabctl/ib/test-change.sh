# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Changing a fabric safely: apply --only, restore, verify --expect, and diff's groups and links

. "$FABCTL_TESTS/ib/lib.sh"

asked()
{
	cut -d' ' -f1 mads | sort -nu | xargs
}

test_only_some_nodes_are_written()
{
	start_fabric 2 2 3
	ib 0 apply -c "$TYPICAL" --only host2 'leaf*' --only 0x90 -x leaf2
	expect "the nodes that were asked" "$(asked)" "2 7 9"
	has out "3 nodes: 0 in order, 3 written" "not covered: 6 nodes that --only leaves out"
	ib 0 verify -c "$TYPICAL" --only host2 leaf1
	ib 1 verify -c "$TYPICAL"

	ib 2 apply -c "$TYPICAL" --only host1 hots3
	has err "'hots3' matches no node; nothing was written"
	expect_sets "a slip" ""
	ib 2 apply -c "$TYPICAL" host1
	expect_sets "a name without --only" ""
}

test_a_stray_word_does_not_join_only()
{
	start_fabric 2 2 3
	ib 2 apply -c "$TYPICAL" --only leaf1 -x spine1 spine2
	has err "does not expect 'spine2'"
	expect_sets "a second word of -x" ""
	ib 2 apply spine2 -c "$TYPICAL" --only leaf1
	ib 0 snapshot -o saved.json
	ib 2 restore saved.json --only leaf1 -x spine1 spine2
	ib 2 restore --only leaf1 saved.json spine2
	ib 0 restore saved.json --only=leaf1 leaf2 spine2 -x spine1
	expect "the nodes that were asked" "$(asked)" "7 8 10"
}

test_a_pattern_matches_the_first_word()
{
	topology 1 1 12 | sed -E 's/"(host[0-9]+)"/"\1 mlx5_0"/' >fabric.net
	start_simulator fabric.net
	run_opensm /dev/null
	ib 0 apply -c "$TYPICAL" --only leaf1 'host1?'
	expect "the nodes that were asked" "$(asked)" "10 11 12 13"
}

test_a_watch_outlasts_the_absence_of_its_only_node()
{
	start_fabric 2 2 3
	start_watch --only host6
	wait_for "the first round" grep -q verified log
	simulator_command 'Unlink "host6"'
	wait_for "the loss" grep -q "no node that --only names" watch.err
	kill -0 "$watch"
}

# Each node gets settings of its own, and some that its control map then leaves out.
test_restore_puts_back_exactly_what_was_saved()
{
	local node

	RANDOM=2
	start_fabric 1 1 2
	for _ in {1..4}; do
		ib 0 snapshot -o saved.json
		for node in host1 host2 leaf1 spine1 '*1'; do
			random_conf >other.conf
			ib 0 apply -c other.conf --only "$node"
		done
		ib 0 snapshot -o changed.json
		exits 1 fabctl diff saved.json changed.json
		ib 0 restore saved.json
		has out restored
		ib 0 snapshot -o now.json
		exits 0 fabctl diff saved.json now.json
		ib 0 restore changed.json
	done
	ib 0 restore changed.json
	expect_sets "a fabric that is as saved" ""
}

test_restore_takes_a_snapshot_of_version_1()
{
	start_fabric 1 1 2
	ib 1 restore "$VECTORS/snapshot-v1.json" --dry-run
	expect_sets "a dry run" ""
	lacks out restored
	ib 0 restore "$VECTORS/snapshot-v1.json" --json
	expect_json '[.restored, .written]' '[true,4]'
	ib 0 snapshot -o now.json
	exits 0 fabctl diff "$VECTORS/snapshot-v1.json" now.json
	has out "links were not compared"
}

test_restore_takes_a_longer_table_than_opensm_does()
{
	start_fabric 1 1 2
	jq '(.groups[] | select(.kind == "table")).settings = {ccti_limit: 199, cct: [range(200) | "1:\(.)"]}' \
	   "$VECTORS/snapshot-v1.json" >long.json
	agentctl 2 capacity=2
	ib 1 restore long.json --json
	has_cause host2 "room for 128 entries in its table, and the snapshot has 200"
	agentctl 2 heal
	ib 0 restore long.json
	ib 0 snapshot -o now.json
	exits 0 fabctl diff long.json now.json
}

test_restore_says_what_it_did_not_put_back()
{
	configured_fabric
	ib 0 snapshot -o saved.json -x host4
	agentctl 1-10 reset
	ib 0 restore saved.json --only host1 host2
	expect "the nodes that were asked" "$(asked)" "1 2"

	agentctl 3 forget=1
	simulator_command 'Unlink "host6"'
	ib 1 restore saved.json --json
	expect "the results" "$(results | tr , '\n' | grep -v written)" "host3 drift"
	expect_json '[.restored, .missing[].name, .passed_over[].name]' '[false,"host6","host4"]'
	agentctl 3 heal
	ib 1 restore saved.json
	has out 'missing: "host6"' "not covered: 1 node for which the snapshot has no settings"
	lacks out restored
}

# refuses JQ-FILTER TEXT
refuses()
{
	jq "$1" "$VECTORS/snapshot-v1.json" >bad.json
	ib 2 restore bad.json
	has err "$2"
	expect_sets "$1" ""
}

test_restore_sends_nothing_of_a_bad_snapshot()
{
	local switch='(.groups[] | select(.kind == "switch"))' table='(.groups[] | select(.kind == "table"))'

	start_fabric 1 1 2
	refuses "$switch.settings.threshold = 16" '"threshold" of the switch settings'
	refuses "$switch.settings.victim_mask = 3" '"victim_mask"'
	refuses "$table.settings.cct[1] = \"4:0\"" '"cct"'
	refuses "$table.settings.ccti_limit = 0" '"cct"'
	refuses "del(.groups[0].settings.sl[3])" '"sl"'
	refuses "del($table)" '"host1" has too few or too many'
	refuses ".groups += [$switch | .settings.threshold = 1]" "too few or too many"
	refuses '.groups = []' "the settings of no node"
	refuses '.fabric = "opa"' "not of InfiniBand"
	refuses '.groups[].nodes[].guid += "00" | .groups[].nodes[].guid |= "0x1" + .[5:]' "another fabric"
}

test_verify_misses_a_leaf()
{
	configured_fabric
	ib 0 snapshot -o all.json
	ib 0 verify -c "$TYPICAL" --expect 10
	ib 0 verify -c "$TYPICAL" --expect all.json
	ib 1 verify -c "$TYPICAL" --expect 9
	ib 2 verify -c "$TYPICAL" --expect nothing.json

	simulator_command 'Unlink "leaf2"'
	ib 1 verify -c "$TYPICAL" --expect 10
	has out "6 nodes" "but the count should be 10"
	lacks out verified
	ib 1 verify -c "$TYPICAL" --expect all.json --json
	expect_json '[.verified, .missing[].name, .links]' '[false,"leaf2","host4","host5","host6",[]]'
	ib 0 verify -c "$TYPICAL" --expect all.json -x leaf2 -x 'host[4-6]'
}

test_a_lost_or_slower_link_is_a_difference()
{
	configured_fabric
	ib 0 snapshot -o a.json
	expect "the links" "$(jq -c '[(.links | length), .links[0].rate, .links[0].mbps]' a.json)" \
	       '[10,"4X SDR",8000]'
	simulator_command 'Unlink "leaf2"[5]'
	run_opensm /dev/null
	diag ibportstate 7 2 width 1 >/dev/null
	ib 0 snapshot -o b.json
	exits 1 fabctl diff a.json b.json
	diff out - <<-EOF
	lost link: "leaf2" port 5 to "spine2" port 2
	slower link: "host2" port 1 to "leaf1" port 2: was 4X SDR, is 1X SDR
	EOF
	exits 1 fabctl diff b.json a.json --json
	expect_json '[.identical, .changes, .links[].change]' '[false,[],"faster","added"]'
	ib 1 verify -c "$TYPICAL" --expect a.json
	has out "but 2 of the snapshot's links are lost or slower"
	ib 0 verify -c "$TYPICAL" --expect b.json

	simulator_command 'Error "host5" 100'
	ib 1 snapshot -o silent.json
	exits 1 fabctl diff b.json silent.json --json
	expect_json .links '[]'
}

test_expect_says_which_links_it_compared()
{
	configured_fabric
	ib 0 snapshot -o all.json
	jq 'del(.links)' all.json >old.json
	simulator_command 'Unlink "leaf1"[5]'
	run_opensm /dev/null
	ib 1 verify -c "$TYPICAL" --expect all.json --only leaf1
	has out 'lost link: "leaf1" port 5 to "spine2" port 1'
	lacks out "holds none"
	ib 0 verify -c "$TYPICAL" --expect all.json --only leaf2
	ib 0 verify -c "$TYPICAL" --expect all.json --only leaf1 -x spine2
	ib 0 verify -c "$TYPICAL" --expect old.json
	has out "not covered: the links, since the snapshot holds none"
}

test_diff_groups_equal_changes()
{
	start_fabric 2 4 8
	ib 0 snapshot -o a.json
	agentctl 38 clamp=4
	ib 1 apply -c "$TYPICAL"
	ib 0 snapshot -o b.json
	exits 1 fabctl diff a.json b.json --json
	(($(jq '.changes | length' out) > 4000))
	exits 1 fabctl diff a.json b.json
	has out 'changed: 32 nodes: "host1", "host2"' '"host32"' "and 124 more of cct" \
	    'changed: 5 nodes' 'changed: "spine2"' "threshold was 0, is 4"
	fits_80_columns
	(($(wc -l <out) < 30))

	sed 's/,0:100,/,1:100,/' "$TYPICAL" >my.conf
	ib 0 apply -c my.conf --only host7
	ib 0 snapshot -o c.json
	exits 1 fabctl diff a.json c.json
	has out 'changed: 31 nodes' 'changed: "host7"'
}

test_text_fits_80_columns()
{
	local command

	start_fabric 2 2 3
	ib 0 snapshot -o zeros.json
	agentctl 2 key=7 protect=1
	agentctl 3 "log=0200000200090000000007d0000123420004560000020006000007c0"
	for command in verify "apply --dry-run" apply show log "snapshot -o a.json" "restore zeros.json"; do
		# shellcheck disable=SC2086
		ib 1 $command -c "$CC/04-64-entries-masks.conf"
		fits_80_columns
	done
	cp "$CC/bad-out-of-range.conf" .
	exits 2 script -qec "fabctl ib check -c bad-out-of-range.conf" /dev/null
	sed -i 's/\r//' out
	fits_80_columns
}
