/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */

#ifndef _MLX5_IB_Q_COUNTERS_H
#define _MLX5_IB_Q_COUNTERS_H

#include <linux/types.h>

struct rdma_stat_desc;

unsigned int mlx5r_q_counters_num(const u32 *hca_cap);
unsigned int mlx5r_q_counters_fill(const u32 *hca_cap, bool vport,
				   struct rdma_stat_desc *descs,
				   size_t *offsets);

#endif /* _MLX5_IB_Q_COUNTERS_H */
