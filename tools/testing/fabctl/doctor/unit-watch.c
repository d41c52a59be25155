// SPDX-License-Identifier: GPL-2.0
/* The events of "doctor --watch" over sequences of samples, compared by the real code. */

#include "doctor/doctor.h"
#include "host/file.h"
#include "sample/round.h"
#include "unit.h"

#define MAX_STEPS	12

enum mode { ALL_READ, NOT_LISTED, NOT_COUNTED, RELOADED };

/*
 * @qps has a letter for each of two QPs, which belong to different processes: r is ready, e is in
 * error, - is absent, and E is in error and belongs to a third process. The counts are totals.
 */
static const struct step {
	const char *qps;
	u64 exhausted, lost;
	const char *events;
	enum mode mode;
} sequences[][MAX_STEPS] = {
	{
		/* A failure is reported once, and lasts for as long as its QP. */
		{ "rr" }, { "er", 1, 0, "+peer-unreachable" }, { "er", 1 }, { "er", 1 },
		{ "er", 1 }, { "er", 1 }, { "-r", 1 }, { "-r", 1 },
		{ "-r", 1, 0, "-peer-unreachable" },
	}, {
		/* The failure of another process is reported again. */
		{ "rr" }, { "er", 1, 0, "+peer-unreachable" }, { "ee", 2, 0, "+peer-unreachable" },
		{ "ee", 2 },
	}, {
		/* A QP that takes the number of a reported one is new. */
		{ "rr" }, { "er", 1, 0, "+peer-unreachable" }, { "Er", 1, 0, "+qp-error" },
		{ "Er", 1 }, { "Er", 1, 0, "-peer-unreachable" },
	}, {
		/* So is the second failure of a QP that was reset in between. */
		{ "rr" }, { "er", 0, 0, "+qp-error" }, { "rr" }, { "er", 0, 0, "+qp-error" },
	}, {
		/* The watch remembers a QP while the list is not read. */
		{ "rr" }, { "er", 1, 0, "+peer-unreachable" }, { "er", 1, .mode = NOT_LISTED },
		{ "er", 1, .mode = NOT_LISTED }, { "er", 1, .mode = NOT_LISTED }, { "er", 1 },
	}, {
		/* A job that has exited by the next sample is still reported. */
		{ "rr" }, { "-r", 1, 0, "+peer-unreachable" }, { "-r", 1 }, { "-r", 1 },
		{ "-r", 1, 0, "-peer-unreachable" },
	}, {
		/* A QP that was reported is not reported again when it goes. */
		{ "rr" }, { "er", 1, 0, "+peer-unreachable" }, { "-r", 2 },
	}, {
		/* Bursts of loss are one event, and a counter that dips is none. */
		{ "rr" }, { "rr", 0, 50, "+packet-loss" }, { "rr", 0, 50 }, { "rr", 0, 50 },
		{ "rr", 0, 90 }, { "rr", 0, 90 }, { "rr", 0, 90 }, { "rr", 0, 90, "-packet-loss" },
		{ "rr", 0, 10 }, { "rr", 0, 90 },
	}, {
		/* No event ends while its port cannot be read. */
		{ "rr" }, { "rr", 0, 50, "+packet-loss" }, { "rr", 0, 50, "+unread", NOT_COUNTED },
		{ "rr", .mode = NOT_COUNTED }, { "rr", .mode = NOT_COUNTED }, { "rr", 0, 50 },
		{ "rr", 0, 50 }, { "rr", 0, 50, "-packet-loss -unread" },
	}, {
		/* The QPs of a reloaded device are not those that were reported. */
		{ "rr" }, { "er", 0, 0, "+qp-error" }, { "er", 0, 0, "+adapter-failed", RELOADED },
		{ "er", .mode = RELOADED }, { "er", 0, 0, "-qp-error", RELOADED },
	},
};

static struct host_sample vector;
static char *events;

static void begin(const struct doctor_finding *finding)
{
	append(&events, "%s+%s", events ? " " : "", finding->base.rule->name);
}

static void end(const struct doctor_event *event)
{
	append(&events, "%s-%s", events ? " " : "", event->rule->base.name);
}

static void read_counters(struct port *port, const struct step *step, u64 time)
{
	struct counters *rdma = &port->counters[SOURCE_RDMA];

	for (enum counter_source source = 0; source < SOURCES; source++) {
		record_free(&counters_record, &port->counters[source]);
		port->counters[source] = (struct counters){ .time = time };
	}
	if (step->mode == NOT_COUNTED) {
		rdma->unknown = xstrdup("a reason");
		return;
	}
	list_add(rdma, xstrdup("req_transport_retries_exceeded"), step->exhausted, NONE, NONE);
	list_add(rdma, xstrdup("packet_seq_err"), step->lost, NONE, NONE);
}

/* As the sampler does. @old is NULL if the device is new. */
static void read_qps(struct port *port, const struct step *step, const struct port *old)
{
	record_free(&qp_list_record, &port->qps);
	port->qps = (struct qp_list){};
	if (old && step->mode == NOT_LISTED) {
		record_copy(&qp_list_record, &port->qps, &old->qps);
		port->qps.stale = true;
		return;
	}
	for (u64 i = 0; step->qps[i]; i++)
		if (step->qps[i] != '-')
			list_add(&port->qps, .number = i, .type = QP_RC, .remote = i,
				 .state = step->qps[i] == 'r' ? QP_RTS : QP_ERROR,
				 .pid = step->qps[i] == 'E' ? 300 : 100 + i);
	if (old)
		qps_compare(&port->qps, &old->qps);
}

static void check_sequence(size_t row)
{
	struct roce_config config = roce_config_empty();
	const struct step *steps = sequences[row];
	struct host_sample last = {};
	struct doctor_state state = {};

	for (size_t i = 0; i < MAX_STEPS && steps[i].qps; i++) {
		const struct port *old = last.ports.items;
		struct host_sample sample = {};
		struct port *port = list_add(&sample.ports);

		record_copy(&port_record, port, vector.ports.items);
		port->index = steps[i].mode == RELOADED;
		read_counters(port, &steps[i], 1000 * (i + 1));
		read_qps(port, &steps[i], old && old->index == port->index ? old : NULL);
		sample_compare(&sample, &last.ports);
		host_sample_free(&last);
		last = sample;

		doctor_watch(&state, &sample, &config, i, &(struct doctor_event_ops){ begin, end });
		fprintf(stderr, "sequence %zu, sample %zu\n", row, i);
		CHECK_STR(events ?: "", steps[i].events ?: "");
		free(events);
		events = NULL;
	}
	doctor_state_free(&state);
	host_sample_free(&last);
}

int main(void)
{
	__autofree char *path = xasprintf("%s/host-v2.json", getenv("VECTORS"));
	char *why = NULL;

	CHECK(!host_sample_load(&vector, path, &why));
	for (size_t i = 0; i < ARRAY_SIZE(sequences); i++)
		check_sequence(i);
	return 0;
}
