/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */

#ifndef _MLX5_IB_Q_SETS_H
#define _MLX5_IB_Q_SETS_H

#include <linux/types.h>

struct mlx5_core_dev;
struct mlx5_ib_counters;
struct mlx5r_q_sets;
struct rdma_hw_stats;

struct mlx5r_q_sets *mlx5r_q_sets_create(struct mlx5_core_dev *mdev);
void mlx5r_q_sets_destroy(struct mlx5r_q_sets *sets);

int mlx5r_q_set_add(struct mlx5r_q_sets *sets, u16 id, bool bound);
void mlx5r_q_set_del(struct mlx5r_q_sets *sets, u16 id);
int mlx5r_q_set_read(struct mlx5r_q_sets *sets, u16 id,
		     const struct mlx5_ib_counters *cnts,
		     struct rdma_hw_stats *stats);

#endif /* _MLX5_IB_Q_SETS_H */
