# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What apply writes, and what it makes of nodes that misbehave

. "$FABCTL_TESTS/ib/lib.sh"

test_writes_only_what_differs()
{
	configured_fabric
	has out verified
	ib 0 apply -c "$TYPICAL"
	expect_sets "an unchanged fabric" ""

	agentctl 4 reset
	ib 0 apply -c "$TYPICAL" --json
	expect_sets "a reset adapter" "4 0x16 0,4 0x17 0,4 0x17 1"
	expect "its requests" "$(awk '$1 == 4 { print $2 }' mads | uniq | xargs)" "Get Set Get"
	expect_json '.results[0].differences[0]' '{"field":"sl[0].ccti_timer","wanted":150,"found":0}'

	sed 's/,0:100,/,1:100,/' "$TYPICAL" >my.conf
	ib 0 apply -c my.conf
	expect_sets "one entry" "1 0x17 1,2 0x17 1,3 0x17 1,4 0x17 1,5 0x17 1,6 0x17 1"

	echo 'cc_sw_cong_setting_credit_mask 0xff' >>my.conf
	ib 0 apply -c my.conf
	expect_sets "a field that is not selected" ""

	ib 0 apply -c my.conf --force
	expect "with --force" "$(grep -c Set mads)" 22
}

test_dry_run_and_verify_write_nothing()
{
	configured_fabric
	agentctl 9 reset
	ib 1 apply -c "$TYPICAL" --dry-run
	has out 'drift: "spine1"' "would write SwitchCongestionSetting"
	expect_sets "a dry run" ""
	ib 1 verify -c "$TYPICAL"
	has out 'drift: "spine1" (0x0000000000000090, lid 9)' "threshold: wanted 15, found 0"
	lacks out verified
	expect_sets verify ""
}

test_read_back_finds_what_did_not_take()
{
	start_fabric 2 2 3
	agentctl 8 clamp=9
	agentctl 5 forget=1
	ib 1 apply -c "$TYPICAL" --json
	expect_json '[.verified, .written, .drift]' '[false,8,2]'
	expect_json '.results[-1] | [.name, .differences]' \
		    '["leaf2",[{"field":"threshold","wanted":15,"found":9}]]'
}

test_busy_lost_and_stray_replies()
{
	start_fabric 2 2 3
	agentctl 1-3 busy=4
	agentctl 4-8 lose=3
	ib 0 apply -c "$TYPICAL"
	agentctl 1-10 stray=2
	ib 0 verify -c "$TYPICAL"
}

test_goes_on_past_nodes_that_fail()
{
	start_fabric 2 2 3
	agentctl 1 busy=1000
	agentctl 2 silent=1
	agentctl 3 unsupported=1
	agentctl 4 capacity=1
	agentctl 5 key=7
	agentctl 6 key=7 protect=1
	agentctl 7 reject=1
	ib 1 apply -c "$TYPICAL" --json
	expect_json '[.verified, .written, .failed]' '[false,3,7]'
	has_cause host1 "stays busy"
	has_cause host2 "does not answer"
	has_cause host3 "does not support"
	has_cause host4 "room for 64 entries"
	has_cause host5 "answers Gets but no Set"
	has_cause host6 "a different cc_key"
	has_cause leaf1 "rejects a value"
	expect "tries at a busy node" "$(grep -c '^1 ' mads)" 9
	expect "tries at a silent one" "$(grep -c '^2 ' mads)" 4
	expect "Sets to one that is too small" "$(matches -c '^4 Set' mads)" 0

	agentctl 1-4 heal
	agentctl 7 heal
	typical_with 'cc_key 7'
	ib 0 apply -c my.conf
}

test_a_dead_node_is_never_verified()
{
	configured_fabric
	simulator_command 'Error "host5" 100'
	ib 1 verify -c "$TYPICAL" --json
	expect_json '[.verified, .in_order, (.results[] | .name, .port)]' '[false,9,"leaf2",2]'
	has_cause leaf2 "behind this port does not answer"

	simulator_command 'Error "host5" 0'
	simulator_command 'Baselid "host5"[1] 6'
	ib 1 verify -c "$TYPICAL" --json
	expect "with one LID" "$(results)" "host5 failed,host6 failed"
}

test_off_is_never_verified()
{
	local line

	configured_fabric
	for line in 'cc_cct (null)' 'cc_sw_cong_setting_threshold 0' 'cc_ca_cong_setting_control_map 0'; do
		typical_with "$line"
		ib 0 apply -c my.conf
		has out "does not turn congestion control on"
		lacks out verified
		[[ $line != cc_cct* ]] || has err "wipes the table"
	done
}

test_an_interrupted_run_is_completed()
{
	local pid

	start_fabric 2 2 3
	typical_with 'transaction_timeout 60000'
	agentctl 3 stall=3
	"${ON_FABRIC[@]}" fabctl ib apply -c my.conf &
	pid=$!
	wait_for "the last block" grep -qs '^3 Set 0x17 1' mads
	kill -KILL $pid
	wait $pid || true

	agentctl 3 heal
	ib 1 verify -c "$TYPICAL"
	has out "cct[64]: wanted 0:64, found 0:0"
	ib 0 apply -c "$TYPICAL"
	has mads "3 Set 0x17 1"
}

test_limit_on_outstanding_mads()
{
	start_fabric 2 2 3
	typical_with 'cc_max_outstanding_mads 1'
	ib 0 apply -c my.conf
	expect "one node at a time" "$(cut -d' ' -f1 mads | uniq | xargs)" "1 2 3 4 5 6 7 8 9 10"
	typical_with 'cc_max_outstanding_mads 3'
	ib 0 verify -c my.conf
	expect "three at a time" "$(head -n 6 mads | cut -d' ' -f1 | xargs)" "1 2 3 1 2 3"
}

test_running_limit()
{
	start_fabric 1 1 2
	agentctl 2 running=1
	ib 0 apply -c "$TYPICAL" --running-limit
	expect "the limits" "$(awk '$1 == 2 && $2 $3 == "Set0x17" { print substr($5, 129, 4) }' mads | xargs)" \
	       "003f 007f"
	ib 0 verify -c "$TYPICAL"
	has out "not covered: whether the table continues in 1 adapter"

	# The first block alone cannot tell that the table is too long.
	sed 's/,0:64,.*//' "$TYPICAL" >my.conf
	ib 1 verify -c my.conf --json
	expect_json '[.results[].differences[].found]' '[127,127]'
	ib 0 apply -c my.conf --running-limit

	echo 'cc_ca_cong_setting_ccti_timer 0 99' >>my.conf
	ib 0 apply -c my.conf --running-limit
}

test_no_fabric()
{
	topology 1 1 2 >fabric.net
	start_simulator fabric.net
	ib 3 apply -c "$TYPICAL"
	has err "is not active"
	run_opensm /dev/null
	ib 3 show -C nothing0
	ib 3 log -P 9
	ib 0 show -C ibsim0 -P 1
}

test_progress_only_on_a_terminal()
{
	start_fabric 1 1 2
	agentctl 2 silent=1
	ib 1 show
	lacks err "Reading nodes"
	exits 1 script -qec "${ON_FABRIC[*]} fabctl ib show" /dev/null
	has out "Reading nodes: 3 of 4"
}
