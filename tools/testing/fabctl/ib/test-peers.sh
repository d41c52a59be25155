# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fabctl against the real OpenSM and ibccquery

. "$FABCTL_TESTS/ib/lib.sh"

# The values that ibccquery prints for that field
queried()
{
	sed -n "s/^$1:\.*//p" out | xargs
}

test_sends_the_bytes_that_opensm_sends()
{
	local hex

	start_fabric 1 1 2
	for hex in "$CC"/*.hex; do
		ib 0 apply --force -c "${hex%.hex}.conf"
		grep '^[^#]' "$hex" | sort >wanted
		# OpenSM sends a table of one entry as zeros; 2:1234 is 0x84d2.
		[[ $hex != */03-one-entry.hex ]] || sed -i -E 's/^(0x17 0 .{136})0000/\184d2/' wanted
		awk '$2 == "Set" { print $3, $4, $5 }' mads | sort -u | diff wanted -
	done
}

test_opensm_configures_and_fabctl_verifies()
{
	local name

	start_fabric 2 2 3
	for name in 01-typical-128 04-64-entries-masks 06-syntax; do
		ib 1 verify -c "$CC/$name.conf"
		run_opensm "$CC/$name.conf"
		ib 0 verify -c "$CC/$name.conf"
		expect_sets verify ""
	done

	run_opensm "$CC/03-one-entry.conf"
	ib 1 verify -c "$CC/03-one-entry.conf"
	has out "cct[0]: wanted 2:1234, found 0:0"
}

test_fabctl_configures_and_ibccquery_reads()
{
	start_fabric 2 2 3
	ib 0 apply -c "$CC/04-64-entries-masks.conf"

	exits 0 diag ibccquery SwitchCongestionSetting 9
	expect "the switch" \
	       "$(queried '\(Threshold\|Packet_Size\|CS_Threshold\|CS_ReturnDelay\|Marking_Rate\)')" \
	       "0x07 255 0x09 0xffff 48879"
	has out 4000000000000000000000000000000100000000000000018000000100000003
	exits 0 diag ibccquery CACongestionSetting 4
	expect "SL 0" "$(queried '\(CCTI_.*[a-z]\|Trigger_Threshold\)' | cut -d' ' -f1-4)" "150 1 2 0"
	exits 0 diag ibccquery CongestionControlTable 4
	expect "the limit" "$(queried CCTI_Limit)" 63
	expect "the shifts" "$(queried CCT_Shift)" "$(for i in {0..63}; do echo $((i % 4)); done | xargs)"
	expect "the multipliers" "$(queried CCT_Multiplier)" "$(seq -s ' ' 0 257 16191)"
}

test_logs()
{
	local zeros=000000000000000000000000000000000000000000000000000000000000

	start_fabric 2 2 3
	agentctl 7 "log=01000005000003e8${zeros}01020001000530000000000003000002006310000000000003""01"
	agentctl 2 log=0200000200090000000007d0000123420004560000020006000007c0

	ib 0 log --json
	expect_json '[.nodes, .quiet]' '[10,8]'
	expect_json '.logs[] | select(.kind == "switch") | [.name, .event_counter, .timestamp, .ports]' \
		    '["leaf1",5,1000,[1,8]]'
	expect_json '.logs[1].events | map([.source, .destination, .dlid, .sl, .timestamp])' \
		    '[["host1","host5",5,3,768],["host2",null,99,1,769]]'
	expect_json '.logs[0] | [.name, .event_counter, .sls, .timestamp]' '["host2",2,[0,3],2000]'
	expect_json '.logs[0].events[0] | [.[]]' '[2,291,6,"host6",1110,4,2,1984]'

	expect_json '[.logs[].rank, .logs[1].ages, .logs[1].peers[0].name, .logs[1].peers[1]]' \
		    '[2,1,[0.000238,0.000237],"host1",null]'

	exits 0 diag ibccquery CongestionLog 2
	expect "ibccquery's event" \
	       "$(queried '.*_CN[_A-Za-z]*' | cut -d' ' -f1-7 | xargs printf '%d\n' | xargs)" \
	       "291 4 2 1110 2 6 1984"

	agentctl 3 unsupported=1
	ib 1 log
	has out 'slid 1 "host1", dlid 5 "host5", sl 3' 'failed: "host3"'
	has out 'congested: port 1 to "host1" port 1' '238 us ago: slid 1' "congested: SL 0, 3"
	expect "the ranks" "$(sed -En 's/^[a-z]+ "(.*)".*: ([0-9]+) events/\1 \2/p' out | xargs)" \
	       "leaf1 5 host2 2"
}
