/* SPDX-License-Identifier: GPL-2.0 */
/* What qede's firmware has negotiated. */
#ifndef FABCTL_KERNEL_QEDE_H
#define FABCTL_KERNEL_QEDE_H

#include "host/roce.h"

/* After dcb_read(): corrects the link's app and pfc, and fills its edpm. */
void qede_read(struct roce_link *link);

#endif
