# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A MIB that arrives during a dcbnl request is not mixed with the one before it.
# device: qed-model
# stock: fails with FAIL: the protocols that firmware was sent

load qede
qedctl mib old roce:8 v2:8 iscsi:0x10

# Each driver calls its function for every entry that it copies.
intercept hold "qed:$(grep -m1 -owE 'qed_dcbx_(app_type|get_app_protocol_type)' /proc/kallsyms)"
qedctl cee-app 0x88cc 1 &
wait_for "the held call" intercepted
qedctl mib new fcoe:2 roce:4 v2:4
stop_intercepting
wait $!

qedctl commit
expect "the protocols that firmware was sent" \
       "$(admin_apps 4 | sed -E 's/(0x....)..../\1/g')" "4: 0x8915 0x12b7 0x0cbc 0x88cc"
pass
