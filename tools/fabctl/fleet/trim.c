// SPDX-License-Identifier: GPL-2.0
/* Making a view small enough for a file. */

#include <sys/param.h>

#include "fleet/trim.h"

/* Of each of the three sorts. Those of a host then take at most 45 MiB of its file. */
#define KEPT_OF_PORT	256
#define KEPT_OF_HOST	32768

enum sort { SORT_FAILED, SORT_FIRST, SORT_OTHER, SORTS };

static enum sort sort_of(const struct qp_list *kept, const struct qp *qp)
{
	if (qp_is_in_error(qp))
		return SORT_FAILED;
	for_each(other, kept)
		if (other->pid == qp->pid && other->gone == qp->gone)
			return SORT_OTHER;
	return SORT_FIRST;
}

static void trim(struct qp_list *list, size_t limit)
{
	struct qp_list kept = { .items = list->items };
	size_t counters[SORTS] = {};

	for_each(qp, list) {
		if (counters[sort_of(&kept, qp)]++ < limit) {
			kept.items[kept.count++] = *qp;
			continue;
		}
		list->omitted += !qp->gone;
		record_free(&qp_record, qp);
	}
	list->count = kept.count;
}

void sample_trim(struct host_sample *sample)
{
	size_t busy = 0;

	for_each(port, &sample->ports)
		busy += port->qps.count > 0;
	for_each(port, &sample->ports)
		trim(&port->qps, MIN(KEPT_OF_PORT, KEPT_OF_HOST / (busy ?: 1)));
}
