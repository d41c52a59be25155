# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Make the guest as new for the next script, or fail, so that that gets a new guest.
# Whatever the kernel says meanwhile counts against the last script.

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

end_processes()
{
	local end=$((SECONDS + 5))

	[[ ! -e /sys/module/intercept ]] || echo >/sys/module/intercept/parameters/hold
	kill -KILL -1 2>/dev/null || true
	while others_run; do
		((SECONDS < end))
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

# A folder in configfs holds its module.
unmount_all()
{
	local folder

	for folder in /sys/kernel/config/rdma_cm/*; do
		rmdir "$folder"
	done
	for folder in /sys/kernel/{config,debug}; do
		[[ $(</proc/mounts) != *" $folder "* ]] || umount "$folder"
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
	local card

	for card in /sys/bus/pci/devices/0000:0[1-9]:00.0; do
		case $(<"$card/vendor") in
		0x1077)	CARD=${card##*/} qedctl power-cycle ;;
		0x15b3)	CARD=${card##*/} mlx5ctl power-cycle ;;
		esac
		[[ ! -e $card/sriov_drivers_autoprobe ]] || echo 1 >"$card/sriov_drivers_autoprobe"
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
