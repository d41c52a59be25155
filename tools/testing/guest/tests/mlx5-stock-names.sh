# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Every counter of the stock driver keeps its value and its place in the order,
# the optional ones too. Unloading frees every firmware object.
# device: mlx5-model
# stock: passes

read_all()
{
	load mlx5_ib
	rdma statistic set link mlx5_0/1 optional-counters cc_rx_cnp_pkts >&2
	netlink_counters mlx5_0/1
	rdma -j statistic mode supported link mlx5_0/1 | jq -r '.[0]."supported optional-counters"[]'
	rdma statistic unset link mlx5_0/1 optional-counters >&2
}

use_drivers stock
stock=$(read_all)
use_drivers "$DRIVERS"
left_by_stock=$(mlx5ctl objects)
ours=$(read_all)

grep -q '^cc_rx_cnp_pkts 70' <<<"$stock"
expect "the stock names" "$(grep -wF "$(cut -d' ' -f1 <<<"$stock")" <<<"$ours")" "$stock"

use_drivers stock
expect "the objects left" "$left_by_stock $(mlx5ctl objects)" "0 0"
pass
