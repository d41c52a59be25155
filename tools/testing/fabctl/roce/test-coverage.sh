# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Which ports fabctl roce check covers, and what it says of the others

. "$FABCTL_TESTS/doctor/lib.sh"

# metrics STATUS LINE...: those without findings, for a profile with these lines if any
metrics()
{
	local options=()

	if (($# > 1)); then
		printf '%s\n' "${@:2}" >roce.conf
		options=(-c roce.conf)
	fi
	roce "$1" check --prometheus "${options[@]}"
	sed -En '/findings/d; s/^rdma_audit_//; s/\{device="([^"]*)".*\}/:\1/; s/^([a-z][^ ]*) /\1=/p' out |
		xargs >metrics
}

test_a_profile_for_some_ports_leaves_the_others_audited()
{
	snapshot 'fresh | one_of(2; .)'
	metrics 1 '[mlx5_1]' ignore=yes
	expect "the metrics" "$(<metrics)" "success=1 stated_success=1 passed:mlx5_0=0 breached:mlx5_0=0"
	roce 1 check -c roce.conf
	says "mlx5_0/1 (eth0) is broken" "The profile has no settings for this port" \
	     "mlx5_1/1 was not checked: the profile ignores it."
	roce 1 check -c roce.conf --json
	expect_json '[(.ports[] | .device, .in_profile), (.left_out[] | .device, .needed)]' \
		    '["mlx5_0",false,"mlx5_1",false]'
	roce 3 apply -c roce.conf --dry-run --dscp 26 --priority 3

	metrics 1 '[mlx5_1]' dscp=26 priority=3
	has metrics "passed:mlx5_0=0 passed:mlx5_1=0 breached:mlx5_0=0 breached:mlx5_1=1"
	roce 0 apply -c roce.conf --dry-run --json
	expect_json '[.ports[].device]' '["mlx5_1"]'
	roce 3 apply -c roce.conf --dry-run --dscp 26 --priority 3 mlx5_9
}

test_such_a_port_is_judged_as_without_a_profile()
{
	snapshot 'link.dcbx.owner = "firmware" | one_of(2; .)'
	roce 0 check --json mlx5_0
	jq -c .ports out >wanted
	printf '%s\n' '[mlx5_1]' dcbx=firmware >roce.conf
	roce 0 check --json -c roce.conf
	expect_json '.ports[:1]' "$(<wanted)"
}

test_only_what_is_stated_is_breached()
{
	snapshot fresh
	metrics 1
	has metrics "passed:mlx5_0=0 breached:mlx5_0=0"
	metrics 1 flow-control=none
	has metrics breached:mlx5_0=0
	metrics 1 mtu=4200 apply=no
	has metrics breached:mlx5_0=0
	metrics 1 mtu=9000 apply=no
	has metrics breached:mlx5_0=1
	metrics 1 flow-control=pfc
	has metrics breached:mlx5_0=1
}

test_a_nic_without_roce_gives_no_pass()
{
	snapshot 'one_of(2; .roce.ports = [])'
	roce 1 check
	says "mlx5_0/1 was not checked: it has RoCE off, or is in switchdev mode" "'ignore = yes'"
	roce 1 check --json
	expect_json '[.passed, (.left_out[] | .device, .needed)]' '[false,"mlx5_0",true]'
	roce 0 check mlx5_1
	roce 0 apply --dry-run --dscp 26 --priority 3
	metrics 1
	has metrics "success=0 stated_success=1 passed:mlx5_1=1"
	metrics 1 priority=3
	has metrics "success=0 stated_success=0"
	metrics 0 priority=3 '[eth0]' ignore=yes
	has metrics "success=1 stated_success=1"

	snapshot '.roce.ports = []'
	metrics 1
	expect "the metrics of that NIC alone" "$(<metrics)" "success=0 stated_success=1"
}

test_a_spare_port_and_an_uplink_with_functions_need_no_roce()
{
	snapshot 'one_of(2; spare | .roce.ports = [])'
	metrics 0 priority=3
	has metrics "success=1 stated_success=1"
	snapshot 'vf("a") | del(.roce.ports[0])'
	metrics 0 priority=3
	has metrics "success=1 stated_success=1 passed:a=1"
	snapshot infiniband
	metrics 3 priority=3
	expect "the metrics of InfiniBand" "$(<metrics)" "success=1 stated_success=1"
}

test_a_netdev_in_another_namespace_gives_no_pass()
{
	save 'idle | port += { netdev: null, interfaces: [] } | link.netdev = null |
	      link["app", "ets", "rates", "buffers", "pfc", "pause", "watchdog", "dcbx"] =
	      { unknown: "its netdev is in another network namespace" }'
	roce 1 check
	says "could not be read" "network namespace"
	metrics 1
	expect "the metrics" "$(<metrics)" "success=0 stated_success=1"
	metrics 1 priority=3
	expect "the metrics with a profile" "$(<metrics)" "success=0 stated_success=0"
}

test_pfc_that_is_unread_has_not_passed()
{
	save 'idle | link.pfc = hidden'
	metrics 0 priority=3
	expect "the metrics" "$(<metrics)" "success=0 stated_success=0"
	metrics 0 flow-control=keep
	has metrics "success=1 stated_success=1 passed:mlx5_0=1"
}

test_the_verdict_says_that_the_priority_was_assumed()
{
	save 'idle | tos(130) | pfc([4])'
	roce 0 check
	has out "is lossless: 0 errors, 0 notes, 0 unknown (priority 4 assumed)"
	roce 0 check --json
	expect_json '.ports[0].wanted | [.priority, .priority_assumed]' '[4,true]'
	roce 0 check --priority 4
	lacks out assumed
}
