# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Reset the guest for the next script. If this fails, the next script gets a new guest.
# Kernel messages during the reset count against the previous script.

set -eu
shopt -s nullglob dotglob

# The taints of a bad page, an oops, a warning and a soft lockup
readonly DAMAGE=$((1 << 5 | 1 << 7 | 1 << 9 | 1 << 14))
readonly TRACE=/sys/kernel/tracing

kernel_is_sound()
{
	((!($(</proc/sys/kernel/tainted) & DAMAGE)))
}

# Kernel threads have no program.
others_run()
{
	local process

	for process in /proc/[0-9]*; do
		[[ ! -e $process/exe || $process == /proc/@(1|$$) ]] || return 0
	done
	return 1
}

# This counts rounds and not seconds, since the clock runs on while a busy host stalls the guest.
end_processes()
{
	local rounds=0

	[[ ! -e /sys/module/intercept ]] || echo >/sys/module/intercept/parameters/hold
	kill -KILL -1 2>/dev/null || true
	while others_run; do
		((++rounds < 50))
		sleep 0.1
	done
}

remove_probes()
{
	[[ -e $TRACE/kprobe_events ]] || return 0
	echo 0 >$TRACE/events/enable
	: >$TRACE/kprobe_events
	: >$TRACE/trace
	umount $TRACE
}

# A directory in configfs holds its module.
unmount_all()
{
	local dir

	for dir in /sys/kernel/config/rdma_cm/*; do
		rmdir "$dir"
	done
	for dir in /sys/kernel/{config,debug}; do
		[[ $(</proc/mounts) != *" $dir "* ]] || umount "$dir"
	done
}

# intercept has no exit.
unload_modules()
{
	local unused

	while unused=$(awk '$3 == 0 && $1 != "intercept" { print $1 }' /proc/modules); [[ $unused ]]; do
		# shellcheck disable=SC2086
		rmmod $unused
	done
	[[ $(</proc/modules) != *$'\n'* ]]
}

power_cycle()
{
	local nic

	for nic in /sys/bus/pci/devices/0000:0[1-9]:00.0; do
		case $(<"$nic/vendor") in
		0x1077)	CARD=${nic##*/} qedctl power-cycle ;;
		0x15b3)	CARD=${nic##*/} mlx5ctl power-cycle ;;
		esac
		[[ ! -e $nic/sriov_drivers_autoprobe ]] || echo 1 >"$nic/sriov_drivers_autoprobe"
	done
}

kernel_is_sound
end_processes
remove_probes
unmount_all
unload_modules
power_cycle
kernel_is_sound
[[ -e /lib/firmware/qed ]]
rm -rf /tmp/* /etc/fabctl /run/fabctl
dmesg -c >/dev/null
