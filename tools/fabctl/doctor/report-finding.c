// SPDX-License-Identifier: GPL-2.0
/* One of the doctor's findings: who is hit, by which peer, the evidence and the next step. */

#include <stdlib.h>
#include <string.h>

#include "doctor/report-finding.h"
#include "lib/print.h"
#include "lib/text.h"

#define MAX_SHOWN	3	/* processes, and peers, in text */
#define MAX_LISTED	64	/* QPs of a process, in JSON */
#define HANG		12

enum { PART_PROCESS, PART_PEER, PART_EVIDENCE, PART_NEXT, PARTS };

static const char * const part_names[] = { "Process", "Peer", "Evidence", "Next" };

static const struct {
	const char *name, *phrase;
} involvements[] = {
	[QPS_FAILED] = { "failed", "in error" },
	[QPS_ENDED] = { "ended", "closed meanwhile" },
	[QPS_PRESENT] = { "present", "in use" },
};

/* The first of its QPs stands for each. */
struct group {
	const struct qp *first;
	size_t count;
};

struct groups {
	struct group *items;
	size_t count;
};

typedef bool likeness(const struct qp *a, const struct qp *b);

static bool same_owner(const struct qp *a, const struct qp *b)
{
	return a->pid == b->pid && !strcmp(a->module ?: "", b->module ?: "");
}

static bool same_peer(const struct qp *a, const struct qp *b)
{
	return !strcmp(a->peer ?: "", b->peer ?: "");
}

static int largest_first(const void *a, const void *b)
{
	const struct group *left = a, *right = b;

	return ORDER(right->count, left->count) ?: ORDER(left->first->number, right->first->number);
}

static struct groups grouped(const struct doctor_finding *finding, likeness *alike)
{
	struct groups groups = {};

	for_each(qp, &finding->qps) {
		size_t i = 0;

		while (i < groups.count && !alike(groups.items[i].first, *qp))
			i++;
		if (i == groups.count)
			list_add(&groups, *qp);
		groups.items[i].count++;
	}
	list_sort(&groups, largest_first);
	return groups;
}

static const struct process *process_of(const struct doctor_finding *finding,
					const struct qp *qp)
{
	static const struct process nameless;

	return process_find(&finding->port->qps.processes, qp->pid) ?: &nameless;
}

static void append_owner(char **text, const struct doctor_finding *finding,
			 const struct group *owner)
{
	const struct qp *qp = owner->first;
	const struct process *process = process_of(finding, qp);

	if (qp->module)
		append(text, "the kernel's %s", qp->module);
	else if (qp->pid == NONE)
		append(text, "one in another pid namespace");
	else
		append(text, "pid %llu (%s)", qp->pid, process->command ?: "name unknown");
	if (process->job)
		append(text, ", Slurm job %s", process->job);
	if (process->pod)
		append(text, ", pod %s", process->pod);
	append(text, owner->count == 1 ? ", QP %llu %s" : ", %llu QPs %s",
	       owner->count == 1 ? qp->number : owner->count,
	       involvements[finding->involvement].phrase);
}

static void append_peer(char **text, const struct doctor_finding *finding, const struct group *peer)
{
	const struct qp *qp = peer->first;
	const char *why = finding->port->qps.no_path;
	bool has_number = peer->count == 1 && qp->remote != NONE;

	if (has_number)
		append(text, "QP %llu at ", qp->remote);
	if (qp->peer)
		append(text, "%s", qp->peer);
	else
		append(text, "%s (%s)", has_number ? "an unknown address" : "unknown",
		       why ?: "it was not read in time");
	if (qp->peer && peer->count > 1)
		append(text, " (%zu QPs)", peer->count);
}

static char *groups_text(const struct doctor_finding *finding, likeness *alike,
			 void (*add)(char **, const struct doctor_finding *, const struct group *))
{
	struct groups groups = grouped(finding, alike);
	char *text = NULL;

	for (size_t i = 0; i < groups.count && i < MAX_SHOWN; i++) {
		append(&text, "%s", i ? "; " : "");
		add(&text, finding, &groups.items[i]);
	}
	text_more(&text, "; ", groups.count, MAX_SHOWN);
	free(groups.items);
	return text;
}

/* NULL if it has some, or is about none */
static const char *why_no_process(const struct doctor_finding *finding)
{
	const struct qp_list *list = &finding->port->qps;

	if (!finding->has_users || finding->qps.count)
		return NULL;
	if (list->unknown || list->stale)
		return list->unknown ?: "the QPs were not listed this time";
	if (list->processes.count && !same_string(list->no_path, NOT_SHOWN))
		return "it has ended, or uses DEVX, whose QPs are in no list";
	if (finding->port->layer == LAYER_OTHER)
		return "it has ended, or this driver does not list its QPs";
	return "its QPs have gone";
}

static char *evidence_text(const struct doctor_finding *finding)
{
	char *text = NULL;

	for (enum counter_source source = 0; source < SOURCES; source++)
		for_each(counter, &finding->port->counters[source])
			if (is_evidence(finding, source, counter))
				append(&text, "%s%s +%llu", text ? ", " : "", counter->name,
				       counter->change);
	return text;
}

