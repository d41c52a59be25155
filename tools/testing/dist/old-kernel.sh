# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# On Linux 5.10 fabctl reads what there is, and says what it cannot.
# device: mlx5-model,dcb=on
# expect-log: QUERY_Q_COUNTER

expect "the kernel" "$SERIES" 5.10
load_roce mlx5_ib
bring_up eth0 192.0.2.1

exits 0 fabctl roce apply --yes "${USUAL[@]}"
exits 0 fabctl roce check
says "is unproven: 0 errors, 0 notes, 1 unknown" "queue pairs: the kernel is too old to show that"

exits 0 fabctl doctor
says "the kernel is too old to show that"

expect "the counters" "$(fabctl counters --all --json | jq -r '.counters[] | "\(.name) \(.value)"' |
			 grep ^rx_write_requests)" "$(netlink_counters mlx5_0/1 | grep ^rx_write_requests)"
mlx5ctl fault status
exits 1 fabctl counters
has err "mlx5_0/1: cannot read the counters"
pass
