# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Profiles, and the plans that come of them

. "$FABCTL_TESTS/roce/lib.sh"

# plan STATUS LINE...: for a profile with these lines
plan()
{
	printf '%s\n' "${@:2}" >roce.conf
	roce "$1" apply --dry-run -c roce.conf --json
}

# take_back [DEVICE]: plan for what --conf prints
take_back()
{
	roce 0 show --conf "$@"
	mv out roce.conf
	roce 0 apply --dry-run -c roce.conf --json
}

test_a_profile_as_people_type_it()
{
	save fresh
	plan 0 'dscp = 26' 'priority = 3' 'flow-control = pfc' 'pfc = 3 4' 'tos = 106'
	mv out wanted
	plan 0 $'\xef\xbb\xbf# RoCE\r' $'\r' $'\tDSCP\t26\r' 'Priority=3 # as the switch' \
	     'flow_control =PFC' 'pfc 4, 3' 'tos = 0x6a' 'dscp = 26'
	diff wanted out
}

test_bad_profiles()
{
	local line cause

	save fresh
	while IFS=';' read -r line cause; do
		plan 2 'dscp = 26' 'priority = 3' "$line"
		says roce.conf "$cause"
		[[ ! -s out ]]
	done <<-'EOF'
	cnp-dscp = 106;:3: cnp-dscp takes a number from 0 to 63, not '106'; the DSCP in that ToS is 26
	priority = 4;:3: priority is given two values
	prority = 3;:3: 'prority' is not a profile key
	watchdog =;:3: watchdog has no value
	cable = 7 m;:3: cable takes 1 value, not 2
	flow-control = on;takes pfc, none, pause, pause-rx, pause-tx or keep
	[mlx5_0;:3: a section starts
	pfc = 4;pfc lacks RoCE's priority
	dscp-map = 26:4;maps DSCP 26 to priority 4, not 3
	tc-share = 50 40 0 0 0 0 0 0;adds up to 90
	EOF
	plan 2 '# nothing'
	says "states nothing"
	plan 2 'dscp = 26'
	says "lacks dscp or priority for mlx5_0"
	plan 2 '[eth0]' 'dscp = 26' '[mlx5_0]' 'dscp = 24'
	says ":3: an earlier section is for mlx5_0 too"
	echo dscp=26 | iconv -t UTF-16 >roce.conf
	roce 2 check -c roce.conf
	says UTF-16
}

test_bad_options()
{
	save fresh
	roce 2 check --dscp 106
	says "--dscp takes a number from 0 to 63" "is 26"
	roce 2 apply --dscp 26 --dry-run
	says "give --dscp N and --priority N"
	roce 2 apply --dscp 26 --priority 3
	says "--from needs --dry-run"
	roce 2 apply --dscp 26 --priority 3 --lossy --pfc 3 --dry-run
	roce 2 check -i 1
	roce 2 show --conf --json
}

test_sections_choose_the_ports()
{
	save 'fresh | vf("a") | vf("b")'
	plan 0 '[va]' dscp=26 priority=3
	expect_json '[.ports[].device]' '["a"]'
	plan 0 dscp=26 priority=3 '[a]' ignore=yes '[b]' tos=104
	expect_json '[.ports[] | [.device, (.changes[] | .to)]]' \
		    '[["mlx5_0","DSCP, each on DSCP/8","106","PFC on 3"],["b","104"]]'
	roce 3 apply --dry-run -c roce.conf a
	plan 1 dscp=26 priority=3 '[mlx5_9]' tos=104
	says "roce.conf:3: no RoCE port belongs to 'mlx5_9'"
}

test_a_function_never_overrules_its_parent()
{
	save 'fresh | vf("a")'
	plan 1 dscp=26 priority=3 '[a]' priority=4
	mv out all
	roce 1 apply --dry-run -c roce.conf --json a
	diff all out
	expect_json '[.ports[].result]' '["planned","refused"]'
	says "mlx5_0 needs another value for the trust of eth0"
	plan 0 dscp=26 priority=3 '[a]' dscp=32 priority=4
	expect_json '.ports[1].changes[-1].to' '"PFC on 3 and 4"'
	plan 0 dscp=26 priority=3 watchdog=500 '[mlx5_0]' ignore=yes
	expect_json '[.ports[].changes[].setting]' '["default ToS"]'
}

test_apply_no_is_checked_and_never_written()
{
	save 'fresh | nic(1)'
	plan 0 dscp=26 priority=3 apply=no '[mlx5_9]' tos=104
	expect_json '[.succeeded, (.ports[] | .result, .changes)]' '[true,"skipped",[],"skipped",[]]'
	roce 0 apply --dry-run -c roce.conf --dscp 24 0000:01:00.0
	says "mlx5_0/1: nothing was changed, since the profile says 'apply = no'"
	plan 0 dscp=26 priority=3 '[eth1]' apply=no
	expect_json '[.ports[].result]' '["planned","skipped"]'
	plan 0 dscp=26 apply=no '[eth1]' priority=3 apply=yes
	expect_json '[.ports[].result]' '["skipped","planned"]'
	roce 1 check -c roce.conf --json
	expect_json '[.ports[].verdict]' '["broken","broken"]'

	save .
	plan 0 watchdog=500 apply=no
	roce 1 check -c roce.conf
	says "[profile]" "The profile says 'apply = no'"
	lacks unwrapped "roce apply"
}

test_apply_no_holds_for_a_shared_link()
{
	local line

	for line in apply=no ignore=yes; do
		save 'fresh | vf("a")'
		plan 0 dscp=26 priority=3 '[mlx5_0]' "$line"
		expect_json '[.ports[].changes[] | "\(.subject) \(.setting)"]' '["a default ToS"]'

		# shellcheck disable=SC2016
		save 'fresh | nic(1) | [.roce.ports[].links[]] as $all | .roce.ports[].links = $all'
		plan 1 dscp=26 priority=3 '[mlx5_1]' "$line"
		expect_json '.ports[0] | [.result, .reason]' \
			    '["refused","eth1 also belongs to a port that the profile leaves alone"]'
	done
}

test_a_profile_with_nothing_to_apply_does_not_fail_the_unit()
{
	local unit=$TOP/tools/fabctl/data/systemd/fabctl-roce@.service

	save fresh
	plan 0 flow-control=none
	expect_json '.ports[] | [.result, .changes]' '["skipped",[]]'
	plan 0 flow-control=keep trust=keep tos=keep dcqcn=on dcbx=firmware
	plan 0 apply=no
	plan 3 ignore=yes
	plan 3 '[mlx5_1]' ignore=yes
	grep -qx SuccessExitStatus=3 "$unit"

	plan 2 flow-control=none priority=3
	says "lacks dscp or priority for mlx5_0" "'apply = no'"
	plan 2 mtu=4200
	plan 2 apply=never
	says "apply takes no or yes"
	roce 2 apply --dry-run --lossy
}

test_a_function_in_a_container_still_gets_its_tos()
{
	save 'tos(0) | vf("a") | .roce.ports[1] |= (.netdev = null | .interfaces = [])'
	plan 0 dscp=26 priority=3 mtu=4200
	expect_json '[.ports[1].changes[].setting]' '["default ToS"]'
}

test_other_drivers_get_one_entry_and_a_warning_of_the_link()
{
	save 'fresh | link.driver = "ice" | link.ets.class_of |= map(0)'
	plan 0 dscp=26 priority=3
	expect_json '[.ports[0].changes[] | select(.takes_link_down) | .setting]' \
		    '["classes","trust","flow control"]'
	says '"DSCP, listing 26:3"'
}

test_conf_is_taken_back_and_passes()
{
	local change

	for change in . fresh 'only_vlan(3)' qede bond lag 'vf("a") | .roce.ports[1].cm.tos = 104' \
		      'port.cm = hidden' 'link.pfc = hidden | link.app = hidden' \
		      'forced(106) | tos(0)' 'by_address(0)' 'idle | pcp' \
		      '.roce.lldpad = true' 'link.mbits = 400000' 'pcp | link.app.dscp[26] = 3'; do
		save "$change"
		take_back
		expect_json '[.ports[].result] | unique' '["unchanged"]'
		roce 0 check -c roce.conf
	done
}

test_conf_makes_members_alike_but_for_their_cables()
{
	save 'pcp | link.app.dscp[26] = 3 | bond | member.app.dscp[10] = 5 | member.pfc.cable = 100'
	take_back eth0
	expect_json '[.ports[0].changes[] | "\(.subject) \(.to)"]' '["eth1 DSCP, listing 10:1 26:3"]'
}

test_the_command_for_a_drift_runs()
{
	local words

	save .
	echo watchdog=500 >roce.conf
	roce 1 check -c roce.conf --json
	read -ra words < <(jq -r '.ports[0].findings[0].commands[0]' out)
	exits 0 "${words[@]}" --dry-run --from host.json
	says "watchdog: 8000 ms -> 500 ms"
}

test_no_command_goes_against_the_profile()
{
	local change line

	while IFS=';' read -r change line; do
		save "$change"
		printf '%s\n' dscp=26 priority=3 "$line" >roce.conf
		roce 1 check -c roce.conf --json
		expect_json '.ports[0].findings | map([.advice, .commands])' \
			    '[["The profile states this value, so change it there.",[]]]'
	done <<-'EOF'
	idle | pcp;trust = pcp
	link.cnp.dscp = 26;cnp-dscp = 26
	link.ets.class_of[0] = 3;prio-tc = 3 0 2 3 4 5 6 7
	link.buffers.buffer_of[0] = 1;prio-buffer = 1 0 0 1 0 0 0 0
	EOF
}

test_a_longer_cable_gets_its_buffer_first()
{
	save 'link.buffers.bytes[0:2] = [65536, 65536]'
	echo cable=300 >roce.conf
	roce 1 check -c roce.conf
	says "buffer set dev eth0 buffer-size 1:130944 dcb pfc set dev eth0 delay 300"
	echo cable=900 >roce.conf
	roce 1 check -c roce.conf
	says "No buffer has room"
	lacks out "delay 900"
}

test_options_override_what_conf_printed()
{
	save .
	take_back
	roce 0 apply --dry-run -c roce.conf --dscp 32 --priority 4
	says "ToS: 106 -> 130" "PFC on 3 -> PFC on 3 and 4"
	roce 0 apply --dry-run -c roce.conf --lossy
	says "PFC on 3 -> none"
	save 'vf("a")'
	plan 0 '[mlx5_0]' dscp=26 priority=3
	roce 0 apply --dry-run -c roce.conf --dscp 24 --json
	expect_json '[.ports[].device]' '["mlx5_0"]'
}

test_each_key_is_in_the_manual()
{
	names_of key >keys
	has keys dscp-map
	sed -n '/^## The profile/,/^## The rules/p' "$TOP/Documentation/fabctl-roce.md" |
		grep -oP '^[|] [^|]*' | grep -oP ' `\K[a-z-]+' | sort | diff keys -
}