/* Each is to be freed, or NULL. */
static void parts_of(const struct doctor_finding *finding, char *parts[PARTS])
{
	const char *why = why_no_process(finding);

	parts[PART_PROCESS] = why ? xasprintf("unknown (%s)", why) :
				    groups_text(finding, same_owner, append_owner);
	parts[PART_PEER] = groups_text(finding, same_peer, append_peer);
	parts[PART_EVIDENCE] = evidence_text(finding);
	parts[PART_NEXT] = copy_string(finding->advice);
}

void doctor_print_paragraphs(const struct doctor_finding *finding)
{
	char *parts[PARTS], *text;

	text = xasprintf("%s [%s] %s/%llu: %s", severity_name(finding->severity),
			 finding->rule->name, finding->port->device, finding->port->number,
			 finding->message);
	print_wrapped("", 2, DOCTOR_WIDTH, text);
	free(text);

	parts_of(finding, parts);
	for (int i = 0; i < PARTS; i++) {
		char *head = xasprintf("  %s:%*s", part_names[i],
				       (int)(HANG - strlen("  :") - strlen(part_names[i])), "");

		print_wrapped(head, HANG, DOCTOR_WIDTH, parts[i] ?: "");
		free(head);
		free(parts[i]);
	}
}

char *doctor_finding_line(const struct doctor_finding *finding)
{
	char *parts[PARTS], *line = xstrdup(finding->message);

	parts_of(finding, parts);
	for (int i = 0; i < PARTS; i++) {
		if (parts[i])
			append(&line, " %s: %s%s", part_names[i], parts[i],
			       i == PART_NEXT ? "" : ".");
		free(parts[i]);
	}
	return line;
}

static void print_process(const struct doctor_finding *finding, const struct group *owner)
{
	const struct process *process = process_of(finding, owner->first);
	size_t listed = 0;

	open_object(NULL, NO_TEXT);
	print_known("pid", NO_TEXT, owner->first->pid);
	print_string("command", NO_TEXT, process->command);
	print_string("kernel_module", NO_TEXT, owner->first->module);
	print_string("slurm_job", NO_TEXT, process->job);
	print_string("pod", NO_TEXT, process->pod);
	print_uint("queue_pair_count", NO_TEXT, owner->count);
	open_array("queue_pairs", NO_TEXT);
	for_each(qp, &finding->qps) {
		if (!same_owner(*qp, owner->first) || listed++ >= MAX_LISTED)
			continue;
		open_object(NULL, NO_TEXT);
		print_uint("number", NO_TEXT, (*qp)->number);
		print_string("peer", NO_TEXT, (*qp)->peer);
		print_known("peer_number", NO_TEXT, (*qp)->remote);
		print_close();
	}
	print_close();
	print_close();
}

/* Of several that were merely there, none is singled out. */
static void print_users(const struct doctor_finding *finding)
{
	struct groups owners = grouped(finding, same_owner),
		      peers = grouped(finding, same_peer);
	bool is_sure = finding->involvement == QPS_FAILED;

	print_known("pid", NO_TEXT, owners.count == 1 || (owners.count && is_sure) ?
		    owners.items->first->pid : NONE);
	print_string("peer", NO_TEXT, peers.count == 1 ? peers.items->first->peer : NULL);
	print_string("involvement", NO_TEXT, involvements[finding->involvement].name);
	open_array("processes", NO_TEXT);
	for_each(owner, &owners)
		print_process(finding, owner);
	print_close();
	open_array("peers", NO_TEXT);
	for_each(peer, &peers)
		if (peer->first->peer)
			print_string(NULL, NO_TEXT, peer->first->peer);
	print_close();
	free(owners.items);
	free(peers.items);
}

void print_unseen(const struct port_report *report)
{
	open_array("unseen", NO_TEXT);
	for_each(item, &report->unchecked) {
		open_object(NULL, NO_TEXT);
		print_string("what", NO_TEXT, item->what);
		print_string("why", NO_TEXT, item->why);
		print_close();
	}
	print_close();
}

void doctor_print_fields(const struct doctor_finding *finding, const struct port_report *report)
{
	const struct port *port = finding->port;

	print_string("rule", NO_TEXT, finding->rule->name);
	print_string("severity", NO_TEXT, severity_name(finding->severity));
	print_string("device", NO_TEXT, port->device);
	print_uint("port", NO_TEXT, port->number);
	print_string("message", NO_TEXT, finding->message);
	print_string("follows", NO_TEXT, finding->follows ? finding->follows->name : NULL);
	if (finding->path_worked == ANSWER_UNKNOWN)
		print_null("path_worked", NO_TEXT);
	else
		print_bool("path_worked", NO_TEXT, finding->path_worked == ANSWER_YES);
	print_users(finding);
	open_array("evidence", NO_TEXT);
	for (enum counter_source source = 0; source < SOURCES; source++) {
		for_each(counter, &port->counters[source]) {
			if (!is_evidence(finding, source, counter))
				continue;
			open_object(NULL, NO_TEXT);
			print_string("counter", NO_TEXT, counter->name);
			print_uint("change", NO_TEXT, counter->change);
			print_close();
		}
	}
	print_close();
	print_string("advice", NO_TEXT, finding->advice);
	print_unseen(report);
}
