/* SPDX-License-Identifier: GPL-2.0 */
/* Whether a link runs below the rate that it should have. */
#ifndef FABCTL_IB_TOP_RULES_LINKS_H
#define FABCTL_IB_TOP_RULES_LINKS_H

#include "ib/node.h"

struct ib_shortfall {
	struct ib_rate due;	/* without lanes if the link is not below it */
	bool by_neighbours;	/* its ends are set to no more, so it may be meant */
};

struct ib_shortfall ib_shortfall(const struct ib_end *end);

#endif
