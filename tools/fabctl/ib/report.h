/* SPDX-License-Identifier: GPL-2.0 */
/* The reports of ib apply, verify, restore and show --conf. */
#ifndef FABCTL_IB_REPORT_H
#define FABCTL_IB_REPORT_H

#include "ib/rules.h"

/* A document. With a @history, which has taken the sweep in, text gives only the news. */
void ib_report(const struct ib_sweep *sweep, const struct ib_verdict *verdict,
	       const struct ib_history *history);

void opensm_print_setting(const u8 *found, bool is_switch);
void opensm_print_table(const struct ib_state *found);

#endif
