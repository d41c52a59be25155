# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# After a recovery that failed there is no device, and no request crashes on that.
# device: qed-model
# stock: fails with NULL pointer dereference
# expect-log: [Ff]irmware
# expect-log: Recovery handling has failed
# expect-log: UDP tunnel port sync failed
# expect-log: reboot: 

readonly TRACE=/sys/kernel/tracing

load qede bonding vxlan
ip link set eth0 master bond0
ip link set eth0 up
qedctl mib class-3 roce:8 v2:8
dcb app add dev eth0 ethtype-prio 0x88cc:1
fail_recovery

for object in pfc ets app dcbx; do
	refused "not supported" -- dcb "$object" show dev eth0
done
refused "not supported" -- dcb app add dev eth0 ethtype-prio 0x8915:3
refused "not supported" -- qedctl commit
for option in -S -i -d -a -c -t --show-priv-flags; do
	refused "No such device" -- ethtool "$option" eth0
done
# Whether these get as far as the driver depends on the kernel.
ethtool -k eth0 >/dev/null || true
ethtool -K eth0 rx-gro-hw off ntuple on rx-udp_tunnel-port-offload off || true
for setting in up "mtu 2000" "address 2:0:0:0:0:1" "vf 0 mac 2:0:0:0:0:1" "vf 0 vlan 5" \
	       "vf 0 min_tx_rate 1 max_tx_rate 5" "vf 0 spoofchk on" "vf 0 state enable" \
	       "vf 0 trust on"; do
	# shellcheck disable=SC2086
	refused "No such device" -- ip link set eth0 $setting
done
ip link set eth0 down
ip link set eth0 promisc on name renamed
ip link add vxlan0 up type vxlan id 1 dstport 4789
ip -s -d link show renamed
grep -rs . /sys/class/net/renamed/ >/dev/null || true
load qedr
devices=$(rdma dev show)
expect "RDMA devices" "$devices" ""

expect "the device's versions" "$(devlink -j dev info | jq -c '.info[] | keys')" '["driver"]'
parameters=$(devlink dev param show)
expect "the parameters" "$parameters" ""
refused "not supported" -- devlink dev param set "$QED" name iwarp_cmt value true cmode runtime
refused "recovery failed" -- devlink health diagnose "$QED" reporter edpm
refused "recovery failed" -- devlink health dump show "$QED" reporter edpm
refused "recovery failed" -- devlink health dump show "$QED" reporter fw_fatal

# dcbnl keeps its own copy of an APP entry, by the interface's index.
mount -t tracefs none $TRACE
echo 1 >$TRACE/events/kmem/kfree/enable
qede unbind
echo 0 >$TRACE/events/kmem/kfree/enable
grep -q 'call_site=dcbnl_' $TRACE/trace || fail "the APP entry was not freed"
qede bind
ip link set eth0 up
announce roce:8 v2:8 | grep edpm=0x011
fail_recovery
qede unbind

# The guest ends in a real reboot, so give the verdict first. A crash still fails the test.
qede bind
ip link set eth0 up
fail_recovery
echo PASS >/dev/ttyS2
reboot -f
