# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A new APP entry goes behind those in use, whatever the slots hold.
# device: qed-model
# stock: fails with FAIL: beside the default entry
# expect-log: App table is full

load qede
qedctl mib default eth:4
dcb app add dev eth0 ethtype-prio 0x8915:3
qedctl commit
expect "beside the default entry" "$(admin_apps 2)" "2: 0x00001004 0x89151008"

dcb app add dev eth0 default-prio 1
qedctl commit
expect "a new default" "$(admin_apps 2)" "2: 0x00001002 0x89151008"

qedctl mib cee ver=2 eth:4
qedctl cee-app 0x8915 8
qedctl commit
expect "by CEE" "$(admin_apps 2)" "2: 0x00000004 0x89150008"

qedctl mib stale-slots n=1 roce:8 iscsi:2 v2:2
dcb app add dev eth0 dgram-port-prio 4791:3
qedctl commit
expect "over a stale slot" "$(admin_apps 3)" "2: 0x89151008 0x12b73108 0000000000"

qedctl mib one-slot-left n=31 roce:8 fill:1
dcb app add dev eth0 stream-port-prio 3260:4
refused busy -- dcb app add dev eth0 ethtype-prio 0x8906:2
dcb app add dev eth0 ethtype-prio 0x8915:5
qedctl commit
[[ $(admin_apps 32) == "32: 0x89151020 "*" 0x00502101 0x0cbc2110" ]] || fail "a full table"
pass
