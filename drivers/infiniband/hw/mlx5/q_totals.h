/* SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB */
/* The 32-bit words of one Q counter set, extended to 64 bits */

#ifndef _MLX5_IB_Q_TOTALS_H
#define _MLX5_IB_Q_TOTALS_H

#include <linux/limits.h>
#include <linux/mlx5/device.h>

#define MLX5R_Q_WORDS MLX5_ST_SZ_DW(query_q_counter_out)

/* All zeroes before the first update */
struct mlx5r_q_totals {
	u64 total[MLX5R_Q_WORDS];
	u32 last[MLX5R_Q_WORDS];
	bool watched;	/* No word can have risen by 2^31 since @last */
	bool unpolled;	/* Such a rise is to be expected */
};

/**
 * mlx5r_q_totals_update - Add what firmware has counted since the last update
 * @totals: The totals of one set
 * @out: That set's query_q_counter_out
 *
 * A wrap cannot be told from a step back, except by its size. What seems to be
 * a rise of 2^31 or more is taken for a step back: it adds nothing, and
 * counting goes on from the new value. So a word that falls by more than 2^31,
 * as a large one does when it is cleared, is taken for a wrap and adds the rest
 * of the way to 2^32.
 *
 * A caller that has not looked for long clears @totals->watched. Then a word
 * that is higher than before has risen, by however much. One that looks only
 * when a user asks sets @totals->unpolled, and then each fall is a wrap.
 */
static inline void mlx5r_q_totals_update(struct mlx5r_q_totals *totals,
					 const __be32 *out)
{
	unsigned int i;

	for (i = 0; i < MLX5R_Q_WORDS; i++) {
		u32 word = be32_to_cpu(out[i]);
		u32 rise = word - totals->last[i];

		if (rise <= S32_MAX || totals->unpolled ||
		    (word > totals->last[i] && !totals->watched))
			totals->total[i] += rise;
		totals->last[i] = word;
	}
	totals->watched = true;
}

/* The total of the word at that byte offset in query_q_counter_out */
static inline u64 mlx5r_q_total(const struct mlx5r_q_totals *totals,
				size_t offset)
{
	return totals->total[offset / sizeof(__be32)];
}

#endif /* _MLX5_IB_Q_TOTALS_H */
