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
		  .device += "\n" | .kernel_counters |= put("carrier_down_count"; by($i + 1))]'
	exits 1 fabctl health --from host.json
	expect "the lines" "$(wc -l <out)" 1
	has out 'fault: mlx5_0\x0a/1: the link went down once;' '; and 4 more'
	exits 1 fabctl health --from host.json --json
	expect_json '[.verdict, (.findings | length)]' '["fault",8]'
}

test_a_profile_chooses_what_is_audited()
{
	snapshot 'one_of(2; down)'
	printf '[mlx5_0]\nignore = yes\n' >profile
	exits 0 fabctl health --from host.json -c profile
	snapshot 'one_of(2; pfc([]))'
	printf '[mlx5_1]\npriority = 3\n' >profile
	exits 0 fabctl health --from host.json -c profile
	echo 'priority = 3' >profile
	exits 1 fabctl health --from host.json -c profile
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

test_slurm_drains_the_node_with_our_reason()
{
	snapshot 'one_of(2; .)' good.json
	snapshot 'one_of(2; down)' bad.json
	unshare --map-user=nobody --map-group=nogroup --keep-caps --net \
		"$FABCTL_TESTS/doctor/under-slurm"
}
