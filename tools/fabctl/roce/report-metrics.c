// SPDX-License-Identifier: GPL-2.0
/*
 * The findings of "fabctl roce check" as Prometheus metrics. A timer runs this, so the QPs,
 * whose cost in firmware commands has no bound, are not read. The whole audit runs in a worker,
 * because a hang must not leave the previous verdict in the file.
 */

#include <string.h>

#include "catalogue/metrics.h"
#include "kernel/worker.h"
#include "lib/clock.h"
#include "lib/complain.h"
#include "lib/output.h"
#include "roce/report.h"

struct outcome {
	char *unknown;
	char *lines;		/* about the ports, or NULL */
	char *complaints;
	bool complete;
	int status;
};

static const struct record outcome_record = READING(outcome,
	{ "lines", OF(outcome, lines), MEMBER_STRING },
	{ "complaints", OF(outcome, complaints), MEMBER_STRING });

static bool same_labels(const struct finding *a, const struct finding *b)
{
	return !strcmp(a->rule->name, b->rule->name) && finding_severity(a) == finding_severity(b);
}

/* Writes one sample for each pair of rule and severity, with the number of its findings. */
static void put_findings(struct prometheus *writer, const struct roce_report *report)
{
	for_each(finding, &report->findings) {
		size_t earlier = 0, count = 0;

		for_each(other, &report->findings) {
			count += same_labels(other, finding);
			earlier += other < finding && same_labels(other, finding);
		}
		if (earlier)
			continue;
		metric_label_port(writer, report->port->device, report->port->number);
		prometheus_label(writer, "rule", finding->rule->name);
		prometheus_label(writer, "severity", severity_name(finding_severity(finding)));
		prometheus_value(writer, count);
	}
}

/* A spare port need not be set up. A port without its netdev, or one that hangs, may be in use. */
static bool is_down(const struct roce_port *port)
{
	const struct roce_link *link = port->links.items;

	return link->netdev && !cause_is_no_answer(link->pfc.cause) && !roce_port_is_up(port);
}

/* A port has not passed while a setting that is required of it is unknown. */
static bool has_verdict(const struct roce_report *report)
{
	return report->verdict != VERDICT_UNREAD &&
	       !(report->lacks_reading && roce_passes(report));
}

static void put_verdicts(FILE *stream, const struct roce_report *reports, size_t count,
			 enum metric_id id)
{
	struct prometheus writer = metric_writer(stream, id);

	prometheus_describe(&writer);
	for (const struct roce_report *report = reports; report < reports + count; report++) {
		if (is_down(report->port) || !has_verdict(report))
			continue;
		metric_label_port(&writer, report->port->device, report->port->number);
		prometheus_value(&writer, id == METRIC_AUDIT_PASSED ? roce_passes(report) :
								      report->breaches);
	}
}

static void put_flag(FILE *stream, enum metric_id id, bool value)
{
	struct prometheus writer = metric_writer(stream, id);

	prometheus_value(&writer, value);
}

/* Only the first @count ports of the @job have been read. */
static int put_ports(FILE *stream, const struct roce_job *job, size_t count, bool *complete)
{
	__autofree struct roce_report *reports = roce_job_judge(job, count);
	struct prometheus findings = metric_writer(stream, METRIC_AUDIT_FINDINGS);
	bool passed = !roce_job_lacks_ports(job), stated_complete = !job->incomplete;

	*complete = passed;
	for_each(port, &job->left_out)
		stated_complete &= !port->is_needed || !port->is_stated;
	for (size_t i = 0; i < count; i++) {
		if (is_down(reports[i].port))
			continue;
		passed &= roce_passes(&reports[i]);
		*complete &= has_verdict(&reports[i]);
		stated_complete &= has_verdict(&reports[i]) ||
				   !roce_config_has_settings(&job->configs[i]);
	}

	put_flag(stream, METRIC_AUDIT_STATED_SUCCESS, stated_complete);
	put_verdicts(stream, reports, count, METRIC_AUDIT_PASSED);
	put_verdicts(stream, reports, count, METRIC_AUDIT_BREACHED);
	prometheus_describe(&findings);
	for (size_t i = 0; i < count; i++) {
		put_findings(&findings, &reports[i]);
		findings_free(&reports[i].findings);
	}
	return passed ? STATUS_OK : STATUS_FAILED;
}

/* A host without a RoCE port also counts as audited. */
static void audit(struct outcome *outcome, const struct args *args)
{
	struct roce_job job;
	int status = roce_job_start(&job, ROCE_CHECK, args);

	outcome->status = status;
	if (!status)
		roce_job_read(&job);
	if (!status || status == STATUS_NO_FABRIC) {
		size_t size;
		FILE *stream = memory_open(&outcome->lines, &size);
		int result = put_ports(stream, &job, status ? 0 : job.host.ports.count,
				       &outcome->complete);

		outcome->status = status ?: result;
		memory_close(stream, &outcome->lines);
	}
	roce_job_free(&job);
}

/* A worker has no open files, so its parent prints its errors. */
static void audit_in_worker(void *subject, const void *args)
{
	struct outcome *outcome = subject;
	static size_t size;

	stderr = memory_open(&outcome->complaints, &size);
	audit(outcome, args);
	fflush(stderr);
}

static void run_worker(struct outcome *outcome, const struct args *args)
{
	static const struct worker_step steps[] = { { &outcome_record, 0, audit_in_worker }, {} };
	struct worker worker = { outcome, steps, args };

	worker_run(worker, monotonic_time() + WORKER_DEADLINE);
	fputs(outcome->complaints ?: "", stderr);
	if (outcome->unknown)
		outcome->status = fail(STATUS_FAILED, "cannot read the settings: %s",
				       outcome->unknown);
}

static void write_metrics(FILE *stream, void *context)
{
	const struct outcome *outcome = context;

	put_flag(stream, METRIC_AUDIT_SUCCESS, outcome->complete);
	fputs(outcome->lines ?: "", stream);
}

int roce_export(const struct args *args, const char *output)
{
	struct outcome outcome = {};
	int status;

	if (args->json || roce_options.watch.traffic || roce_options.watch.lldp)
		return fail(STATUS_USAGE, "--prometheus cannot be used with -i, --lldp or --json");
	if (same_string(roce_options.config, "-"))
		return fail(STATUS_USAGE, "--prometheus needs its profile in a file");

	if (roce_options.from)
		audit(&outcome, args);
	else
		run_worker(&outcome, args);

	status = outcome.status;
	if (output_write(output ?: "-", OUTPUT_PUBLIC, write_metrics, &outcome))
		status = STATUS_NO_ROOM;
	record_free(&outcome_record, &outcome);
	return status;
}
