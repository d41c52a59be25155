# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Recovering the reporter does not turn DPM on if the doorbell BAR is too small for it.
# The driver shares the BAR among the CPUs that are present, so they need not run. With five
# running on two busy cores, one has been seen to lose its timer and stall the guest.
# device: qed-model,db-order=17
# cpus: 5
# online-cpus: 1
# stock: fails with FAIL: there is no edpm reporter
# mutate: qed_edpm_state.c s/qed_rdma_dpm_conf(.*)/qed_wr(hwfn, ptt, DORQ_REG_PF_DPM_ENABLE, 1)/
# mutant: fails with FAIL: the register

load qede qedr ib_uverbs
announce roce:8 v2:8 | grep 'dpm=0'
expect_reporter
expect "the reason" "$(edpm dpm_enabled dpm_off_reason)" "false doorbell_bar_too_small"

hold_qp qedr0
qedctl mib with-a-qp roce:8 v2:8
release_qp
expect "it was off already" "$(dcbx_counters)" "3 0 0"
edpm_is healthy

qedctl mib bad n=33
await_edpm error
expect "the warning" "$(edpm_recover 2>&1)" "Warning: qed: DPM stays off, the doorbell BAR is too small."
edpm_is healthy
expect "the register" "$(qedctl rd "$DORQ_REG_PF_DPM_ENABLE")" 0
expect "the flag" "$(edpm_flag)" "EDPM active : off"
pass
