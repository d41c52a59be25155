// SPDX-License-Identifier: GPL-2.0
/* The catalogue's keys and patterns, and series that differ only in their scope. */

#include "counters/delta.h"
#include "counters/report-metrics.h"
#include "unit.h"

static void test_keys(void)
{
	const struct counter_info *info;
	const char *name;

	for (size_t i = 0; (info = catalogue_at(i)); i++) {
		const struct counter_group *group = info->group;

		for (size_t j = 0; (name = catalogue_name(info, j)); j++)
			CHECK(strstr(name, PRIORITY_PATTERN) ||
			      catalogue_find(group->source, group->driver, name) == info);
		CHECK(strlen(info->cause) <= 76);
		CHECK(!info->unless || strlen(info->otherwise) <= 76);
		CHECK(!info->unless || catalogue_find(group->source, group->driver, info->unless));
	}
	CHECK(catalogue_find(SOURCE_RDMA, "mlx5_ib", "vport_out_of_buffer"));
	CHECK(!catalogue_find(SOURCE_RDMA, "mlx5_ib", "vport_np_cnp_sent"));
	CHECK(!catalogue_find(SOURCE_LINK, "mlx5_ib", "out_of_buffer"));
	CHECK(!catalogue_find(SOURCE_RDMA, "qede", "dcbx_mib_errors"));
	CHECK(!catalogue_find(SOURCE_RDMA, "irdma", "out_of_buffer"));
}

static void test_patterns(void)
{
	static const struct counter_group group = { SOURCE_LINK, "mlx5_core" };
	static const struct counter_info pause = { "rx_prio[0-7]_pause", .group = &group };
	struct scope scope = catalogue_scope(&pause, "rx_prio3_pause");

	CHECK(catalogue_matches(&pause, "rx_prio3_pause"));
	CHECK(!catalogue_matches(&pause, "rx_prio8_pause"));
	CHECK(!catalogue_matches(&pause, "rx_prio3_pause_duration"));
	CHECK_EQ(scope.type, SCOPE_PRIORITY);
	CHECK_EQ(scope.number, 3);
}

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
	test_keys();
	test_patterns();
	test_scopes();
	test_sets();
	return 0;
}
