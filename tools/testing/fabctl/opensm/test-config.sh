# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Reading opensm.conf

. "$FABCTL_TESTS/ib/lib.sh"

test_every_problem_has_its_line_value_and_range()
{
	exits 2 fabctl ib check -c <(sed 's/$/\r/' "$CC/bad-out-of-range.conf") --json
	expect_json '[.problems[] | select(.severity == "error").line]' '[4,5,6,7,8,9,10,12,13,14,15,16,16,16,16,16]'
	exits 2 fabctl ib check -c "$CC/bad-out-of-range.conf"
	has out ":6: error: cc_sw_cong_setting_threshold '16': must be a number from 0 to 15" \
	    "'257': the SL must be a number from 0 to 15" "'0:16384': entry 0" "is not valid"
	exits 2 fabctl ib check -c "$CC/bad-129-entries.conf"
	has out "'129 entries': must have 0 to 128"
}

test_an_error_sends_nothing()
{
	start_fabric 1 1 1
	for bad in "$CC"/bad-*.conf; do
		ib 2 apply -c "$bad" --force
		has err "nothing was sent"
		[[ ! -s mads ]]
	done
}

test_the_file_that_opensm_writes()
{
	start_fabric 1 1 2
	on_fabric "$IB_TOOLS/usr/sbin/opensm" -F /dev/null -c default.conf
	exits 0 fabctl ib check -c default.conf
	has out "congestion_control is not TRUE"
	ib 2 apply -c default.conf
	ib 2 verify -c default.conf
	lacks out verified

	on_fabric "$IB_TOOLS/usr/sbin/opensm" -F "$TYPICAL" -c whole.conf
	(($(grep -c '^[a-z]' whole.conf) > 150))
	ib 0 apply -c whole.conf
	ib 0 verify -c "$TYPICAL"
}

test_as_people_save_it()
{
	local variant

	configured_fabric
	{ printf '\xef\xbb\xbf'; grep -v '^#' "$TYPICAL"; } >bom.conf
	sed 's/$/\r/' "$TYPICAL" >crlf.conf
	tr '\n' '\r' <"$TYPICAL" >cr.conf
	tr '[:upper:]' '[:lower:]' <"$TYPICAL" >lower.conf
	tr '[:lower:]' '[:upper:]' <"$TYPICAL" >upper.conf
	sed 's/ /\t /g; s/^/\n\t/' "$TYPICAL" >tabs.conf
	sed "s/,/,$(printf '%900s' '')/g" "$TYPICAL" | head -c -1 >long.conf
	for variant in bom crlf cr lower upper tabs long; do
		ib 0 verify -c $variant.conf --json
		expect_json .verified true
	done

	iconv -t UTF-16 "$TYPICAL" >wide.conf
	ib 2 verify -c wide.conf
	has err UTF-16
}

test_other_schemes_are_refused_by_name()
{
	printf '%s\n' 'mlnx_congestion_control 2' 'cc_key_enable 2' 'event_plugin_name ccmgr' \
	       'enable TRUE' 'ccti_timer 150' 'cc_sw_cong_setting_treshold 3' \
	       'congestion_control=TRUE' 'congestion_control yes' 'event_plugin_name (null)' >my.conf
	exits 2 fabctl ib check -c my.conf --json
	expect_json '[.problems[].message | match("NVIDIA|ccmgr|not an option|TRUE or FALSE").string]' \
		    '["NVIDIA","NVIDIA","ccmgr","ccmgr","ccmgr","not an option","not an option","TRUE or FALSE"]'
}

test_warnings()
{
	exits 0 fabctl ib check -c "$TYPICAL"
	lacks out warning
	exits 0 fabctl ib check -c "$CC/02-defaults-empty-cct.conf"
	has out "wipes the table" "does not turn congestion control on"
	typical_with 'cc_ca_cong_setting_ccti_min 3 1' 'cc_sw_cong_setting_control_map 5'
	exits 0 fabctl ib check -c my.conf
	has out "ccti_min has no effect without bit 3" "marking_rate has no effect without bit 4"
}

test_the_file_that_nvidias_opensm_writes()
{
	local command

	start_fabric 1 1 2
	printf '%s\n' 'guid 0x0000000000000000' 'm_key 0x0000000000000000' 'm_key_per_port FALSE' \
	       'max_wire_smps2 4' 'mlnx_congestion_control 0' 'congestion_control_policy_file (null)' \
	       'ppcc_algo_dir /etc/opensm/ppcc_algo_dir' 'cc_key_enable 0' 'cc_key_lease_period 60' \
	       'cc_key_protect_bit 1' 'vs_key_enable 0' 'key_mgr_seed 0x0000000000000000' >off.conf
	cat "$TYPICAL" off.conf >my.conf
	ib 0 apply -c my.conf
	lacks err fabctl:

	sed 's/^mlnx_congestion_control 0/mlnx_congestion_control 2/' my.conf >on.conf
	ib 2 apply -c on.conf
	has err NVIDIA
	for command in show log 'snapshot -o a.json'; do
		# shellcheck disable=SC2086
		ib 0 $command -c on.conf
		lacks err fabctl:
	done
	echo 'cc_key=1' >>on.conf
	ib 2 show -c on.conf
}

