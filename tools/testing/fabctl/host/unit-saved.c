// SPDX-License-Identifier: GPL-2.0
/* What is saved of a host can be read again, and what could not be is not saved. */

#include <unistd.h>

#include "doctor/options.h"
#include "fleet/fleet.h"
#include "host/file.h"
#include "lib/file.h"
#include "unit.h"

#define PATH	"host.json"

static struct host_sample host_with(size_t ports, size_t counters)
{
	struct host_sample sample = {};

	for (size_t i = 0; i < ports; i++) {
		struct port *port = list_add(&sample.ports, xasprintf("mlx5_%zu", i), 1);
		struct roce_port *roce = list_add(&sample.roce.ports, xstrdup(port->device), 1);

		list_add(&roce->links);
		for (size_t j = 0; j < counters; j++)
			list_add(&port->counters[SOURCE_RDMA], xasprintf("counter_%zu", j), j, 0,
				 NONE);
	}
	return sample;
}

static void save_and_load(struct host_sample *sample)
{
	char *why = "";

	CHECK_EQ(host_sample_write(PATH, sample), STATUS_OK);
	host_sample_free(sample);
	host_sample_load(sample, PATH, &why);
	CHECK_STR(why, "");
}

static void test_128_vfs_on_each_of_8_nics(void)
{
	struct host_sample sample = host_with(1032, 128);

	save_and_load(&sample);
	CHECK_EQ(sample.ports.count, 1032);
	CHECK_EQ(sample.roce.ports.count, 1032);
	CHECK_EQ(sample.ports.items[1031].counters[SOURCE_RDMA].items[127].total, 127);
	host_sample_free(&sample);
}

static void test_large_numbers_and_long_lists(void)
{
	struct host_sample sample = host_with(1, 1);
	struct roce_port *roce = sample.roce.ports.items;

	sample.ports.items->counters[SOURCE_RDMA].items->total = NONE - 1;
	roce->traffic = xcalloc(1, sizeof(*roce->traffic));
	*roce->traffic = (struct roce_traffic){ NULL, NONE, BIT(63), .storms = NONE };
	roce->qps = xcalloc(1, sizeof(*roce->qps));
	for (u64 i = 0; i < 10000; i++)
		list_add(roce->qps, i);
	for (u64 i = 0; i < 2048; i++)
		list_add(&roce->gids, i, ROCE_V2, xstrdup("192.0.2.1"));

	save_and_load(&sample);
	roce = sample.roce.ports.items;
	CHECK_EQ(sample.ports.items->counters[SOURCE_RDMA].items->total, NONE - 1);
	CHECK_EQ(roce->traffic->rdma_rx, NONE);
	CHECK_EQ(roce->traffic->rdma_tx, BIT(63));
	CHECK_EQ(roce->traffic->storms, NONE);
	CHECK_EQ(roce->qps->count, 10000);
	CHECK_EQ(roce->gids.count, 2048);
	host_sample_free(&sample);
}

static void test_texts_that_a_user_chooses(void)
{
	struct host_sample sample = host_with(1, 0);
	char *job = memset(xcalloc(20001, 1), 0xff, 20000);
	const struct process *process;

	list_add(&sample.ports.items->qps.processes, 1, xstrdup("a\xed\xa0\x80\"\n\xc3"), job);
	save_and_load(&sample);
	process = sample.ports.items->qps.processes.items;
	CHECK_STR(process->command, "a\ufffd\ufffd\ufffd\"\n\ufffd");
	CHECK_EQ(strlen(process->job), 1024 * strlen("\ufffd"));
	host_sample_free(&sample);
}

static void test_many_ports_keep_fewer_qps(void)
{
	struct host_sample sample = host_with(1032, 0);

	for_each(port, &sample.ports)
		for (u64 i = 0; i < 100; i++)
			list_add(&port->qps, i, QP_RC, QP_ERROR);
	fleet_trim(&sample);
	for_each(port, &sample.ports) {
		CHECK_EQ(port->qps.count, 31);
		CHECK_EQ(port->qps.omitted, 69);
	}
	host_sample_free(&sample);
}

static void check_file(const char *path, const char *wanted)
{
	size_t size;
	char *why, *text = file_read(path, 1 << 20, &size, &why);

	CHECK(text);
	CHECK_STR(text, wanted);
	free(text);
}

/* The cause survives under any text. fabctl 0.1 saved only these texts. */
static void test_causes(void)
{
	static const struct {
		const char *text;
		enum cause saved, loaded;
	} rows[] = {
		{ "reworded", CAUSE_TIMED_OUT, CAUSE_TIMED_OUT },
		{ "there was no time left for that", CAUSE_GONE, CAUSE_GONE },
		{ "Input/output error", CAUSE_OTHER, CAUSE_OTHER },
		{ "a lock of the kernel or the card held that up", CAUSE_OTHER, CAUSE_TIMED_OUT },
		{ "there was no time left for that", CAUSE_OTHER, CAUSE_DEADLINE },
		{ "an earlier request got no answer", CAUSE_OTHER, CAUSE_NOT_ASKED },
		{ "the process that was to read it died", CAUSE_OTHER, CAUSE_DIED },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct host_sample sample = host_with(1, 0);
		struct port *port = sample.ports.items;

		record_fail(&port_link_record, &port->link, rows[i].saved, rows[i].text);
		port->qps.no_path = xstrdup(i ? NEEDS_ROOT : "the driver does not show that");
		save_and_load(&sample);
		port = sample.ports.items;
		CHECK_STR(port->link.unknown, rows[i].text);
		CHECK_EQ(port->link.cause, rows[i].loaded);
		CHECK_EQ(port->qps.paths_unsupported, !i);
		host_sample_free(&sample);
	}
}

static void check_refused(struct host_sample *sample, const char *cause)
{
	char *wanted = xasprintf("fabctl: cannot write %s, which fabctl could not read: %s\n", PATH,
				 cause);
	FILE *old = fopen(PATH, "w"), *errors = fopen("errors", "w");
	int saved = dup(STDERR_FILENO), status;

	CHECK(old && errors && fputs("old", old) >= 0 && !fclose(old));
	dup2(fileno(errors), STDERR_FILENO);
	status = host_sample_write(PATH, sample);
	dup2(saved, STDERR_FILENO);
	CHECK(!close(saved) && !fclose(errors));

	CHECK_EQ(status, STATUS_NO_ROOM);
	check_file(PATH, "old");
	check_file("errors", wanted);
	host_sample_free(sample);
	free(wanted);
}

static void test_what_is_over_a_limit_keeps_the_old_file(void)
{
	struct host_sample sample = host_with(1, 4097);

	check_refused(&sample,
		      ".ports.items[0].rdma_counters.items is not a list of at most 4096 items");
	sample = host_with(1, 0);
	sample.ports.items->link.physical = 256;
	check_refused(&sample, ".ports.items[0].link.physical is not a number from 0 to 255");
}

int main(void)
{
	test_128_vfs_on_each_of_8_nics();
	test_large_numbers_and_long_lists();
	test_texts_that_a_user_chooses();
	test_many_ports_keep_fewer_qps();
	test_what_is_over_a_limit_keeps_the_old_file();
	test_causes();
	return 0;
}
