# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fabctl roce on several ports: firmware's DCBX, a bond, one like a VF, and Soft-RoCE with LLDP
# device: mlx5-model,dcb=on
# device: mlx5-model,dcb=on,trust-dscp=on,fw-dcbx=on
# device: mlx5-model,dcb=on,cc-mask=0xf7,caps=0:1a0:1:0
# drivers: stock
# stock: passes
# timeout: 400
# expect-log: ACCESS_REG.*failed

second()
{
	CARD=0000:02:00.0 "$@"
}

results()
{
	jq -r '[.ports[] | .result // .verdict] | join(" ")' out
}

mkdir -p /run
load_roce mlx5_ib 8021q veth rdma_rxe
modprobe bonding max_bonds=0
for number in 0 1 2; do
	ip link set eth$number mtu 4200 up
done

writes=$(second holds writes)
exits 1 fabctl roce apply "${USUAL[@]}" --yes --json
expect "the results" "$(results)" "applied refused refused"
says "firmware is in charge of eth1" "as on a virtual function"
expect "the writes to firmware's NIC" "$(second holds writes)" "$writes"
exits 1 fabctl roce check mlx5_1 "${USUAL[@]}"
says "change it on the switch"
lacks out "dcb pfc"
says "note [dcbx]"
run_commands

# Options do not reach a port that the host's profile ignores.
mkdir -p /etc/fabctl
printf '%s\n' '[eth2]' ignore=yes >/etc/fabctl/roce.conf
exits 0 fabctl roce apply "${USUAL[@]}" --dry-run --json
expect "the results beside a profile" "$(results)" "unchanged planned"
rm /etc/fabctl/roce.conf
ip link property add dev eth0 altname first
exits 0 fabctl roce check first

# What a VF cannot see is unknown, and no error.
printf '%s\n' dscp=26 priority=3 flow-control=keep trust=keep >tos.conf
exits 0 fabctl roce apply eth2 -c tos.conf
exits 0 fabctl roce check 0000:03:00.0 "${USUAL[@]}"
says "is unproven: 0 errors" "ToS 106 > DSCP 26 > priority ? > global pause" "note [dcqcn-off]"

exits 0 fabctl roce apply eth1 "${USUAL[@]}" --yes
exits 0 fabctl roce check eth1
says "is lossless"

# Each names the other's NIC afterwards.
swap_names()
{
	ip -batch - <<-EOF
	link set eth0 down
	link set eth1 down
	link set eth0 name third
	link set eth1 name eth0
	link set third name eth1
	link set eth0 up
	link set eth1 up
	EOF
	rdma dev set mlx5_0 name third
	rdma dev set mlx5_1 name mlx5_0
	rdma dev set third name mlx5_1
}

# apply_across STATUS CHANGE OPTION...: on the first NIC, with that change after the plan
apply_across()
{
	local status=0 apply pipe

	mkfifo pipe
	exec {pipe}<>pipe
	dd if=/dev/zero of=pipe bs=4096 count=16 2>/dev/null
	fabctl roce apply 0000:01:00.0 --yes "${@:3}" >pipe &
	apply=$!
	wait_for "its plan" grep -q pipe_write /proc/$apply/wchan
	grep -q "FLOCK .* $apply " /proc/locks
	expect "who may open its lock" "$(stat -c '%u %a' /run/fabctl-roce-apply.lock)" "0 600"
	eval "$2"
	dd if=pipe of=/dev/null bs=4096 count=16 2>/dev/null
	wait $apply || status=$?
	dd if=pipe of=out bs=65536 count=1 2>/dev/null
	exec {pipe}<&-
	rm pipe
	expect "the status after '$2'" $status "$1"
}

# state PCI
state()
{
	echo "$(CARD=$1 holds pfc)" \
	     "$(fabctl roce show "$1" --json | jq -r '.roce.ports[] | .cm.tos, .links[].mtu' | xargs)"
}

# apply follows its NIC through a rename, also to put it back, and refuses after a reload or a move.
printf '%s\n' dscp=32 priority=4 pfc=4 mtu=9000 >other.conf
untouched="$(state 0000:02:00.0)"
before=$(state 0000:01:00.0)
mlx5ctl refuse 0x5007
apply_across 1 swap_names -c other.conf
says "cannot write the flow control of eth1" "All settings were restored."
expect "the NIC that was put back" "$(state 0000:01:00.0)" "$before"
apply_across 0 swap_names -c other.conf
expect "the NIC of the plan" "$(state 0000:01:00.0)" "16 130 9000"
expect "the other NIC" "$(state 0000:02:00.0)" "$untouched"

