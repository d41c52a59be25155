# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Fabrics that are not plain, or that change during a run

. "$FABCTL_TESTS/ib/lib.sh"

# fabric_of SED-SCRIPT: the usual one, edited
fabric_of()
{
	topology 2 2 3 | sed "$1" >fabric.net
	start_simulator fabric.net
	run_opensm /dev/null
}

test_finds_what_ibnetdiscover_finds()
{
	start_fabric 3 4 5
	simulator_command 'Unlink "leaf1"[6]'
	simulator_command 'Unlink "host9"'
	run_opensm /dev/null
	diag ibnetdiscover -l | sed -E 's/.*: (0x[0-9a-f]+) .*"(.*)"/\1 \2/' | sort >theirs
	expect "its nodes" "$(wc -l <theirs)" 26
	ib 0 show --json
	jq -r '.groups[].nodes[] | "\(.guid) \(.name)"' out | sort -u | diff theirs -
}

test_an_aggregation_node_is_passed_over()
{
	fabric_of 's/host6/Mellanox Technologies Aggregation Node/'
	agentctl 6 unsupported=1
	ib 0 apply -c "$TYPICAL" --json
	expect_json '[.verified, .nodes, .passed_over[].lid]' '[true,9,6]'
	agentctl 5 unsupported=1
	ib 1 verify -c "$TYPICAL"
}

test_nodes_are_left_out_by_name_or_guid()
{
	fabric_of 's/"host2"/"store2 mlx5_0"/'
	ib 0 apply -c "$TYPICAL" --json -x STORE2 -x 'spine*' -x 0x30 -x 0000:0000:0000:0041 -x host
	expect_json '[.passed_over[].lid]' '[2,3,4,9,10]'
	expect "the nodes that were asked" "$(cut -d' ' -f1 mads | sort -nu | xargs)" "1 5 6 7 8"
	has err "'host' matches no node"

	ib 0 snapshot -o all.json
	ib 0 snapshot -o some.json -x host5
	exits 0 fabctl diff some.json some.json
	exits 1 fabctl diff all.json some.json --json
	expect_json '[.changes[] | .change, .name, .cause]' '["unread","host5","is excluded"]'
}

test_what_is_left_out_is_no_success()
{
	configured_fabric
	ib 2 verify -c "$TYPICAL" -x '*'
	has err "every node is left out"
	ib 0 verify -c "$TYPICAL" -x 'leaf*' -x 'spine*'
	has out "not covered: the switches, which are all left out"
	lacks out "does not turn"
}

test_a_silent_node_is_left_out_by_its_switch_port()
{
	configured_fabric
	simulator_command 'Error "host5" 100'
	ib 1 verify -c "$TYPICAL" -x leaf2/1
	ib 0 verify -c "$TYPICAL" -x leaf2/2
	ib 0 verify -c "$TYPICAL" -x 0x80/2
}

test_log_names_every_lid_of_a_host()
{
	local host leaf

	topology 1 1 2 >fabric.net
	rm guid2lid
	start_simulator fabric.net
	echo 'lmc 2' >lmc.conf
	run_opensm lmc.conf
	ib 0 show --json
	read -r host leaf < <(jq -r '[.groups[].nodes[]] | INDEX(.name) | "\(.host2.lid) \(.leaf1.lid)"' out)
	agentctl "$leaf" "log=$(printf '01000001%08x%064x%04x%04x%016x' 5 2 $((host + 3)) "$host" 1)"
	ib 0 log --json
	expect_json '.logs[0].events[0] | [.source, .destination]' '["host2","host2"]'
}

# The agent keeps its state by LID, so the test moves that with the nodes.
test_lids_that_swap_are_never_verified()
{
	local pid status=0

	configured_fabric
	agentctl 3 reset silent=1
	typical_with 'transaction_timeout 500' 'transaction_retries 100'
	: >mads
	"${ON_FABRIC[@]}" fabctl ib apply -c my.conf --json >out &
	pid=$!
	wait_for "the round" grep -qs '^3 Get' mads
	sed -i 's/ 0x0003 0x0003/ X/; s/ 0x0004 0x0004/ 0x0003 0x0003/; s/ X/ 0x0004 0x0004/' guid2lid
	simulator_command 'Baselid "host3"[1] 4'
	simulator_command 'Baselid "host4"[1] 3'
	run_opensm /dev/null
	agentctl 3 heal
	wait $pid || status=$?
	expect "the status" $status 1
	has_cause host3 "lost its LID to another node"
}

test_a_dead_link_is_not_blamed_on_the_key()
{
	configured_fabric
	simulator_command 'Unlink "leaf1"[4]'
	ib 1 verify -c "$TYPICAL"
	has out "a link on the way may be down"
	lacks out cc_key
}

test_a_fabric_without_a_switch_is_not_verified()
{
	printf 'caguid=0x%d0\nHca 1 "host%d"\n[1] "host%d"[1]\n\n' 1 1 2 2 2 1 >fabric.net
	start_simulator fabric.net
	run_opensm /dev/null
	ib 0 apply -c "$TYPICAL"
	has out "no switch was read"
	lacks out verified
}

test_a_victim_mask_for_smaller_switches()
{
	fabric_of 's/^Switch 5 "leaf2"/Switch 65 "leaf2"/'
	typical_with 'cc_sw_cong_setting_victim_mask 0x1ffffffffe'
	ib 0 apply -c my.conf
	has out "not covered: the ports above 36 of 1 switch"
	typical_with 'cc_sw_cong_setting_victim_mask 0x3fffffffffffffffe'
	ib 0 apply -c my.conf
	lacks out "not covered"
}

test_a_port_with_a_setting_of_its_own()
{
	configured_fabric
	diag ibccconfig SwitchPortCongestionSetting 8 2 1 0 3 0 0
	ib 1 verify -c "$TYPICAL"
	has out 'drift: "leaf2"' "port[2].threshold: wanted 15, found 3"
	agentctl 8 portless=1
	ib 0 verify -c "$TYPICAL"
	has out "not covered: the settings of individual ports, which 1 switch does not report"
}

test_what_the_control_map_leaves_out_is_not_covered()
{
	configured_fabric
	typical_with 'cc_ca_cong_setting_control_map 2' 'cc_ca_cong_setting_ccti_increase 1 1'
	ib 0 apply -c my.conf
	has out "not covered: what adapters still hold in SL 0"
}
