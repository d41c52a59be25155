# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A seeded sequence of ordinary administration never leaves the node drained, and a fault does.
# fabctl/doctor/unit/admin runs many more, on a simulated host.
# device: mlx5-model,dcb=on,eswitch=on
# device: mlx5-model,ib=on
# drivers: stock
# stock: passes
# kernel: 6.1
# timeout: 600
# expect-log: set_port_caps_atomic

export CARD=0000:01:00.0
FUNCTION=/sys/bus/pci/devices/$CARD
RANDOM=${SEED:-1}
serial=0

netdev()
{
	ls "$FUNCTION/net"
}

device()
{
	ls "$FUNCTION/infiniband"
}

# health STATUS-PATTERN. Status 1 is the one that leaves a node drained.
health()
{
	local status=0

	LD_PRELOAD=/lib/stepping.so SLOW_CLOCK=50 fabctl health --ports 2 --rate 100 \
		--detailed-status >out || status=$?
	# shellcheck disable=SC2053
	[[ $status == $1 ]] || fail "after $step, health gave $status: $(<out)"
}

# The model counts no flap by itself. A NIC may count one for each of these.
bounce()
{
	mlx5ctl flaps 1
}

# As udev and the network's configuration do for a new device
set_up()
{
	bring_up "$(netdev)" 192.0.2.1
	exits 0 fabctl roce apply --yes
	bounce
}

do_reload()
{
	devlink dev reload "pci/$CARD"
	health 3
	set_up
}

do_boot()
{
	sed -i 's/"boot":"/&0/' /run/fabctl/health.json
	do_reload
}

do_tuning()
{
	ethtool -G "$(netdev)" rx $((++serial % 2 ? 512 : 256)) tx $((serial % 3 ? 512 : 256))
}

do_mtu()
{
	ip link set "$(netdev)" mtu $((4200 + ++serial))
}

do_rename()
{
	ip link set "$(netdev)" down
	bounce
	health 4
	ip link set "$(netdev)" name "rail$((++serial))" up
	rdma dev set "$(device)" name "roce$serial"
	wait_for "the link" grep -q ACTIVE "$FUNCTION/infiniband/roce$serial/ports/1/state"
}

# The settings end as they began, so only fabctl's notes show the change.
do_apply()
{
	exits 0 fabctl roce apply "${USUAL[@]}" --pfc 3,5 --yes
	bounce
	exits 0 fabctl roce apply "${USUAL[@]}" --pfc 3 --yes
	bounce
}

do_functions()
{
	echo 0 >"$FUNCTION/sriov_drivers_autoprobe"
	echo 2 >"$FUNCTION/sriov_numvfs"
	health 0
	echo 0 >"$FUNCTION/sriov_numvfs"
}

do_pod()
{
	local name

	name=$(netdev)
	ip link set "$name" netns pod
	health 3
	ip -n pod link set "$name" up
	health '[03]'
	ip -n pod link set "$name" netns 1
	bring_up "$name" 192.0.2.1
}

# A change can excuse a flap for two runs.
do_fault()
{
	health 0
	bounce
	health 1
}

load_roce mlx5_ib ib_umad
mkdir -p /etc/fabctl /var/run
printf 'dscp = 26\npriority = 3\n' >/etc/fabctl/roce.conf
ip netns add pod
step="the boot"
health 3
set_up
health 0

steps=(boot reload tuning tuning mtu rename apply functions pod fault fault)
while ((${#steps[@]})); do
	index=$((RANDOM % ${#steps[@]}))
	step=${steps[index]}
	steps=("${steps[@]:0:index}" "${steps[@]:index + 1}")
	echo "$step"
	"do_$step"
	health 0
done
ip netns delete pod
pass