# Each row is the severity that the last line draws, and the lines, for printf.
test_no_line_for_us_is_passed_over_in_silence()
{
	local severity lines status

	while read -r severity lines; do
		# shellcheck disable=SC2059
		{ cat "$TYPICAL"; printf -- "$lines\n"; } >my.conf
		[[ $severity == error ]] && status=2 || status=0
		exits $status fabctl ib check -c - --json <my.conf
		expect_json "[.problems[] | select(.line == $(wc -l <my.conf)).severity] | min" \
			    "\"$severity\""
	done <<-'EOF'
	error \xc2\xa0cc_sw_cong_setting_threshold 9
	error \xe2\x80\x8bcc_sw_cong_setting_threshold 9
	error \xe2\x80\x8b m_key 9
	error cc_sw_cong\xc2\xad_setting_threshold 9
	error \xd1\x81c_cct 0:1
	error > cc_cct 0:1
	error 12 transaction_timeout 9
	error --guid 0x11
	error cc-sw-cong-setting-threshold 9
	error sw_cong_setting_threshold 9
	error transaction_retries=9
	error max_wire_smps\xc2\xa02
	error cc_cct 0:0,0:1,\n0:2,0:3
	error cc_cct 0:0,0:1\n\n,0:2,0:3
	error cc_cct 0:0,0:1\n2,0:13\n0:14
	error cc_cct 0:0,0:1\nlmc 0\n0:2,0:3
	error cc_cct 0:0,0:1,\\
	error cc_sw_cong_setting_victim_mask 0x1FFF\nFFFE
	error mlnx_congestion_control 1
	warning ;cc_cct 0:1
	warning lmc 0 cc_sw_cong_setting_threshold 9
	warning cc_cct 0:0,,0:2
	warning cc_cct 0:0,0:010
	warning cc_ca_cong_setting_ccti_timer 010 0
	warning guid 0011750101000002
	warning cc_sw_cong_setting_threshold 9
	warning cc_ca_cong_setting_ccti_timer 0 9
	warning m_key_per_port TRUE
	warning transaction_timout 9
	warning transation_timeout 9
	warning giud 0x5
	warning guids 0x5
	warning M_KYE 0x5
	warning c_key 0x5
	warning max_wire_smp 1
	warning congestoin_control FALSE
	warning mlnx_congestion_control=2
	warning sm_priority 1 guid 0x55
	warning export cc_key=5
	EOF

	typical_with 'cc_sw_cong_setting_threshold 15' 'cc_ca_cong_setting_ccti_timer 1 00' 'lmc 0' \
		     'guid_routing_order_file (null)' 'm_key_lease_period 0' 'sm_key 1' '# cc_cct 0:1'
	exits 0 fabctl ib check -c my.conf
	lacks out warning
}

test_no_message_shows_a_key()
{
	local lines command

	while read -r lines; do
		# shellcheck disable=SC2059
		printf -- "${lines//KEY/deadbeefcafe1234}\n" >my.conf
		for command in check 'check --json' 'apply --dry-run'; do
			# shellcheck disable=SC2086
			exits 2 fabctl ib $command -c my.conf
			lacks out deadbeef cafe
			lacks err deadbeef cafe
		done
	done <<-'EOF'
	cc_key=0xKEY
	cc_key:0xKEY
	cc_key\xc2\xa00xKEY
	cc_keyKEY
	cc_key KEY
	cc_key\n0xKEY
	cc_kye 0xKEY
	cc_kye=KEY
	m_key=0xKEY
	\xc2\xa0m_key 0xKEY
	congestion_control TRUE cc_key 0xKEY
	cc_cct 0:0 cc_key 0xKEY
	cc_ca_cong_setting_ccti_timer cc_key 0xKEY
	cc_key_enable 0xKEY
	EOF
}

test_a_file_of_errors_gives_a_short_report()
{
	seq 100000 | sed 's/^/cc_cct /' >my.conf
	exits 2 fabctl ib check -c my.conf --json
	expect_json '[(.problems | length), .more_problems]' '[100,99900]'
}

test_bad_files()
{
	exits 2 fabctl ib check -c missing.conf
	has err "missing.conf: No such file"
	exits 2 fabctl ib check -c /dev/zero
	has err "limit of 16 MiB"
	truncate -s 1T huge.conf
	exits 2 fabctl ib check -c huge.conf
	has err "limit of 16 MiB"
	printf 'cc_key 0xsecret\ncc_cct \033[2J\n' >my.conf
	exits 2 fabctl ib check -c my.conf
	lacks out secret $'\033'
}
