# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A DCBX event that turns DPM off is reported and counted, and can be undone.
# device: qed-model
# stock: fails with FAIL: the flag
# mutate: qed_edpm_state.c s/if (state->qps_exist)/if (false)/
# mutant: fails with FAIL: 'edpm_recover' succeeded
# expect-log: MIB read err

no_qps()
{
	[[ $(edpm qps_exist) == false ]]
}

load qede qedr ib_uverbs
qedctl mib class-3 roce:8 v2:8
expect "the flag" "$(edpm_flag)" "EDPM active : on"

hold_qp qedr0
expect "with a QP" "$(edpm dpm_enabled dpm_off_reason qps_exist)" "true none true"
announce roce:4 v2:4 | grep 'dpm=0'
await_edpm error
expect "the dump" "$(edpm_dump reason dpm_enabled dpm_off_reason qps_exist)" \
       "dpm_turned_off false dcbx_event_with_qps true"
expect "the flag after the event" "$(edpm_flag)" "EDPM active : off"
refused "queue pairs exist" -- edpm_recover
announce roce:8 v2:8 | grep 'dpm=0'
expect "only the change counts" "$(dcbx_counters)" "4 0 1"

release_qp
wait_for "the QP to go" no_qps
edpm_is error
qedctl wr "$NIG_REG_TX_EDPM_CTRL" 0
edpm_recover
edpm_is healthy
qedctl show recovered | grep 'edpm=0x011 .* dpm=1'
expect "the flag after recover" "$(edpm_flag)" "EDPM active : on"

# An event without QPs turns it back on, as in the stock driver.
hold_qp qedr0
qedctl mib again roce:8 v2:8
await_edpm error
release_qp
wait_for "the QP to go" no_qps
announce roce:8 v2:8 | grep 'dpm=1'
await_edpm healthy

qedctl mib bad torn
qedctl mib good roce:8 v2:8
ip link set eth0 up
ip link set eth0 down
expect "after up and down" "$(dcbx_counters)" "7 1 2"

# The new device is told the current MIB once more.
start_recovery
wait_for "the end of the recovery" recovery_ended
qedctl show settled
expect "after a recovery" "$(dcbx_counters) $(edpm last_mib_error)" "8 1 2 operational_torn"
qedctl mib bad n=33
await_edpm error
expect "and counting" "$(dcbx_counters)" "9 2 2"
pass
