// SPDX-License-Identifier: GPL-2.0
/*
 * Finding slow links. A link should run at the best rate that both ends support and have
 * enabled. Judging by the supported rate alone would flag every split cable, so that rate
 * counts only if most comparable links on the same switches are faster.
 */

#include "ib/top/rules.h"

struct neighbours {
	size_t count, faster;
	struct ib_rate least;	/* the lowest rate among the faster links */
};

static void add_neighbours(struct neighbours *neighbours, const struct ib_end *end)
{
	if (!end->node->is_switch)
		return;
	for_each(other, &end->node->ends) {
		double gbps = ib_gbps(other->link.rate);

		if (other == end || ib_leads_to_switch(other) != ib_leads_to_switch(end))
			continue;
		neighbours->count++;
		if (gbps <= ib_gbps(end->link.rate))
			continue;
		if (!neighbours->faster++ || gbps < ib_gbps(neighbours->least))
			neighbours->least = other->link.rate;
	}
}

struct ib_shortfall ib_shortfall(const struct ib_end *end)
{
	const struct ib_link_info *near = &end->link, *far = end->peer ? &end->peer->link : NULL;
	struct neighbours neighbours = {};
	struct ib_rate enabled, supported;

	if (!far || !near->known || !far->known || !near->rate.lanes)
		return (struct ib_shortfall){};
	enabled = ib_best_rate(near->enabled, far->enabled);
	if (ib_gbps(near->rate) < ib_gbps(enabled))
		return (struct ib_shortfall){ enabled };

	supported = ib_best_rate(near->supported, far->supported);
	if (ib_gbps(near->rate) >= ib_gbps(supported))
		return (struct ib_shortfall){};
	add_neighbours(&neighbours, end);
	add_neighbours(&neighbours, end->peer);
	if (neighbours.faster < IB_MOST_NEIGHBOURS * neighbours.count ||
	    ib_gbps(neighbours.least) > ib_gbps(supported))
		return (struct ib_shortfall){};
	return (struct ib_shortfall){ neighbours.least, true };
}
