# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# The qed NIC in the guest, when it is the script's first device

QED=pci/0000:01:00.0
NIG_REG_TX_EDPM_CTRL=0x501f0c
DORQ_REG_PF_DPM_ENABLE=0x100510
ADMIN_APP_FLAGS=0xe223b4

expect_reporter()
{
	[[ $(devlink health show) == *'reporter edpm'* ]] || fail "there is no edpm reporter"
}

# edpm KEY...: their values in the reporter's diagnosis
edpm()
{
	devlink -j health diagnose "$QED" reporter edpm |
		jq -r --args '[.[$ARGS.positional[]] | tostring] | join(" ")' "$@"
}

edpm_ctrl()
{
	edpm edpm_ctrl
}

# edpm_is healthy|error
edpm_is()
{
	[[ $(devlink health show "$QED" reporter edpm) == *"state $1 "* ]]
}

# await_edpm healthy|error: a report comes a moment after its event
await_edpm()
{
	wait_for "the reporter to show '$1'" edpm_is "$1"
}

edpm_recover()
{
	devlink health recover "$QED" reporter edpm
}

# edpm_dump KEY...: their values in the reporter's dump, which is then cleared
edpm_dump()
{
	devlink -j health dump show "$QED" reporter edpm |
		jq -r --args '[.[$ARGS.positional[]] | tostring] | join(" ")' "$@"
	devlink health dump clear "$QED" reporter edpm
}

# The last private flag, with its value
edpm_flag()
{
	ethtool --show-priv-flags eth0 | tail -n 1 | tr -s ' '
}

# "UPDATES ERRORS DISABLES"
dcbx_counters()
{
	ethtool -S eth0 |
		awk '/ (dcbx_mib_updates|dcbx_mib_errors|edpm_dcbx_disables):/ { print $2 }' | xargs
}

# announce SETTING|APP...: announces a MIB, and prints what the driver then did to the device.
announce()
{
	qedctl mib label "$@" | cut -d' ' -f2-
}

# admin_apps COUNT: "COUNT: WORD..." of the table that the driver sent to the firmware
admin_apps()
{
	local i

	printf '%d:' $(($(qedctl rd "$ADMIN_APP_FLAGS") >> 16))
	for ((i = 1; i <= $1; i++)); do
		printf ' %#010x' "$(qedctl rd $((ADMIN_APP_FLAGS + 4 * i)))"
	done
}

# qede bind|unbind
qede()
{
	echo "${QED#pci/}" >"/sys/bus/pci/drivers/qede/$1"
}

# Have the firmware ask for a recovery, and return at once.
start_recovery()
{
	dmesg -c >/dev/null
	qedctl event 6
}

recovery_began()
{
	[[ $(dmesg) == *'Starting a recovery'* ]]
}

recovery_ended()
{
	[[ $(dmesg) == *'Recovery handling '* ]]
}

whole_recovery()
{
	start_recovery
	wait_for "the end of the recovery" recovery_ended
}

# without_firmware COMMAND...: a recovery fails meanwhile, since the file is missing
without_firmware()
{
	mv /lib/firmware/qed /lib/firmware/gone
	"$@"
	mv /lib/firmware/gone /lib/firmware/qed
}

fail_recovery()
{
	without_firmware whole_recovery
	[[ $(dmesg) == *'Recovery handling has failed'* ]] || fail "the recovery did not fail"
}

# The places where a recovery waits or has dropped a lock, by the function that it
# calls there. "users" is its wait for those of the RDMA device.
RECOVERY_STOPS=(qed:qed_recovery_prolog users qed:qed_slowpath_stop qed:qed_probe
		qed:qed_slowpath_start qede:qede_set_per_coalesce)

# hold_recovery STOP: starts a recovery, and returns when it has reached STOP
hold_recovery()
{
	if [[ $1 == users ]]; then
		hold_qp qedr0
		start_recovery
		wait_for "uverbs0 to go" test ! -e /sys/class/infiniband_verbs/uverbs0
	else
		intercept hold "$1"
		start_recovery
		wait_for "the held call" intercepted
	fi
}

# finish_recovery STOP
finish_recovery()
{
	if [[ $1 == users ]]; then release_qp; else stop_intercepting; fi
	wait_for "the end of the recovery" recovery_ended
	[[ $(dmesg) == *'Recovery handling is done'* ]] || fail "the recovery failed after $1"
}

# A recovery takes the RDMA device away until qedr is loaded again.
reload_qedr()
{
	[[ ! -e /sys/module/qedr ]] || rmmod qedr
	modprobe qedr
}
