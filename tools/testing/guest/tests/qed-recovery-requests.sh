# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Wherever a recovery stands, a request of ip, ethtool or dcb ends as it does with no
# recovery. The stock driver makes them all wait, so this holds ours to its outcome.
# device: qed-model
# stock: passes
# timeout: 600

# settings 0|1: two sets, which differ in every value
settings()
{
	local switch=(off on)

	send "ip link set eth0 mtu $((2000 + $1))" \
	     "ip link set eth0 address 2:0:0:0:0:$1" \
	     "ip link set eth0 promisc ${switch[$1]}" \
	     "ip address replace 192.0.2.1/24 dev eth0 metric $((1 + $1))" \
	     "ip link set eth0 vf 0 trust on" \
	     "ethtool -G eth0 rx $((256 + $1))" \
	     "ethtool -C eth0 stats-block-usecs $((500000 + $1))" \
	     "ethtool -K eth0 rx-gro-hw ${switch[$1]}" \
	     "ethtool -s eth0 msglvl $1" \
	     "ethtool -S eth0" \
	     "qedctl flags $(($1 * 4))" \
	     "dcb pfc set dev eth0 prio-pfc all:off $((3 + $1)):on" \
	     "dcb app show dev eth0"
}

outcome_of_settings()
{
	qedctl commit
	echo "$refusals"
	ip -br link show eth0
	ip -4 -br address show eth0
	cat /sys/class/net/eth0/mtu
	ethtool -g eth0
	ethtool -c eth0 | grep stats-block
	ethtool -k eth0 | grep gro-hw
	ethtool eth0 | grep 'message level'
	ethtool --show-priv-flags eth0 | grep Recover
	dcb pfc show dev eth0 prio-pfc
}

# meet_recovery STOP COMMAND...
meet_recovery()
{
	[[ $1 != users ]] || reload_qedr
	hold_recovery "$1"
	"${@:2}"
	finish_recovery "$1"
	collect
}

# The kernel hears of a carrier up to a second late.
link_is()
{
	[[ $(</sys/class/net/eth0/operstate) == "$1" ]]
}

load qede qedr ib_uverbs
qedctl mib class-3 roce:8 v2:8
ip link set eth0 up
for set in 0 1; do
	settings $set
	collect
	wait_for "the link" link_is up
	wanted[set]=$(outcome_of_settings)
	expect "the refusals with no recovery" "$(cut -d: -f1 <<<"$refusals")" \
	       "ip link set eth0 vf 0 trust on"
done

for stop in "${RECOVERY_STOPS[@]}"; do
	set=$((1 - set))
	meet_recovery "$stop" settings $set
	wait_for "the link" link_is up
	check "the settings at $stop" "$(outcome_of_settings)" "${wanted[set]}"

	for state in down up; do
		# A recovery does not load an interface that is down.
		if [[ $state == up && $stop == qede:* ]]; then
			ip link set eth0 up
			break
		fi
		meet_recovery "$stop" send "ip link set eth0 $state"
		expect "$state at $stop" "$refusals" ""
		wait_for "the link" link_is $state
	done
done
pass
