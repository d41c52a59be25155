// SPDX-License-Identifier: GPL-2.0
/* Series that differ only in their scope. */

#include "counters/delta.h"
#include "counters/report-metrics.h"
#include "unit.h"

static void add(struct sample *sample, struct scope scope, u64 value)
{
	if (!sample->nr_ports)
		sample_add_port(sample, "a", 0, 1);
	port_add_series(sample->ports, (struct series){ "n", scope, .value = value });
}

static void test_scopes(void)
{
	struct sample before = {}, after = {};

	add(&before, (struct scope){ SCOPE_PROCESS, 3 }, 10);
	add(&before, (struct scope){ SCOPE_PRIORITY, 3 }, 20);
	add(&after, (struct scope){ SCOPE_PRIORITY, 3 }, 21);
	add(&after, (struct scope){ SCOPE_PROCESS, 3 }, 11);
	add(&after, (struct scope){ SCOPE_PORT }, 5);
	delta_compare(&after, &before);
	CHECK_EQ(after.ports->series[0].previous, 20);
	CHECK_EQ(after.ports->series[1].previous, 10);
	CHECK(!after.ports->series[2].compared);

	metrics_write(capture_begin(false), &after);
	CHECK_STR(strstr(capture_end(), "rdma_hw_n_total{") ?: "",
		  "rdma_hw_n_total{device=\"a\",port=\"1\"} 5\n"
		  "rdma_hw_n_total{device=\"a\",port=\"1\",priority=\"3\"} 21\n"
		  "rdma_hw_n_total{device=\"a\",port=\"1\",pid=\"3\"} 11\n");
	sample_free(&before);
	sample_free(&after);
}

static void test_sets(void)
{
	struct sample before = {}, after = {};

	add(&before, (struct scope){ SCOPE_PROCESS, 30, 1 }, 10);
	add(&before, (struct scope){ SCOPE_PROCESS, 31, 2 }, 20);
	add(&after, (struct scope){ SCOPE_PROCESS, 0, 1 }, 11);
	add(&after, (struct scope){ SCOPE_PROCESS, 32, 2 }, 5);
	delta_compare(&after, &before);

	/* The first has lost its thread, and the number of the second has gone to another. */
	CHECK_EQ(after.ports->series[0].previous, 10);
	CHECK(after.ports->series[1].compared);
	CHECK_EQ(after.ports->series[1].previous, 0);
	sample_free(&before);
	sample_free(&after);
}

int main(void)
{
	test_scopes();
	test_sets();
	return 0;
}
