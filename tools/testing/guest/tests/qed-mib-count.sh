# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Of a MIB that claims more than 32 APP entries, only those are refused and counted.
# device: qed-model
# stock: fails with FAIL: 33 entries

load qede
applied="edpm=0x011 writes=1 pf_updates=1 dpm=1"
expect "32 entries" "$(announce roce:8 v2:8 fill:1)" "$applied"

# The sequence number follows the table, and here it reads as RoCE on priority 6.
expect "33 entries" "$(SEQ=0x89151040 announce n=33 roce:4 v2:4 fill:1)" "$applied"
expect "255 entries, with new PFC and ETS" \
       "$(announce n=255 pfc=0x28 tc=0x01254367 roce:4 v2:4 fill:1)" "${applied/0x011/0x041}"
expect "the counters" "$(dcbx_counters)" "4 2 0"
expect "the diagnosis" "$(edpm roce_priority roce_tc pfc_bitmap last_mib_error)" \
       "3 5 40 operational_too_many_apps"
await_edpm error

# The host can see all that, and override it. Its settings start from the valid entries.
dcb pfc show dev eth0 prio-pfc | grep '3:on 4:off 5:on'
dcb ets show dev eth0 prio-tc | grep 3:5
dcb pfc set dev eth0 prio-pfc 4:on
qedctl commit
expect "the entries of a commit" "$(admin_apps 2)" "32: 0x89151008 0x12b73108"
dcb pfc show dev eth0 prio-pfc | grep '3:on 4:on 5:on'
await_edpm healthy

qedctl mib valid roce:8 v2:8
qedctl mib peer remote fill:1
dcb app show dev eth0
expect "32 of the peer" "$(dcbx_counters)" "6 2 0"

expect "33 of the peer" "$(announce remote n=33 fill:1)" "edpm=0x011 writes=0 pf_updates=0 dpm=1"
dcb app show dev eth0
dcb pfc show dev eth0 prio-pfc | grep 3:on
expect "requests do not count" "$(dcbx_counters)" "6 3 0"
expect "the peer's error" "$(edpm last_mib_error)" remote_too_many_apps
await_edpm error

qedctl mib peer remote roce:8
await_edpm healthy
pass
