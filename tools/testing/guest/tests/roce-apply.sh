# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fabctl roce apply writes what differs and no more, asks first, and undoes what fails.
# device: mlx5-model,dcb=on
# drivers: stock
# stock: passes
# timeout: 400
# expect-log: ACCESS_REG.*failed|mlx5_set_port_pause failed|size.0.=20480 is not enough

PFCC=0x5007 QETCR=0x4005 PBMC=0x500c
USUAL_MAP=0000000011111111222222223333333344444444555555556666666677777777

apply()
{
	exits "$1" fabctl roce apply "${@:2}" </dev/null
}

tos()
{
	fabctl roce show | sed -n 's/^  default ToS *//p'
}

settings()
{
	echo "$(holds trust pfc pause watchdog cnp tc share rate buffer cells) $(tos)"
}

# writes_nothing STATUS OPTION...
writes_nothing()
{
	local before

	before="$(holds writes link-downs) $(tos)"
	apply "$@"
	expect "the writes so far" "$(holds writes link-downs) $(tos)" "$before"
}

# answer STATUS TEXT: as typed at the terminal
answer()
{
	exits "$1" onpty "$2" fabctl roce apply "${USUAL[@]}"
	says "(takes the link down)" "Go on? [y/N]"
}

# is_no_lldpad COMMAND...: which starts a shell of that name
is_no_lldpad()
{
	local pid

	# shellcheck disable=SC2016
	read -r pid < <("$@" -c 'echo $$; read -ru "$0"' "${silence:?}" || true)
	expect "its name" "$(<"/proc/$pid/comm")" lldpad
	apply 0 "${USUAL[@]}" --dry-run
	kill "$pid"
}

to_a_pod_and_back()
{
	local pod

	unshare -n sleep 3600 &
	pod=$!
	wait_for "the pod" grep -qx sleep /proc/$pod/comm
	ip link set eth0 netns $pod
	nsenter -t $pod -n ip link set eth0 netns 1
	kill $pod
	bring_up eth0 192.0.2.1
	ip link set eth0 mtu 9000
}

exits 3 fabctl roce check
has err "there is no RoCE port"
load mlx5_ib
apply 1 "${USUAL[@]}" --yes
says "nothing was changed" "rdma_cm is not loaded"
load_roce 8021q
bring_up eth0 192.0.2.1
fresh=$(settings)
downs=$(holds link-downs)
fabctl roce show --conf >fresh.conf

writes_nothing 0 "${USUAL[@]}" --dry-run
says "eth0 flow control: global pause -> PFC on 3 (takes the link down)"
writes_nothing 2 "${USUAL[@]}"
has err "give --yes"
mkdir -p /etc/fabctl
printf '%s\n' dscp=26 priority=3 apply=no >/etc/fabctl/roce.conf
writes_nothing 0 --yes 0000:01:00.0
writes_nothing 0 "${USUAL[@]}" --yes
says "the profile says 'apply = no'"
rm /etc/fabctl/roce.conf
answer 2 n
exits 1 as_nobody fabctl roce apply "${USUAL[@]}" --yes
says "needs root"
(echo -n lldpad >/proc/self/comm && read -ru "${silence:?}") &
lldpad=$!
wait_for lldpad grep -q lldpad /proc/$lldpad/comm
writes_nothing 1 "${USUAL[@]}" --yes
says "lldpad is in charge"
as_nobody fabctl roce show >out
says "DCBX owner lldpad"
kill $lldpad
wait $lldpad || true

# These have its name, and no say in this host's DCB. The last is like a link to sudo.
mkdir plain setuid
cp /bin/bash plain/lldpad
cp /bin/bash setuid/lldpad
chmod 755 . plain setuid plain/lldpad
chmod 4755 setuid/lldpad
is_no_lldpad as_nobody "$PWD/plain/lldpad"
is_no_lldpad as_nobody unshare -r "$PWD/plain/lldpad"
is_no_lldpad unshare -n "$PWD/plain/lldpad"
is_no_lldpad "$PWD/setuid/lldpad"
expect "the NIC" "$(settings) $(holds link-downs)" "$fresh $downs"

# dcbnl acknowledges the first failure, and the NIC the second.
printf '%s\n' dscp=26 priority=3 'tc-rate = 0 0 0 0 0 0 0 1000' >rate.conf
mlx5ctl refuse $QETCR
apply 1 -c rate.conf --yes
says "cannot write the rate limits of eth0: Input/output error"
mlx5ctl ignore $QETCR
apply 1 -c rate.conf --yes
says 'eth0 shows its rate limits as "none"' "All settings were restored."
mlx5ctl refuse $PFCC
apply 1 "${USUAL[@]}" --yes
says "cannot write the flow control of eth0" "DSCPs that had no entry"
expect "after those failures" "$(settings) $(holds link-downs)" "$fresh $downs"

