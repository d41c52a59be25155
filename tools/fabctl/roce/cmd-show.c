// SPDX-License-Identifier: GPL-2.0
/* fabctl roce show */

#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "host/file.h"
#include "host/roce-saved.h"
#include "lib/complain.h"
#include "lib/output.h"
#include "lib/print-value.h"
#include "roce/report-conf.h"
#include "roce/report.h"
#include "roce/settings.h"

#define LABEL_WIDTH	14

static bool conf;

/* This frees the @text. */
static void row(const char *label, char *text)
{
	char *head = xasprintf("  %-*s", LABEL_WIDTH, label);

	roce_print_paragraph(head, text);
	free(head);
	free(text);
}

static bool is_known(const char *label, const char *unknown)
{
	if (unknown)
		row(label, xasprintf("unknown: %s", unknown));
	return !unknown;
}

static void setting_row(const struct roce_place *at, int index)
{
	row(roce_settings[index].name, setting_text(&roce_settings[index], at));
}

/* The ToS of the lossless path if the CM does not take that, or NONE */
static u64 other_tos(const struct roce_port *port, const struct roce_link *link)
{
	struct roce_config config = roce_config_empty();
	u64 tos = roce_target_of(port, &config).tos;

	if (roce_effective_tos(port) == NONE)
		return tos;
	if (roce_forced_tos(port) != NONE)
		return NONE;
	return tos != port->cm.tos && roce_has_pfc(link, roce_path_of(port, link,
								      tos).priority) ? tos : NONE;
}

static struct roce_link as_known(const struct roce_port *port, const struct roce_link *link)
{
	struct roce_config config = roce_config_empty();
	struct roce_target target = roce_target_of(port, &config);

	return roce_link_as_known(port, link, &config, &target);
}

static void show_congestion(const struct roce_place *at)
{
	const struct roce_link *link = at->link;
	char *sender = roce_priorities_text(link->dcqcn.sender), *tuning = NULL;
	char *receiver = roce_priorities_text(link->dcqcn.receiver);

	if (is_known("DCQCN", link->dcqcn.unknown))
		row("DCQCN", xasprintf("sender on %s, receiver on %s", sender, receiver));
	free(sender);
	free(receiver);
	setting_row(at, SETTING_CNP);
	for_each(parameter, &link->tuning)
		append(&tuning, "%s%s=%llu", tuning ? " " : "", parameter->name, parameter->value);
	if (tuning)
		row("tuning", tuning);
}

static void show_edpm(const struct roce_edpm *edpm)
{
	char *classes = roce_priorities_text(edpm->classes);

	if (is_known("EDPM", edpm->unknown))
		row("EDPM", edpm->off_reason ? xasprintf("off: %s", edpm->off_reason) :
		    xasprintf("on, and honours PFC in class %s", classes));
	free(classes);
}

static void show_bytes(const char *label, u64 rdma, const u64 *bytes)
{
	char *text = xasprintf("%llu bytes of RDMA", rdma);

	for (int i = 0; i < PRIORITIES; i++)
		if (bytes[i])
			append(&text, ", %llu on priority %d", bytes[i], i);
	row(label, text);
}

static void show_peer(const struct roce_peer *peer)
{
	char *text = xasprintf("%s%s", peer->name ?: "", peer->name ? ": " : "");
	char *priorities = roce_priorities_text(peer->pfc == NONE ? 0 : peer->pfc);

	append(&text, peer->pfc == NONE ? "PFC not advertised" : "PFC on %s", priorities);
	if (!peer->app.unknown && peer->app.roce != NONE)
		append(&text, ", RoCE v2 on priority %llu", peer->app.roce);
	row("switch", text);
	free(priorities);
}

static void show_link(const struct roce_host *host, const struct roce_place *at)
{
	const struct roce_port *port = at->port;
	const struct roce_link *link = at->link;
	const struct roce_traffic *own = port->traffic ?: link->traffic;
	u64 tos = roce_effective_tos(port), other = other_tos(port, link);

	if (!same_string(link->netdev, port->netdev))
		row("link", xasprintf("%s%s", roce_link_name(link), link->up ? "" : ", down"));
	if (tos != NONE)
		row("path", roce_path_text(port, link, tos));
	if (other != NONE)
		row(tos == NONE ? "path" : "lossless path", roce_path_text(port, link, other));
	setting_row(at, SETTING_TRUST);
	setting_row(at, SETTING_FLOW_CONTROL);
	if (is_known("global pause", link->pause.unknown))
		row("global pause", xasprintf("rx %s, tx %s", link->pause.rx ? "on" : "off",
					      link->pause.tx ? "on" : "off"));
	setting_row(at, SETTING_WATCHDOG);
	setting_row(at, SETTING_CLASSES);
	setting_row(at, SETTING_RATES);
	setting_row(at, SETTING_BUFFERS);
	setting_row(at, SETTING_CABLE);
	show_congestion(at);
	if (is_known("DCBX owner", link->dcbx.unknown))
		row("DCBX owner", xstrdup(dcbx_owner_names[roce_dcbx_owner(host, link)]));
	if (link->edpm)
		show_edpm(link->edpm);
	if (link->traffic && is_known("traffic", link->traffic->unknown ?: own->unknown)) {
		show_bytes("sent", own->rdma_tx, link->traffic->tx);
		show_bytes("received", own->rdma_rx, link->traffic->rx);
	}
	if (link->peer && is_known("switch", link->peer->unknown))
		show_peer(link->peer);
	if (!link->pfc.unknown && !roce_link_is_tested(link))
		row("driver",
		    xasprintf("%s, with which fabctl is untested", link->driver ?: "unknown"));
}

