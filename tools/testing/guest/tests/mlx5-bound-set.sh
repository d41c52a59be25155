# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A counter set that is bound to a QP shows all the Q counters, and only
# its own events. The port shows those of both sets.
# device: mlx5-model
# stock: fails with FAIL: the bound set

# out_of_buffer [qp]
out_of_buffer()
{
	rdma -j statistic "$@" show link mlx5_0/1 | jq '.[0].out_of_buffer'
}

load mlx5_ib ib_uverbs
own=$(port_set mlx5_0/1)
hold_qp mlx5_0
rdma statistic qp bind link mlx5_0/1 lqpn "${qpn:?}"

bound=$(rdma -j statistic qp show link mlx5_0/1)
set=$(jq '.[0].cntn' <<<"$bound")
shown=$(json_counters <<<"$bound" | q_counters_only)
expect_shown_q_counters "the set" "$shown" "$(model_q_counters "$set")"

in_set=$(out_of_buffer qp)
in_port=$(out_of_buffer)
mlx5ctl add 0x180 5 "$set"
mlx5ctl add 0x180 300 "$own"
expect "the set's events" "$(out_of_buffer qp)" $((in_set + 5))
expect "the port's events" "$(out_of_buffer)" $((in_port + 305))
release_qp

# The stock driver fails only here, so it confirms the checks above.
expect "the bound set" "$shown" "$(model_q_counters "$set")"
pass
