/* SPDX-License-Identifier: GPL-2.0 */
/* A node's state as the lines of an opensm.conf that restore it. */
#ifndef FABCTL_IB_REPORT_CONF_H
#define FABCTL_IB_REPORT_CONF_H

#include "ib/state.h"

void opensm_print_setting(const u8 *found, bool is_switch);
void opensm_print_table(const struct ib_state *found);

#endif
