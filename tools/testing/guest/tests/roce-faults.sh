# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Each fault that the real tools can cause is found, and fixed by the command that is printed.
# device: mlx5-model,dcb=on
# drivers: stock
# stock: passes
# timeout: 400

is_lossless()
{
	exits 0 fabctl roce check "$@"
	says "is lossless: 0 errors, 0 notes, 0 unknown"
}

# finds FINDINGS [OPTION...]
finds()
{
	local status=0

	[[ $1 != error* ]] || status=1
	exits $status fabctl roce check "${@:2}"
	expect "the findings" "$(findings)" "$1"
}

# fixes FINDINGS [OPTION...]: without options, what is wanted must be plain from the rest
fixes()
{
	finds "$@"
	run_commands
	is_lossless "${USUAL[@]}"
}

load_roce mlx5_ib 8021q
bring_up eth0 192.0.2.1

fixes "error [trust] error [global-pause] error [default-tos]"
expect "a NIC fixed by hand" "$(holds trust pfc pause)" "dscp 8 00"
exits 0 fabctl roce apply "${USUAL[@]}" </dev/null

dcb pfc set dev eth0 prio-pfc all:off
fixes "error [pfc-off]"
dcb pfc set dev eth0 prio-pfc all:off 4:on
fixes "error [pfc-off]"
expect "the other priority's PFC" "$(holds pfc)" 24
ethtool -A eth0 rx on tx on
fixes "error [global-pause]"
dcb app add dev eth0 dscp-prio 26:0
fixes "error [priority]"
dcb app add dev eth0 dscp-prio 26:5
fixes "error [priority]" "${USUAL[@]}"
dcb app del dev eth0 dscp-prio 26:3
fixes "error [priority]"
dcb app add dev eth0 dscp-prio 48:3
fixes "error [cnp-priority]"
dcb app flush dev eth0 dscp-prio
fixes "note [trust]"
dcb app del dev eth0 dscp-prio 48:6
fixes "note [dscp-unlisted]"
expect "DSCPs 26 and 48" "$(holds dscp | cut -c27,49)" 36

dcb ets set dev eth0 prio-tc 3:1 tc-bw all:0
fixes "error [class-shared]"
dcb ets set dev eth0 tc-tsa all:ets tc-bw all:0 0:60 1:40
fixes "error [class-starved]"
dcb ets set dev eth0 prio-tc all:0 tc-tsa all:strict 0:ets tc-bw all:0 0:100
fixes "error [class-shared]"
dcb maxrate set dev eth0 tc-maxrate 3:80Mbit
fixes "note [class-limited]"
ethtool --set-tunable eth0 pfc-prevention-tout 0
fixes "note [watchdog-off]"

echo 26 >"$CC_PARAMS/np_cnp_dscp"
fixes "error [cnp-priority]"
echo 3 >"$CC_PARAMS/np_cnp_prio"
fixes "error [cnp-priority]"
expect "the CNPs" "$(holds cnp)" 48,6

defaults=$CM/mlx5_0/ports/1/default_roce
echo 0 >"${defaults}_tos"
fixes "error [default-tos]"
echo 26 >"${defaults}_tos"
fixes "error [default-tos]"
echo 104 >"${defaults}_tos"
is_lossless "${USUAL[@]}"
echo 'IB/RoCE v1' >"${defaults}_mode"
fixes "error [cm-version]"
echo 106 >"${defaults}_tos"

ip link set eth0 mtu 1500
fixes "note [mtu]"

dcb buffer set dev eth0 prio-buffer 3:0
fixes "error [buffer-shared]"
dcb buffer set dev eth0 prio-buffer 3:0
dcb buffer set dev eth0 buffer-size all:0 0:262016
fixes "error [buffer-shared]"

# The driver checks a buffer against the MTU only when it is written.
ip link set eth0 mtu 1500
dcb buffer set dev eth0 buffer-size 0:65536 2:46080
dcb buffer set dev eth0 prio-buffer 3:2
ip link set eth0 mtu 4200
fixes "error [buffer-small]"

exits 0 fabctl roce apply "${USUAL[@]}" </dev/null
ip neighbour replace 192.0.2.7 lladdr 02:00:00:00:00:07 dev eth0
gid=$(fabctl roce show --json | jq '.roce.ports[0].gids.items[] |
	select(.address == "192.0.2.1" and .version == "v2").index')
PEER="192.0.2.7 $gid 106 0" hold_qp mlx5_0
is_lossless
release_qp
PEER="192.0.2.7 $gid 0 3" hold_qp mlx5_0 3
finds "error [queue-pairs]"
says "Process ${qp_holder:?} (holdqp) has 3 QPs" "NCCL_IB_TC=106 UCX_IB_TRAFFIC_CLASS=106"
exits 0 as_nobody fabctl roce check
says "is unproven: 0 errors, 0 notes, 1 unknown" "QPs: that needs root"
release_qp
hold_qp mlx5_0
finds "unknown [unread]"
says "is unproven" "use -i"

mlx5ctl flow 3 rx tx
is_lossless -i 0.1
release_qp
mlx5ctl flow 0 tx
finds "error [traffic]" -i 0.1
says "sends RDMA on priority 0, not 3"
mlx5ctl flow 3 rx discards
finds "error [discards]" -i 0.1
mlx5ctl flow 0

# With the priority in a VLAN tag, and then the link down
ip address flush dev eth0
ip link add link eth0 name 'v;5' type vlan id 5
bring_up 'v;5' 198.51.100.1
dcb app flush dev eth0 dscp-prio
echo trust=pcp >pcp.conf
fixes "error [vlan-map]" 'v;5' -c pcp.conf
ip link set eth0 down
finds "unknown [unread]"
says "is lossless" "speed: the link is down"
pass
