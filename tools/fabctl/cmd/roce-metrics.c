// SPDX-License-Identifier: GPL-2.0
/*
 * The findings of fabctl roce check as Prometheus metrics. A timer asks for these, so
 * the queue pairs, which cost firmware commands without bound, are left out. The audit
 * is an errand, since a card that hangs must not leave its last verdict standing.
 */

#include <stdlib.h>
#include <string.h>

#include "check/roce.h"
#include "cmd/roce-metrics.h"
#include "cmd/roce.h"
#include "counters/exposition.h"
#include "host/errand.h"
#include "lib/clock.h"
#include "lib/complain.h"
#include "lib/output.h"

#define DEADLINE_SECONDS	45

struct outcome {
	char *unknown;
	char *lines;		/* about the ports, or NULL */
	char *complaints;
	bool complete;
	int status;
};

static const struct record outcome_record = READING(outcome,
	{ OF(outcome, lines), MEMBER_STRING },
	{ OF(outcome, complaints), MEMBER_STRING });

static FILE *open_text(char **text)
{
	static size_t size;
	FILE *stream = open_memstream(text, &size);

	if (!stream)
		out_of_memory();
	return stream;
}

static void close_text(FILE *stream)
{
	if (fclose(stream))
		out_of_memory();
}

static bool same_labels(const struct finding *a, const struct finding *b)
{
	return !strcmp(a->rule->name, b->rule->name) && finding_severity(a) == finding_severity(b);
}

/* The first finding of each rule and severity stands for all of them. */
static void put_findings(FILE *stream, const struct roce_report *report)
{
	for_each(finding, &report->findings) {
		size_t earlier = 0, count = 0;

		for_each(other, &report->findings) {
			count += same_labels(other, finding);
			earlier += other < finding && same_labels(other, finding);
		}
		if (earlier)
			continue;
		put_port(stream, metrics[METRIC_AUDIT_FINDINGS].name, report->port->device,
			 report->port->number);
		put_label(stream, "rule", finding->rule->name);
		put_label(stream, "severity", severity_name(finding_severity(finding)));
		put_value(stream, count);
	}
}

/* A spare port need not be set up. Without its netdev, nobody knows whether it is one. */
static bool is_down(const struct roce_port *port)
{
	return port->links.items->netdev && !roce_port_is_up(port);
}

static int put_ports(FILE *stream, const struct roce_job *job, bool *complete)
{
	const struct metric *passed = &metrics[METRIC_AUDIT_PASSED];
	const struct metric *findings = &metrics[METRIC_AUDIT_FINDINGS];
	int status = job->incomplete ? STATUS_FAILED : STATUS_OK;
	size_t count = job->host.ports.count;
	struct roce_report *reports = xcalloc(count, sizeof(*reports));

	put_head(stream, passed->name, passed->help);
	for (size_t i = 0; i < count; i++) {
		const struct roce_port *port = &job->host.ports.items[i];

		reports[i] = roce_judge(&job->host, port, &job->wishes[i], job->profile.path);
		if (is_down(port))
			continue;
		if (!roce_passes(&reports[i]))
			status = STATUS_FAILED;
		if (reports[i].verdict == VERDICT_UNREAD) {
			*complete = false;
			continue;
		}
		put_port(stream, passed->name, port->device, port->number);
		put_value(stream, roce_passes(&reports[i]));
	}
	put_head(stream, findings->name, findings->help);
	for (size_t i = 0; i < count; i++) {
		put_findings(stream, &reports[i]);
		findings_free(&reports[i].findings);
	}
	free(reports);
	return status;
}

static void audit(struct outcome *outcome, const struct args *args)
{
	struct roce_job job;
	FILE *stream;

	outcome->status = roce_job_with_wishes(&job, args, false);
	outcome->complete = (!outcome->status || outcome->status == STATUS_NO_FABRIC) &&
			    !job.incomplete;
	if (!outcome->status) {
		roce_job_read(&job);
		stream = open_text(&outcome->lines);
		outcome->status = put_ports(stream, &job, &outcome->complete);
		close_text(stream);
	}
	roce_job_free(&job);
}

/* An errand has no open files, so its parent complains for it. */
static void audit_apart(void *subject, const void *args)
{
	struct outcome *outcome = subject;

	stderr = open_text(&outcome->complaints);
	audit(outcome, args);
	fflush(stderr);
}

static void run_errand(struct outcome *outcome, const struct args *args)
{
	static const struct errand_step steps[] = { { &outcome_record, 0, audit_apart }, {} };
	struct errand errand = { outcome, steps, args };

	errands_run(&(struct errands){ &errand, 1 }, monotonic_time() + DEADLINE_SECONDS);
	fputs(outcome->complaints ?: "", stderr);
	if (outcome->unknown)
		outcome->status = fail(STATUS_FAILED, "cannot read the settings: %s",
				       outcome->unknown);
}

static void write_metrics(FILE *stream, void *context)
{
	const struct metric *success = &metrics[METRIC_AUDIT_SUCCESS];
	const struct outcome *outcome = context;

	put_head(stream, success->name, success->help);
	fprintf(stream, "%s %d\n%s", success->name, outcome->complete, outcome->lines ?: "");
}

int roce_export(const struct args *args, const char *output)
{
	struct outcome outcome = {};
	int status;

	if (args->json || roce_options.watch.traffic || roce_options.watch.lldp)
		return fail(STATUS_USAGE, "--prometheus does not go with -i, --lldp or --json");
	if (same_string(roce_options.config, "-"))
		return fail(STATUS_USAGE, "--prometheus needs its profile in a file");

	if (roce_options.from)
		audit(&outcome, args);
	else
		run_errand(&outcome, args);

	status = outcome.status;
	if (output_write(output ?: "-", OUTPUT_PUBLIC, write_metrics, &outcome))
		status = STATUS_NO_ROOM;
	record_free(&outcome_record, &outcome);
	return status;
}
