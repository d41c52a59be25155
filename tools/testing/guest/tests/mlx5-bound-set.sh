# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A counter set that is bound to a queue pair shows all the Q counters.
# device: mlx5-model
# stock: fails with FAIL: the bound set

load mlx5_ib ib_uverbs
hold_qp mlx5_0
rdma statistic qp bind link mlx5_0/1 lqpn "${qpn:?}"

bound=$(rdma -j statistic qp show link mlx5_0/1)
expect "the bound set" "$(json_counters <<<"$bound" | q_counters_only)" \
       "$(model_q_counters "$(jq '.[0].cntn' <<<"$bound")")"
release_qp
pass