static void show_forced(const struct roce_forced *forced)
{
	if (!forced || !is_known("forced ToS", forced->unknown))
		return;
	if (forced->tos != NONE)
		row("forced ToS", xasprintf("%llu for all QPs", forced->tos));
	for_each(rule, &forced->rules)
		row(forced->tos == NONE && rule == forced->rules.items ? "forced ToS" : "",
		    xasprintf("%llu for %s%s", rule->tos, rule->match,
			      forced->tos == NONE ? "" : " (overridden)"));
}

static void show_gids(const struct roce_gids *gids)
{
	if (!is_known("GIDs", gids->unknown))
		return;
	if (!gids->count)
		row("GIDs", xstrdup("none"));
	for_each(gid, gids)
		row(gid == gids->items ? "GIDs" : "",
		    xasprintf("%llu: %s %s on %s", gid->index, roce_version_names[gid->version],
			      gid->address, gid->netdev ?: "no netdev"));
}

static void show_qps(const struct roce_qps *qps)
{
	if (!qps || !is_known("QPs", qps->unknown))
		return;
	for_each(group, qps)
		row(group == qps->items ? "QPs" : "",
		    xasprintf(group->pid == NONE ?
				      "%llu with DSCP %llu and SL %llu, of %s" :
				      "%llu with DSCP %llu and SL %llu, of %s (pid %llu)",
			      group->count, group->dscp, group->sl,
			      group->name ?: "a hidden process", group->pid));
}

static void show_text(const struct roce_host *host)
{
	for_each(port, &host->ports) {
		struct roce_place at = { port, port->links.items };
		char *title = roce_port_title(port);

		if (port != host->ports.items)
			print_newline();
		print_line("%s", title);
		free(title);
		for_each(link, &port->links) {
			struct roce_link known = as_known(port, link);

			show_link(host, &(struct roce_place){ port, &known });
		}
		show_forced(port->forced_tos);
		setting_row(&at, SETTING_TOS);
		if (!port->cm.unknown)
			setting_row(&at, SETTING_CM_VERSION);
		setting_row(&at, SETTING_MTU);
		show_gids(&port->gids);
		show_qps(port->qps);
	}
}

static void show_json(void *context)
{
	const struct roce_host *host = context;
	struct value saved = roce_host_value(host);

	open_object(NULL, NULL);
	print_items(&saved);
	open_array("paths", NULL);
	for_each(port, &host->ports) {
		for_each(link, &port->links) {
			struct roce_link known = as_known(port, link);
			u64 tos = roce_effective_tos(port);

			roce_print_path(port, &known, tos == NONE ? other_tos(port, link) : tos);
		}
	}
	print_close();
	print_close();
	value_free(&saved);
}

static int run_show(const struct args *args)
{
	struct roce_job job;
	int status;

	if (conf && (args->json || roce_options.watch.traffic || roce_options.watch.lldp))
		return fail(STATUS_USAGE, "--conf does not go with --json, -i or --lldp");
	status = roce_job_to_show(&job, args);
	if (!status) {
		roce_options.watch.qps = !conf;
		roce_job_read(&job);
		if (conf)
			roce_print_conf(&job, args);
		else if (args->json)
			status = output_write_json(NULL, show_json, &job.host, HOST_FILE_LIMIT,
						   host_sample_check);
		else
			show_text(&job.host);
	}
	roce_job_free(&job);
	return status;
}

static const struct opt show_opts[] = {
	{ "conf", 0, OPT_FLAG, &conf, NULL, "print a profile that 'roce apply' takes" },
	ROCE_WATCH_OPTIONS, ROCE_FROM_OPTION, {}
};

const struct command roce_show_command = {
	.name = "roce show",
	.summary = "Show RoCE's path, flow control and congestion control",
	.example = "--conf >roce.conf",
	.run = run_show,
	.opts = show_opts,
	ROCE_OPERANDS,
};
