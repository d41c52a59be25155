# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What apply --watch logs, and how it ends

. "$FABCTL_TESTS/ib/lib.sh"

# Until at least that many whole rounds have gone by. Each asks host1 for its CongestionInfo.
await_rounds()
{
	wait_for "$1 rounds" has_lines mads '^1 Get 0x11' \
		 $(($(matches -c '^1 Get 0x11' mads) + $1 + 1))
}

test_repairs_and_logs()
{
	start_fabric 2 2 3
	agentctl 6 unsupported=1
	start_watch --json
	await_rounds 3
	expect "the reports" "$(wc -l <log)" 1

	# A switch, since one request reads it, and no round can see it half reset
	agentctl 9 reset
	wait_for "the repair" has_lines log '^{.*}$' 2
	sed -n 2p log >out
	expect "the repair" "$(results)" "spine1 written,host6 failed"
	expect_json '[.results[].new]' '[true,false]'
	agentctl 6 heal
	wait_for "a whole fabric" grep -q '"verified":true' log
}

test_each_change_is_logged_once()
{
	configured_fabric
	agentctl 2 unsupported=1
	start_watch
	await_rounds 1
	simulator_command 'Unlink "host6"'
	wait_for "the loss" grep -q '^9 nodes' log
	await_rounds 2
	agentctl 2 heal
	wait_for "the recovery" grep -q verified log
	await_rounds 2
	stop_watch
	expect "the loss" "$(grep -c '^lost: .*0x0*60 port 1' log)" 1
	expect "the news of host2" "$(sed -n 's/: "host2".*//p' log | xargs)" "failed in_order"
}

test_a_repair_is_logged_though_drift_stays()
{
	configured_fabric
	diag ibccconfig SwitchPortCongestionSetting 8 2 1 0 3 0 0
	start_watch
	await_rounds 2
	expect "the reports" "$(grep -c '^drift: "leaf2"' log)" 1
	diag ibccconfig SwitchCongestionSetting 8 4 0 0 9 0 0 0:0 0
	wait_for "the repair" grep -q '^drift: "leaf2".*after writing' log
}

test_a_write_that_never_takes_is_logged_once()
{
	start_fabric 2 2 3
	agentctl 8 clamp=9
	start_watch
	await_rounds 3
	expect "the reports" "$(grep -c '^drift: "leaf2"' log)" 1
}

test_a_lost_switch_takes_its_hosts_along()
{
	configured_fabric
	start_watch --json
	await_rounds 1
	simulator_command 'Unlink "leaf2"'
	wait_for "the loss" grep -q '"nodes":6,' log
	stop_watch
	expect "what was lost" "$(jq -r '.lost[].guid[-2:]' log | sort | xargs)" "40 50 60 80"
}

test_nothing_is_left_to_write_after_a_signal()
{
	start_fabric 2 2 3
	agentctl 3 silent=1
	typical_with 'transaction_timeout 600000'
	TYPICAL=my.conf start_watch
	wait_for "the round" grep -qs '^3 Get' mads
	stop_watch
	lacks log "nodes:"
}

test_with_sigchld_ignored()
{
	start_fabric 1 1 2
	ON_FABRIC=(env --ignore-signal=CHLD "${ON_FABRIC[@]:1}")
	start_watch
	await_rounds 2
	lacks watch.err fabctl:
}
