/* SPDX-License-Identifier: GPL-2.0 */
/* The reports of ib apply, verify, restore and show --conf. */
#ifndef FABCTL_IB_REPORT_H
#define FABCTL_IB_REPORT_H

#include "ib/rules.h"

/* Prints a document. With a @history, which must include @sweep, text shows only changes. */
void ib_report(const struct ib_sweep *sweep, const struct ib_verdict *verdict,
	       const struct ib_history *history);

/* Prints one node's setting as the opensm.conf lines that restore it. */
void opensm_print_setting(const u8 *found, bool is_switch);
/* Prints the most common settings as a whole opensm.conf. Returns the exit status. */
int ib_report_conf(const struct survey *survey, const struct ib_sweep *sweep);

#endif
