# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The edpm reporter shows what the registers hold at that moment, and what DCBX said.
# device: qed-model
# stock: fails with FAIL: there is no edpm reporter
# mutate: qed_edpm_health.c s/"edpm_ctrl", state->ctrl/&_expected/
# mutant: fails with FAIL: after a sibling's write

load qede
expect_reporter
qedctl mib class-3 roce:8 v2:8
expect "the text" "$(devlink health diagnose "$QED" reporter edpm | xargs | cut -d' ' -f1,2)" \
       "edpm_ctrl: 17"

ip link set eth0 up
qedctl mib apart tc=0x00100600 pfc=0x21 roce:4 v2:0x20
expect "the JSON" "$(devlink -j health diagnose "$QED" reporter edpm | jq .)" "$(jq . <<-EOF
	{ "edpm_ctrl": 133, "edpm_ctrl_expected": 133, "edpm_tcs": [1, 6],
	  "dpm_enabled": true, "dpm_off_reason": "none",
	  "roce_priority": 2, "roce_tc": 1, "roce_v2_priority": 5, "roce_v2_tc": 6,
	  "pfc_enabled": true, "pfc_bitmap": 33,
	  "pfc_covers_roce": false, "pfc_covers_roce_v2": true,
	  "dcbx_mode": "ieee", "qps_exist": false, "last_mib_error": "none" }
	EOF
)"
expect "a dump on request" "$(edpm_dump reason edpm_ctrl)" "requested 133"

# Later kernels keep the error in the message themselves, and these return nothing.
if [[ $SERIES == 6.1 ]]; then
	for call in {u32,bool,string}_pair_put u32_put arr_pair_nest_{start,end}; do
		intercept fail "devlink_fmsg_$call"
		refused "Cannot allocate memory" -- devlink health diagnose "$QED" reporter edpm
	done
	for skip in 0 3; do
		intercept fail devlink_fmsg_string_pair_put $skip
		refused "Cannot allocate memory" -- devlink health dump show "$QED" reporter edpm
	done
fi

# As another function of the port would, with no event for this one
qedctl wr "$NIG_REG_TX_EDPM_CTRL" 0x1a5
expect "after a sibling's write" "$(edpm edpm_ctrl edpm_ctrl_expected edpm_tcs)" "421 133 [1,4,6,7]"
qedctl wr "$NIG_REG_TX_EDPM_CTRL" 0x1a4
expect "without the enable bit" "$(edpm edpm_tcs) $(edpm_flag)" "[] EDPM active : off"
qedctl wr "$DORQ_REG_PF_DPM_ENABLE" 0
expect "DPM off by itself" "$(edpm dpm_enabled dpm_off_reason)" "false unknown"

qedctl wr "$NIG_REG_TX_EDPM_CTRL" 0xffffffff
refused "does not answer" -- devlink health diagnose "$QED" reporter edpm
expect "the flag of a device that does not answer" "$(edpm_flag)" "EDPM active : off"
dmesg | grep 'Cannot read the state of EDPM, so it shows as off: -EIO'

for mode in "0 disabled false" "2 cee true" "4 static true"; do
	qedctl mib mode "ver=${mode%% *}" roce:8
	expect "mode $mode" "$(edpm dcbx_mode pfc_covers_roce)" "${mode#* }"
done

qede unbind
reporters=$(devlink health show)
expect "reporters after unbind" "$reporters" ""
qedctl mode 1 1 0
qede bind
qedctl mib class-7 roce:0x80 v2:0x80
expect "without RDMA" "$(edpm edpm_ctrl qps_exist) $(edpm_flag)" "257 false EDPM active : off"
pass