downs=$(holds link-downs)
answer 0 y
expect "the registers" "$(holds trust pfc pause buffer dscp link-downs) $(tos)" \
       "dscp 8 00 00010000 $USUAL_MAP $((downs + 1)) 106"
[[ ! -e $CM/mlx5_0 ]] || fail "a directory was left in configfs"
writes_nothing 0 "${USUAL[@]}"
says "nothing to change"
exits 0 fabctl roce check "${USUAL[@]}"

dcb pfc set dev eth0 prio-pfc 4:on
writes_nothing 0 "${USUAL[@]}"
apply 0 "${USUAL[@]}" --lossy --yes
expect "lossy, beside storage" "$(holds pfc pause)" "16 00"
exits 0 fabctl roce check --lossy
says "is lossy, as intended"
apply 0 --dscp 48 --priority 6 --pfc 6 --yes
expect "RoCE where the CNPs were" "$(holds pfc cnp) $(tos)" "64 56,7 194"

ip link add link eth0 name eth0.5 type vlan id 5
before=$(settings)
printf '%s\n' dscp=48 priority=6 pfc=6,7 mtu=1500 'buffer-size=65536 131072 0 0 0 0 0 0' >buffer.conf
mlx5ctl refuse $PBMC
apply 1 -c buffer.conf --yes
says "cannot write the buffers of eth0"
expect "after a failure at the last step" "$(settings) $(</sys/class/net/eth0.5/mtu)" "$before 4200"
ip link delete eth0.5

# What --conf prints brings all back, whatever was applied in between.
cat >odd.conf <<-EOF
	dscp = 40
	priority = 2
	pfc = 2 4
	prio-tc = 0 0 1 0 2 0 3 0
	tc-share = 20 50 30 strict strict strict strict strict
	tc-rate = 5000 0 0 0 0 0 0 0
	prio-buffer = 0 0 2 0 3 0 0 0
	buffer-size = 65536 0 98304 98176 0 0 0 0
	cable = 30
	watchdog = 500
	mtu = 9000
	cnp-priority = same
EOF
apply 0 -c odd.conf --yes
expect "an odd NIC" "$(holds pfc watchdog tc buffer cells) $(</sys/class/net/eth0/mtu)" \
       "20 500 00102030 00203000 512,0,768,767,0,0,0,0 9000"
odd="$(settings) $(holds dscp)"
fabctl roce show --conf >shown.conf
writes_nothing 0 -c shown.conf
apply 0 -c fresh.conf --yes
expect "the fresh NIC again" "$(settings)" "$fresh"
apply 0 -c shown.conf --yes
expect "the odd NIC again" "$(settings) $(holds dscp)" "$odd"

# A new priority is in a buffer that the host has made too small for PFC.
printf '%s\n' dscp=40 priority=2 pfc=2 'buffer-size=20480 0 98304 98176 0 0 0 0' >small.conf
apply 0 -c small.conf --yes
apply 1 --dscp 8 --priority 1 --yes
says "a buffer with PFC would be too small"
printf '%s\n' dscp=8 priority=1 'prio-buffer=0 3 2 0 0 0 0 0' >moved.conf
apply 0 -c moved.conf --yes
expect "the new priority" "$(holds pfc buffer)" "6 03200000"
apply 0 -c shown.conf --yes

# In a pod the netdev loses its list of DSCPs, while the NIC keeps its trust and its map.
to_a_pod_and_back
expect "the NIC after a pod" "$(settings) $(holds dscp)" "$odd"
exits 0 fabctl roce check -c shown.conf
says "is unproven" "note [trust]"
mlx5ctl refuse $PFCC
apply 1 -c shown.conf --pfc 2 --yes
expect "the NIC after a failure there" "$(settings) $(holds dscp)" "$odd"
to_a_pod_and_back
apply 0 -c shown.conf
exits 0 fabctl roce check -c shown.conf
says "is lossless"

# A reload loses the classes and the ToS.
cp shown.conf /etc/fabctl/roce.conf
exits 0 fabctl roce check
devlink dev reload pci/0000:01:00.0
exits 1 fabctl roce check
says "Checking against /etc/fabctl/roce.conf" "[default-tos]" "[profile]"
apply 0 --yes
expect "after a reload" "$(settings) $(holds dscp)" "$odd"

# Without DEVX, debugfs gives the CNPs. Under lockdown it is the other way round.
mv /dev/infiniband /dev/hidden
exits 0 fabctl roce show
says "DCQCN unknown: /dev/infiniband/uverbs0" "DSCP 56, the data's priority"
mv /dev/hidden /dev/infiniband
mount -t securityfs none /sys/kernel/security
echo integrity >/sys/kernel/security/lockdown
exits 0 fabctl roce show
says "sender on all, receiver on all" "DSCP 56, the data's priority"
echo "cnp-dscp = 48" >>odd.conf
apply 1 -c odd.conf
says "Secure Boot"
pass
