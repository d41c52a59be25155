# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# On Linux 5.10 fabctl reads what there is, and says what it cannot.
# device: mlx5-model,dcb=on
# clock: instructions
# expect-log: QUERY_Q_COUNTER|rdma_rxe: qp#[0-9]+ moved to error state

expect "the kernel" "$SERIES" 5.10
load_roce mlx5_ib
bring_up eth0 192.0.2.1

exits 0 fabctl roce apply --yes "${USUAL[@]}"
exits 0 fabctl roce check
says "is unproven: 0 errors, 0 notes, 1 unknown" "QPs: the kernel is too old to show that"

exits 0 fabctl doctor
says "the kernel is too old to show that"

expect "the counters" "$(fabctl counters --all --json | jq -r '.counters[] | "\(.name) \(.value)"' |
			 grep ^rx_write_requests)" "$(netlink_counters mlx5_0/1 | grep ^rx_write_requests)"

# The single file loads this host's libibverbs.
load rdma_rxe veth
ip link add va type veth peer name vb
add_rxe rxe_a va
ip link set lo up
ip link set vb up
ip link set va up
ip address add 198.51.100.1/24 dev va
wait_for "the GID of rxe_a" has_gid c633:6401
# This Soft-RoCE does not wait for a late receive, and locks up if it may retry without end.
exits 1 fabctl selftest rxe_a
says "the request did not wait" "3 confirmed, 0 contradicted, 2 unknown"

mlx5ctl fault status
exits 1 fabctl counters
has err "mlx5_0/1: cannot read the counters"
pass
