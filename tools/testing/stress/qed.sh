# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# DCBX events, recoveries, unbinds, QPs, requests and readers, all at once
# device: qed-model
# timeout: 600
# expect-log: MIB read err
# expect-log: [Ff]irmware
# expect-log: Recovery handling has failed
# expect-log: create user queue: failed .* got -4

# The ways to replace the device, with the interface up or down. An unbind follows each.
WAYS=(up:{true,recovery_with_users,unbind_with_users,fail_recovery}
      down:{true,recovery,unbind_in_recovery,fail_recovery})

MIBS=("roce:8 v2:8" "ver=2 roce:4 v2:0x20 eth:2" "roce:8 other:0" "n=33 fill:1" "torn"
      "remote roce:8" "remote fill:1" "remote n=200")

# repeat NAME COMMAND...: in the background until the end, counting its successes
repeat()
{
	: >"/tmp/count/$1"
	until [[ -e /tmp/stop ]]; do
		if "${@:2}" &>/dev/null; then
			echo >>"/tmp/count/$1"
		else
			sleep 0.3
		fi
	done &
	# Without a pause, a recovery competes with all these jobs and takes minutes on this
	# kernel.
	renice -n 8 $!
	jobs+=($!)
}

dcbx_event()
{
	# shellcheck disable=SC2086
	qedctl mib stress quiet ${MIBS[RANDOM % ${#MIBS[@]}]}
}

read_devlink()
{
	devlink dev info "$QED" && devlink dev param show &&
		devlink health diagnose "$QED" reporter edpm
}

use_reporter()
{
	devlink health dump show "$QED" reporter edpm &&
		devlink health dump clear "$QED" reporter edpm && edpm_recover
}

read_netdev()
{
	ethtool -S eth0 && ethtool --show-priv-flags eth0 && dcb app show dev eth0
}

# This is an event for qedr.
set_address()
{
	ip link set eth0 address 2:0:0:0:0:$((RANDOM % 9))
}

set_dcb()
{
	dcb pfc set dev eth0 prio-pfc $((RANDOM % 8)):on && qedctl commit
}

# qedr releases a device only after its users have released it.
use_qp()
{
	hold_qp
	sleep 1
	release_qp
	[[ ${qpn-} ]]
}

recovery()
{
	start_recovery
	wait_for "the end of the recovery" recovery_ended
	[[ $(dmesg) == *'Recovery handling is done'* ]] || fail "a recovery failed"
}

# One user leaves when it hears that the port is down, and one stays while requests pile up.
recovery_with_users()
{
	local told stubborn

	EVENTS=/tmp/events hold_qp qedr0 2>/dev/null
	told=${qp_holder:?}
	hold_qp qedr0
	stubborn=$qp_holder

	start_recovery
	wait_for "the user's event" grep -qs 'port error' /tmp/events
	qp_holder=$told release_qp
	wait_for "uverbs0 to go" test ! -e /sys/class/infiniband_verbs/uverbs0
	send "ip link set eth0 down" "ip link set eth0 mtu $((1500 + ++held))" \
	     "ethtool -C eth0 stats-block-usecs $((100000 + held))" "$@"
	qp_holder=$stubborn finish_recovery users
	collect
	rm /tmp/events
}

unbind_with_users()
{
	recovery_with_users "echo ${QED#pci/} >/sys/bus/pci/drivers/qede/unbind"
}

unbind_in_recovery()
{
	start_recovery
	wait_for "a recovery" recovery_began
}

load qede qedr ib_uverbs
mkdir /tmp/count
held=0
for job in dcbx_event read_devlink use_reporter read_netdev set_address set_dcb use_qp; do
	repeat "$job" "$job"
done

for way in "${WAYS[@]}"; do
	ip link set eth0 "${way%:*}"
	sleep 4
	"${way#*:}"
	[[ $way == *:unbind_in_recovery ]] || sleep 2
	[[ $way == *:unbind_with_users ]] || qede unbind
	qede bind
done

# Each job must have worked at least once, or it tested nothing.
for job in /tmp/count/*; do
	wait_for "a success of ${job##*/}" test -s "$job"
done
touch /tmp/stop
wait "${jobs[@]}" || true

echo "$SECONDS s: ${#WAYS[@]} unbinds, and $held recoveries that users held"
for job in /tmp/count/*; do
	echo "${job##*/}: $(wc -l <"$job")"
done
announce roce:8 v2:8 | grep 'edpm=0x011 .* dpm=1'
pass
