# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# An InfiniBand port shows all the Q counters, each from its own word.
# device: mlx5-model,ib=on
# stock: fails with FAIL: mlx5_0/1 in netlink

load mlx5_ib
expect "the link layer" "$(</sys/class/infiniband/mlx5_0/ports/1/link_layer)" InfiniBand
wanted=$(model_q_counters "$(port_set mlx5_0/1)")
expect_shown_q_counters "the port" "$(netlink_counters mlx5_0/1 | q_counters_only)" "$wanted"
expect_q_counters mlx5_0/1 "$wanted"
pass
