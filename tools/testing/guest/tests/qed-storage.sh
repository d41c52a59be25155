# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An FCoE function writes the register too, and hears of a MIB whose APP table is refused.
# It has no edpm reporter, and keeps its devlink instance through a recovery.
# device: qed-model,notify=off
# stock: fails with FAIL: a refused first table
# expect-log: qedf_|MIB read err

FUNC_CONFIG=0xe21028
PROTOCOL_FCOE=0x20

# told MIB...: announce it, and print what the register and qedf then got
told()
{
	dmesg -c >/dev/null
	echo "$(announce "$@" | cut -d' ' -f1,2) $(dmesg | matches -o 'DCBx event .*')"
}

firmware_version()
{
	devlink dev info "$QED" | sed -n 's/.*fw.app //p'
}

qedf_recovered()
{
	[[ $(dmesg) == *'Recovery work complete'* ]]
}

qedctl wr "$FUNC_CONFIG" $(($(qedctl rd "$FUNC_CONFIG") | PROTOCOL_FCOE))
# No switch answers, and a recovery waits for the search for one.
modprobe qedf fipvlan_retries=1
load qedf
echo 1077 8070 >/sys/bus/pci/drivers/qedf/new_id

# qedf logs in after this event. For a priority above 7 it takes its default.
event="DCBx event valid=1 enabled=1 fcoe prio"
expect "a refused first table" "$(told n=40 fcoe:2 fill:1)" "edpm=0x000 writes=0 $event=255."
expect "a valid table" "$(told roce:8 v2:8 fcoe:0x10)" "edpm=0x011 writes=1 $event=4."
expect "a refused table" "$(told n=40 fcoe:2 fill:1)" "edpm=0x011 writes=1 $event=4."
expect "the reporters" "$(devlink -j health show | jq -r '.health[][].reporter')" fw_fatal

# Firmware counts the load before the driver has started the device and knows its versions.
intercept hold qed:qed_reset_vport_stats
start_recovery
wait_for "the held call" intercepted
expect "the loads and the version in the recovery" "$(qedctl loads) $(firmware_version)" "2 "
stop_intercepting
wait_for "the end of the recovery" qedf_recovered
expect "the firmware version" "$(firmware_version)" 8.59.1.0
pass
