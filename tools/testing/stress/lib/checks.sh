# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What "pass" means in a stress run, besides a quiet kernel

KMEMLEAK=/sys/kernel/debug/kmemleak

# kmemleak reports an object that is 5 s old and that two scans find the same.
check_leaks()
{
	local leaks

	sleep 5
	echo scan >"$KMEMLEAK"
	echo scan >"$KMEMLEAK"
	leaks=$(head -n 60 "$KMEMLEAK")
	[[ -z $leaks ]] || fail "kmemleak found leaks" "$leaks"
}

# The first check comes while the modules can still name their functions.
pass()
{
	local device

	checks_hold
	for device in /sys/bus/pci/drivers/{mlx5_core,qede}/0000:*; do
		[[ ! -e $device ]] || echo "${device##*/}" >"${device%/*}/unbind"
	done
	check_leaks
	use_drivers ours
	check_leaks

	grep -qE 'debug_locks: +1' /proc/lockdep_stats || fail "lockdep has turned itself off"
	touch /tmp/passed
	exit 0
}

mount -t debugfs debugfs /sys/kernel/debug
