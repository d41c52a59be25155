# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# show, snapshot and diff

. "$FABCTL_TESTS/ib/lib.sh"

test_outliers_come_first()
{
	start_fabric 2 2 3
	agentctl 10 clamp=4
	ib 1 apply -c "$TYPICAL"
	ib 0 show --json
	expect_json '[.groups[] | [.outlier, .kind, .count]]' \
		    '[[true,"switch",1],[false,"switch",3],[false,"adapter",6],[false,"table",6]]'
	expect_json '.groups[3].settings | [.ccti_limit, .cct[127]]' '[127,"0:127"]'
	ib 0 show
	has out "differs in threshold: 4, where most have 15"
}

test_conf_goes_back_into_apply()
{
	local name

	start_fabric 2 2 3
	for name in 01-typical-128 02-defaults-empty-cct 03-one-entry 04-64-entries-masks 06-syntax; do
		agentctl 1-10 reset
		ib 0 apply -c "$CC/$name.conf"
		ib 0 show --conf
		mv out shown.conf
		agentctl 1-10 reset
		ib 0 apply -c shown.conf
		ib 0 verify -c "$CC/$name.conf"
	done
}

# A node returns the control map of the last Set, which is no setting.
settings()
{
	ib 0 show --json
	jq '.groups | map(del(.settings.control_map))' out
}

test_conf_restores_whatever_was_applied_since()
{
	RANDOM=1
	start_fabric 1 1 2
	for _ in {1..12}; do
		settings >before
		ib 0 show --conf
		mv out saved.conf
		random_conf >other.conf
		ib 0 apply -c other.conf
		ib 0 apply -c saved.conf
		settings | diff before -
		ib 0 apply -c other.conf
	done
}

test_conf_says_what_it_cannot_restore()
{
	configured_fabric
	agentctl 10 reset
	ib 0 show --conf
	has err "1 node has other switch settings"
	agentctl 1-6 unsupported=1
	ib 1 show --conf
	has err "no adapter was read"
	[[ ! -s out ]]
}

test_snapshots()
{
	configured_fabric
	agentctl 1-10 key=0x5ec2e7 protect=1
	typical_with 'cc_key 0x5ec2e7'
	ib 0 snapshot -c my.conf -o a.json
	lacks a.json key 5ec2e7 $((0x5ec2e7))
	expect "the format" "$(jq -c '[.format, .version, .fabric]' a.json)" '["fabctl-snapshot",1,"ib"]'
	exits 0 fabctl diff a.json a.json

	agentctl 9 reset
	agentctl 3 unsupported=1
	simulator_command 'Unlink "host6"'
	ib 1 snapshot -c my.conf -o b.json
	exits 1 fabctl diff a.json b.json
	has out 'unread: "host3"' 'removed: "host6"' "switch settings: threshold was 15, is 0"
	lacks out 'removed: "host3"'
}

test_a_failed_snapshot_leaves_the_old_one()
{
	configured_fabric
	mkdir directory
	echo old >directory/a.json
	ib 3 snapshot -o directory/a.json -C nothing0
	# A snapshot is larger than this limit, and the simulator's own files are not.
	exits 2 bash -c 'ulimit -f 2; exec "$@"' - \
	      "${ON_FABRIC[@]}" fabctl ib snapshot -o directory/a.json
	has err "cannot write directory/a.json"
	expect "the directory" "$(grep -r '' directory)" directory/a.json:old
}

test_a_snapshot_of_nothing_replaces_none()
{
	start_fabric 1 1 2
	ib 0 snapshot -o a.json
	cp a.json good.json
	agentctl 1-4 key=7 protect=1
	ib 1 snapshot -o a.json
	has out "nothing replaces a.json"
	ib 1 snapshot -o a.json --json
	expect_json '[.written, .complete]' '[false,false]'
	cmp a.json good.json
	ib 1 snapshot -o new.json
	has new.json '"complete":false'
}

test_a_snapshot_through_a_pipe()
{
	start_fabric 1 1 2
	ib 0 snapshot -o a.json
	on_fabric fabctl ib snapshot -o - | exits 0 fabctl diff a.json -
	agentctl 2 unsupported=1
	ib 1 snapshot -o - --json
	expect_json .format '"fabctl-snapshot"'
	has err 'failed: "host2"'
}

test_names_are_untrusted()
{
	topology 1 1 2 | sed 's/host2/\x1b[2J\xff%s\\/' >fabric.net
	start_simulator fabric.net
	run_opensm /dev/null
	ib 1 verify -c "$TYPICAL"
	has out '\x1b[2J\xff%s'
	lacks out $'\033'
	ib 0 show --json
	expect_json '.groups[] | select(.kind == "adapter") | .nodes[1].name | explode[:5]' \
		    '[27,91,50,74,65533]'
}
