# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A rejected MIB leaves the register of the port's other functions alone, and is reported.
# device: qed-model,notify=off
# stock: fails with FAIL: a bad first MIB
# expect-log: MIB read err

# Another function of the port has initialised the NIC and programmed the register.
load qede
qede unbind
qedctl mode 0 0 1
qedctl wr "$NIG_REG_TX_EDPM_CTRL" 0x011
qede bind
expect "a bad first MIB" "$(announce n=33)" "edpm=0x011 writes=0 pf_updates=1 dpm=1"
await_edpm error
expect "the dump" "$(edpm_dump reason edpm_ctrl edpm_ctrl_expected)" "mib_rejected 17 0"
expect "the rest of that MIB" "$(edpm dcbx_mode pfc_bitmap edpm_ctrl_expected)" "ieee 8 0"
refused "No valid DCBX MIB" -- edpm_recover
qedctl show since-power-on | grep 'edpm=0x011 writes=0'

qedctl mib valid roce:4 v2:4
await_edpm healthy
qedctl wr "$NIG_REG_TX_EDPM_CTRL" 0x011
expect "a torn MIB" "$(announce torn roce:1 v2:1)" "edpm=0x011 writes=0 pf_updates=0 dpm=1"
await_edpm error
expect "the second dump" "$(edpm_dump reason last_mib_error)" "mib_rejected operational_torn"
expect "the counters" "$(dcbx_counters)" "2 2 0"
qedctl show since-power-on | grep 'edpm=0x011 writes=1'

edpm_recover
edpm_is healthy
expect "the last valid MIB's value" "$(edpm_ctrl)" $((0x009))

# This one is announced before there is a netdev or a reporter.
qede unbind
qedctl mode 1 0 1
qede bind
await_edpm error
expect "while loading" "$(dcbx_counters) $(edpm edpm_ctrl dcbx_mode last_mib_error)" \
       "0 1 0 9 none operational_torn"
refused "No valid DCBX MIB" -- edpm_recover
pass
