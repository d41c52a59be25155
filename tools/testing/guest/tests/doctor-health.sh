# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fabctl health from one run to the next, and a fleet of this host's real snapshots
# device: mlx5-model,dcb=on,cmd-timeout-ms=600000
# device: mlx5-model,ib=on
# drivers: stock
# stock: passes
# timeout: 400
# expect-log: set_port_caps_atomic
# expect-log: rxe_[ab]: qp#[0-9]+ .* non-flush error status

export CARD=0000:01:00.0
FIRST="not checked: faults since the last run (this is the first)"

# health STATUS LINE [OPTION...]. It gives up after four seconds, so a guest that stands
# still meanwhile would see "unknown". The clock that it is given runs at a fifth of the speed.
health()
{
	exits "$1" env LD_PRELOAD=/lib/stepping.so SLOW_CLOCK=5 fabctl health "${@:3}"
	expect "the line" "$(<out)" "$2"
}

load_roce mlx5_ib ib_umad
health 0 "ok: 1 port up at 100 Gb/s; $FIRST"
health 0 "ok: 1 port up at 100 Gb/s"
bring_up eth0 192.0.2.1
FRESH="mlx5_0/1: 'roce check' fails on trust, global-pause and default-tos"
health 0 "ok: 2 ports up at 100 Gb/s; warning: $FRESH"
health 1 "fault: $FRESH" "${USUAL[@]}"
ip route add default via 192.0.2.254
health 0 "ok: 1 port up at 100 Gb/s"
ip route delete default

# The model counts no flap by itself, where a NIC may.
exits 0 fabctl roce apply "${USUAL[@]}" --yes
mlx5ctl flaps 1
health 0 "ok: 2 ports up at 100 Gb/s; warning: mlx5_0/1: the link went down once while it was reconfigured"
exits 0 fabctl snapshot -i 0.01 -o good.json
rm -r /run/fabctl
health 0 "ok: 2 ports up at 100 Gb/s; $FIRST"
health 0 "ok: 2 ports up at 100 Gb/s" --ports 2 --rate 100

ethtool -G eth0 rx 512
health 0 "ok: 2 ports up at 100 Gb/s; warning: mlx5_0/1: the carrier dropped once, but not the link"

# A flap counts once, and not across a boot.
mlx5ctl flaps 1
cp /run/fabctl/health.json before-the-flap
health 1 "fault: mlx5_0/1: the link went down once" --detailed-status
health 0 "ok: 2 ports up at 100 Gb/s"
sed 's/"boot":"/&0/' before-the-flap >/run/fabctl/health.json
health 0 "ok: 2 ports up at 100 Gb/s; not checked: faults since the last run (this is the first since the boot)"

echo "<6>job[7]: segfault at 0 in mlx5_core $CARD: Fatal error 1 detected[1000+1000]" >/dev/kmsg
health 0 "ok: 2 ports up at 100 Gb/s"
echo "<6>mlx5_core $CARD: Detected insufficient power on the PCIe slot (27W)." >/dev/kmsg
health 0 "ok: 2 ports up at 100 Gb/s; warning: mlx5_0/1: its PCIe slot gives too little power"
echo "<6>mlx5_core $CARD: device's health compromised - reached miss count" >/dev/kmsg
health 1 "fault: mlx5_0/1: the firmware stopped its heartbeat"

mlx5ctl fault hang
health 1 "fault: mlx5_0/1: the NIC does not answer"
mlx5ctl fault none

mkdir fleet
for host in 1 2 3; do
	sed "s/\"name\":\"[^\"]*\"/\"name\":\"gpu-$host\"/" good.json >fleet/$host.json
done
dcb pfc set dev eth0 prio-pfc 3:off 4:on
exits 0 fabctl snapshot -i 0.01 -o fleet/4.json
exits 1 fabctl diff fleet
has out "mlx5_0: PFC on 4, where most have 3" "3 hosts agree; 1 differs."

devlink dev param set "pci/$CARD" name enable_roce value false cmode driverinit
devlink dev reload "pci/$CARD"
ip link set eth0 up
wait_for "the link" grep -q ACTIVE /sys/class/infiniband/mlx5_0/ports/1/state
health 1 "fault: mlx5_0/1: RoCE is off; 1 of 2 ports are good" --ports 2
devlink dev param set "pci/$CARD" name enable_roce value true cmode driverinit

# Neither a peer's death nor a program's mistake drains, but a port that goes does.
rmmod mlx5_ib
rm -r /run/fabctl
wire_rxe
health 0 "ok: 2 ports up at 10 Gb/s; $FIRST"
connect -x -c 6
completes "transport retry counter exceeded"
disconnect
connect -o write -k -t 21
completes "remote access error"
health 0 "ok: 2 ports up at 10 Gb/s"
disconnect
rdma link delete rxe_b
health 1 "fault: rxe_b/1: gone"
health 1 "fault: rxe_b/1: gone"
add_rxe rxe_b vb
health 0 "ok: 2 ports up at 10 Gb/s"
unwire_rxe
pass
