# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The names of a port, on the command line and in a profile

. "$FABCTL_TESTS/doctor/lib.sh"

NAMES=(mlx5_0 mlx5_0/1 eth0 eth0.100 bond0 eth1 0000:3b:00.0 0000:3B:00.0 'mlx5_*' 'eth0.*' '*:3b:*')
USUAL=(--dscp 26 --priority 3)
STACKED='vlan("eth0.100"; 3) | bond | (view, port).pci = "0000:3b:00.0"'

test_every_command_takes_every_name()
{
	local name

	snapshot "$STACKED"
	for name in "${NAMES[@]}"; do
		exits 0 fabctl health --from host.json "$name"
		exits 0 fabctl doctor --from host.json "$name"
		exits 0 fabctl roce check --from host.json "$name"
		exits 0 fabctl roce show --from host.json "$name"
	done
	exits 1 fabctl health --from host.json eth0.101
	exits 3 fabctl doctor --from host.json eth0.101
	exits 3 fabctl roce check --from host.json eth0.101
}

test_a_section_takes_every_name()
{
	local name

	snapshot "$STACKED"
	for name in "${NAMES[@]}"; do
		printf '[%s]\ndscp = 26\npriority = 5\n' "$name" >profile
		exits 1 fabctl health --from host.json -c profile
		exits 1 fabctl roce check --from host.json -c profile
		has out "[priority]"
	done
}

# Neither an InfiniBand port nor one that has gone has RoCE settings.
test_ignore_holds_for_every_kind_of_port()
{
	local change

	printf 'dscp = 26\npriority = 3\n[mlx5_0]\nignore = yes\n' >profile
	for change in down 'infiniband | view.link.state = "init"' \
		      '.roce.ports = [] | view.gone = true | view.link = hidden'; do
		snapshot "one_of(2; $change)"
		exits 1 fabctl health --from host.json
		exits 0 fabctl health --from host.json -c profile
	done
}

test_only_its_own_name_overrules_a_profile()
{
	snapshot 'one_of(2; fresh)'
	printf 'dscp = 26\npriority = 3\n[mlx5_0]\nignore = yes\n' >profile
	exits 0 fabctl health --from host.json -c profile 'mlx5_*'
	exits 1 fabctl health --from host.json -c profile mlx5_0
	exits 0 fabctl roce check --from host.json -c profile 'mlx5_*'
	exits 1 fabctl roce check --from host.json -c profile mlx5_0

	printf '[mlx5_1]\ndscp = 26\npriority = 3\n' >profile
	exits 0 fabctl roce apply --dry-run --from host.json -c profile "${USUAL[@]}" 'mlx5_*'
	lacks out mlx5_0
	exits 0 fabctl roce apply --dry-run --from host.json -c profile "${USUAL[@]}" mlx5_0
	has out "Plan for mlx5_0"
}

test_a_section_that_protects_no_port_is_named()
{
	snapshot fresh
	printf 'dscp = 26\npriority = 3\n[eth9]\napply = no\n' >profile
	exits 0 fabctl roce apply --dry-run --from host.json -c profile 0000:01:00.0
	has err "profile:3: 'eth9' names no RoCE port"
}

test_a_lone_nic_with_roce_off_fails_the_check()
{
	snapshot '.roce.ports = []'
	exits 1 fabctl roce check --from host.json --json
	expect_json '[.passed, .left_out[].device]' '[false,"mlx5_0"]'
	exits 3 fabctl roce show --from host.json
}

test_the_metrics_pass_no_stated_setting_that_was_not_read()
{
	local row

	for row in 'flow-control = pause;link.pause' 'trust = dscp;link.app' 'tos = 106;port.cm' \
		   'dcqcn = on;link.dcqcn'; do
		echo "${row%;*}" >profile
		snapshot "idle | ${row#*;} = hidden | if link.pause.unknown then pfc([]) else . end"
		exits 0 fabctl roce check --from host.json -c profile --prometheus
		has out 'rdma_audit_stated_success 0'
		lacks out 'rdma_audit_passed{'
	done
}