unshare -n sleep 3600 &
pod=$!
wait_for "the pod" grep -qx sleep /proc/$pod/comm
apply_across 1 "ip link set eth0 netns $pod" "${USUAL[@]}" --pfc 3
says "nothing was changed, since eth0 was removed, or moved"
nsenter -t $pod -n ip link set eth0 netns 1
kill $pod
apply_across 1 "devlink dev reload pci/0000:01:00.0" "${USUAL[@]}" --pfc 3
says "nothing was changed, since mlx5_0 was reloaded or removed"
expect "the NIC after those" "$(holds pfc)" 16

# The second is to be listed after the first again.
devlink dev reload pci/0000:02:00.0
ip link set eth0 mtu 4200 up
ip link set eth1 mtu 4200 up
printf '%s\n' dscp=26 priority=3 pfc=3 dscp-map=default >usual.conf
rm -f /run/fabctl-link-resets.*
exits 0 fabctl roce apply eth0 eth1 -c usual.conf --yes
expect "the notes of one change of PFC" "$(wc -c /run/fabctl-link-resets.* | xargs)" \
       "2 /run/fabctl-link-resets.0000:01:00.0"

# The counters of -i are those of one NIC, though the other's are higher.
second mlx5ctl flow 3 rx discards
second ethtool -S eth1 >/dev/null
first_sample roce check 0000:01:00.0 -i 1
swap_names
last_sample 0
second mlx5ctl flow 0
swap_names

ip link add bond0 type bond mode active-backup miimon 100
for number in 0 1; do
	ip link set eth$number down
	ip link set eth$number master bond0
done
ip link set bond0 mtu 4200 up
ip link add link bond0 name bond0.5 type vlan id 5
bring_up bond0.5 192.0.2.1
exits 0 fabctl roce check bond0.5 --json
expect "the ports and links of a VLAN on a bond" \
       "$(jq -r '[.ports[] | .device, .paths[].link] | join(" ")' out)" \
       "mlx5_0 eth0 eth1 mlx5_1 eth0 eth1"
dcb pfc set dev eth1 prio-pfc 4:on
exits 1 fabctl roce check mlx5_0
says "eth1 differs from eth0 in: flow control"
run_commands
expect "the members" "$(holds pfc)" "$(second holds pfc)"
exits 0 fabctl roce check bond0
downs=$(second holds link-downs)
exits 0 fabctl roce apply bond0 --dscp 32 --priority 4 --pfc 4 --yes
expect "both members" "$(holds pfc) $(second holds pfc link-downs)" "16 16 $((downs + 1))"

devlink dev param set pci/0000:03:00.0 name enable_roce value false cmode driverinit
devlink dev reload pci/0000:03:00.0
exits 3 fabctl roce check eth2
has err "mlx5_2 is left out: it has RoCE off"
exits 0 fabctl roce check
ip link set eth2 up
wait_for "the link of eth2" grep -qx up /sys/class/net/eth2/operstate
exits 1 fabctl roce check
says "mlx5_2/1 was not checked: it has RoCE off"

exits 1 unshare -n fabctl roce check mlx5_0
says "could not be read" "its netdev is in another network namespace"
exits 1 unshare -n fabctl roce check mlx5_0 --prometheus
has out "rdma_audit_success 0"
lacks out "rdma_audit_passed{"

ip link add host type veth peer name switch
ip link set switch up
ip link set host up
rdma link add rxe0 type rxe netdev host
exits 1 fabctl roce check rxe0 --json
expect "a port of which nothing is known" "$(results)" unknown

fabctl roce show rxe0 --lldp 300 >out &
listener=$!
wait_for "the listener" grep -q 88cc /proc/net/packet
sendframe switch 01 80 c2 00 00 0e 02 00 00 00 00 09 88 cc \
	  02 07 04 02 00 00 00 00 09  04 02 07 31  06 02 00 78  0a 05 6c 65 61 66 1b \
	  fe 06 00 80 c2 0b 08 18  fe 08 00 80 c2 0c 00 83 12 b7  00 00
wait $listener
says 'leaf\x1b: PFC on 3 and 4, RoCE v2 on priority 4'
exits 0 fabctl roce show rxe0 --lldp 0.1
says "unknown: no LLDP arrived"
pass
