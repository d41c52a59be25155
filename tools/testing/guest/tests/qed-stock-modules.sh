# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The stock qedr, qedf and qedi load on our qed, qedr opens a QP, and
# devlink offers what it did.
# device: qed-model
# stock: passes

load qede qedr qedf qedi ib_uverbs
taint=$(cat /sys/module/qed{r,f,i}/taint)
expect "the taint of the stock modules" "$taint" ""
hold_qp qedr0
rdma resource show qp link qedr0/1 | grep "lqpn ${qpn:?} .*type RC state INIT"
release_qp

devlink dev info "$QED" | grep 'fw.app 8.59.1.0'
devlink health show "$QED" reporter fw_fatal | grep 'state healthy'
devlink dev param set "$QED" name iwarp_cmt value true cmode runtime
devlink dev param show "$QED" name iwarp_cmt | grep 'value true'
use_drivers stock
pass
