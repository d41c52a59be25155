# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# fabctl health on snapshots, and under Slurm

. "$FABCTL_TESTS/doctor/lib.sh"

test_each_line_and_status()
{
	local -A statuses=([ok]=0 [fault]=1 [unknown]=3)
	local row options status number=0

	snapshots "$FABCTL_TESTS/doctor/health.txt"
	while read -r row; do
		read -ra options <<<"${row##*;}"
		status=0 number=$((number + 1))
		fabctl health --from "host.$number.json" "${options[@]}" >out || status=$?
		check "$row" "$status $(tr ';' , <out)" "${statuses[${row%%:*}]} ${row%% ;*}"
	done < <(grep '^[^#]' "$FABCTL_TESTS/doctor/health.txt")
}

test_many_faults_stay_one_short_line()
{
	snapshot 'one_of(8; .) | .ports.items |= [to_entries[] | .key as $i | .value |
		  .device += "\n" | .link_counters |= put("link_down_events_phy"; by($i + 1))]'
	exits 1 fabctl health --from host.json
	expect "the lines" "$(wc -l <out)" 1
	has out 'fault: mlx5_0\x0a/1: the link went down once;' '; and 4 more'
	exits 1 fabctl health --from host.json --json
	expect_json '[.verdict, ([.findings[] | select(.severity == "error")] | length)]' '["fault",8]'
}

# The doctor has no demands, so neither has the health check here.
test_the_doctor_agrees_on_each_link()
{
	local row line number=0

	snapshots "$FABCTL_TESTS/doctor/health.txt"
	while read -r row; do
		number=$((number + 1))
		[[ $row == *' ;' && $row != *'= []'* ]] || continue
		line=$(fabctl health --from "host.$number.json" || true)
		fabctl doctor --from "host.$number.json" --json >out || true
		if [[ $line == fault*@(down|link|Gb/s|PCIe|errors|FEC|RoCE)* ]]; then
			check "the doctor on $row" "$(jq .healthy out)" false
		elif [[ $line != *@(warning|unknown|fault):* && $row != *default_route* ]]; then
			check "the doctor on $row" "$(jq -c '[.findings[] | select(.severity != "note") |
			      .rule | select(test("adapter|link|cable|bus"))]' out)" '[]'
		fi
	done < <(grep '^[^#]' "$FABCTL_TESTS/doctor/health.txt")
}

test_only_a_hardware_fault_needs_repair()
{
	local change

	for change in down 'flaps(1)' 'pcie(4; 16; 16)' 'devlink("fw_fatal_errors"; 1)'; do
		snapshot "$change"
		exits 1 fabctl health --from host.json --detailed-status --json
		expect_json .needs_repair true
	done
	for change in spare 'pfc([])' 'down | view.link.wires[0].disabled = true' \
		      'flaps(1) | kernel("carrier_down_count"; 2)' 'view.has_verbs = false' \
		      'down | view.link.wires = []'; do
		snapshot "$change"
		exits 4 fabctl health --from host.json --detailed-status --priority 3
		exits 1 fabctl health --from host.json --priority 3 --json
		expect_json .needs_repair false
	done
}

# with_profile STATUS LINE...
with_profile()
{
	printf '%s\n' "${@:2}" >profile
	exits "$1" fabctl health --from host.json -c profile
}

test_a_profile_drains_only_for_what_it_states()
{
	snapshot 'one_of(2; fresh)'
	with_profile 0 '[mlx5_1]' 'ignore = yes'
	has out "warning: mlx5_0/1: 'roce check' fails"
	with_profile 0 '[mlx5_1]' 'priority = 3'
	has out "warning: mlx5_0/1: 'roce check' fails"
	with_profile 0 'mtu = 4200'
	with_profile 1 'mtu = 9000'
	with_profile 1 'priority = 3'
	with_profile 1 'flow-control = pfc'
	with_profile 1 'trust = dscp'
	with_profile 0 '[mlx5_9]' 'priority = 3'
	has out "the profile's [mlx5_9] names no port"
}

test_bad_input_is_no_fault_of_the_host()
{
	snapshot .
	exits 2 fabctl health --from host.json --rate 400G
	has err "--rate takes Gb/s"
	echo precious >notes
	exits 2 fabctl health --state notes
	has notes precious
}

test_a_state_that_is_cut_short_is_replaced()
{
	snapshot .
	head -c 4096 host.json >state.json
	exits 0 fabctl health --state state.json --ports 0 -x '*'
	has out "the state file is damaged"
	exits 0 fabctl health --state state.json --ports 0 -x '*'
	lacks out "state file"
}
