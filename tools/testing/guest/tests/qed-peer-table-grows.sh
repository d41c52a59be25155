# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The peer's APP table may grow after dcbnl has allocated room for it.
# device: qed-model
# stock: fails with FAIL: the driver wrote past the table

load qede
qedctl mib own roce:8 v2:8
qedctl mib two remote roce:8 v2:8

intercept hold qed:qed_dcbnl_peer_getapptable
dcb pfc show dev eth0 prio-pfc >/tmp/answer &
wait_for "the held call" intercepted
qedctl mib three remote roce:8 v2:8 iscsi:0x10
stop_intercepting
wait $!
has /tmp/answer 3:on
log=$(dmesg)
[[ $log != *Redzone* ]] || fail "the driver wrote past the table"
pass
