// SPDX-License-Identifier: GPL-2.0
/* fabctl roce show */

#include <string.h>

#include "host/file.h"
#include "lib/complain.h"
#include "lib/output.h"
#include "lib/print.h"
#include "roce/report.h"
#include "roce/settings.h"

#define LABEL_WIDTH	14

static bool conf;

static __printf(2, 3) void row(const char *label, const char *format, ...)
{
	__autofree char *head = xasprintf("  %-*s", LABEL_WIDTH, label);
	__autofree char *text = format_args(format);

	print_wrapped(head, strlen(head), ROCE_WIDTH, text);
}

/* Prints a row with the reason if the reading is unknown. */
static bool is_known(const char *label, const char *unknown)
{
	if (unknown)
		row(label, "unknown: %s", unknown);
	return !unknown;
}

static void setting_row(const struct roce_place *at, enum roce_setting_id id)
{
	__autofree char *text = roce_setting_text(&roce_settings[id], at);

	if (text)
		row(roce_settings[id].name, "%s", text);
}

static void path_row(const char *label, const struct roce_place *at, u64 tos)
{
	__autofree char *text = tos == NONE ? NULL : roce_path_text(at->port, at->link, tos);

	if (text)
		row(label, "%s", text);
}

/* Returns the ToS of the lossless path if the CM does not use that path, or else NONE. */
static u64 other_tos(const struct roce_port *port, const struct roce_link *link)
{
	struct roce_config config = roce_config_empty();
	u64 tos = roce_target_of(port, &config).tos;

	if (roce_effective_tos(port) == NONE)
		return tos;
	if (roce_forced_tos(port) != NONE || tos == port->cm.tos)
		return NONE;
	return roce_has_pfc(link, roce_path_of(port, link, tos).priority) ? tos : NONE;
}

static void show_bytes(const char *label, u64 rdma, const u64 *bytes)
{
	__autofree char *text = NULL;

	for (int i = 0; i < PRIORITIES; i++)
		if (bytes[i])
			append(&text, ", %llu on priority %d", bytes[i], i);
	row(label, "%llu bytes of RDMA%s", rdma, text ?: "");
}

static void show_peer(const struct roce_peer *peer)
{
	__autofree char *priorities = roce_priorities_text(peer->pfc == NONE ? 0 : peer->pfc);
	__autofree char *text = copy_string(peer->name);

	if (peer->pfc == NONE)
		append_item(&text, ": ", "PFC not advertised");
	else
		append_item(&text, ": ", "PFC on %s", priorities);
	if (!peer->app.unknown && peer->app.roce != NONE)
		append(&text, ", RoCE v2 on priority %llu", peer->app.roce);
	row("switch", "%s", text);
}

static void show_link(const struct roce_place *at)
{
	static const enum roce_setting_id rows[] = {
		SETTING_TRUST, SETTING_FLOW_CONTROL, SETTING_PAUSE, SETTING_WATCHDOG,
		SETTING_CLASSES, SETTING_RATES, SETTING_BUFFERS, SETTING_CABLE, SETTING_DCQCN,
		SETTING_CNP, SETTING_TUNING, SETTING_DCBX, SETTING_EDPM,
	};
	const struct roce_port *port = at->port;
	const struct roce_link *link = at->link;
	const struct roce_traffic *own = port->traffic ?: link->traffic;
	u64 tos = roce_effective_tos(port);

	if (!same_string(link->netdev, port->netdev))
		row("link", "%s%s", roce_link_name(link), link->up ? "" : ", down");
	path_row("path", at, tos);
	path_row(tos == NONE ? "path" : "lossless path", at, other_tos(port, link));
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		setting_row(at, rows[i]);
	if (link->traffic && is_known("traffic", link->traffic->unknown ?: own->unknown)) {
		show_bytes("sent", own->rdma_tx, link->traffic->tx);
		show_bytes("received", own->rdma_rx, link->traffic->rx);
	}
	if (link->peer && is_known("switch", link->peer->unknown))
		show_peer(link->peer);
	if (!link->pfc.unknown && !roce_link_is_tested(link))
		row("driver", "%s, with which fabctl is untested", link->driver ?: "unknown");
}

static void show_forced(const struct roce_forced *forced)
{
	if (!forced || !is_known("forced ToS", forced->unknown))
		return;
	if (forced->tos != NONE)
		row("forced ToS", "%llu for all QPs", forced->tos);
	for_each(rule, &forced->rules)
		row(forced->tos == NONE && rule == forced->rules.items ? "forced ToS" : "",
		    "%llu for %s%s", rule->tos, rule->match,
		    forced->tos == NONE ? "" : " (overridden)");
}

static void show_gids(const struct roce_gids *gids)
{
	if (!is_known("GIDs", gids->unknown))
		return;
	if (!gids->count)
		row("GIDs", "none");
	for_each(gid, gids)
		row(gid == gids->items ? "GIDs" : "", "%llu: %s %s on %s", gid->index,
		    roce_version_names[gid->version], gid->address, gid->netdev ?: "no netdev");
}

static void show_qps(const struct roce_qps *qps)
{
	if (!qps || !is_known("QPs", qps->unknown))
		return;
	for_each(group, qps)
		row(group == qps->items ? "QPs" : "",
		    group->pid == NONE ? "%llu with DSCP %llu and SL %llu, of %s" :
					 "%llu with DSCP %llu and SL %llu, of %s (pid %llu)",
		    group->count, group->dscp, group->sl, group->name ?: "a hidden process",
		    group->pid);
}

static void show_text(const struct roce_host *host)
{
	for_each(port, &host->ports) {
		struct roce_place at = roce_place(port, 0);
		__autofree char *title = roce_port_title(port);

		if (port != host->ports.items)
			print_newline();
		print_line("%s", title);
		for_each(link, &port->links) {
			struct roce_link known = roce_link_as_found(port, link);

			show_link(&(struct roce_place){ port, &known, host });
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

	print_items(&saved);
	open_array("paths", NULL);
	for_each(port, &host->ports) {
		for_each(link, &port->links) {
			struct roce_link known = roce_link_as_found(port, link);
			u64 tos = roce_effective_tos(port);

			roce_print_path(port, &known, tos == NONE ? other_tos(port, link) : tos);
		}
	}
	print_close();
	value_free(&saved);
}

static int run_show(const struct args *args)
{
	struct roce_job job;
	int status;

	if (conf && (args->json || roce_options.watch.traffic || roce_options.watch.lldp))
		return fail(STATUS_USAGE, "--conf cannot be used with --json, -i or --lldp");
	status = roce_job_start(&job, ROCE_SHOW, args);
	if (!status) {
		roce_options.watch.qps = !conf;
		roce_job_read(&job);
		if (conf)
			roce_print_conf(&job);
		else if (args->json)
			status = document_write(&host_format, HOST_VERSION_SETTINGS, NULL,
						show_json, &job.host);
		else
			show_text(&job.host);
	}
	roce_job_free(&job);
	return status;
}

static const struct opt show_opts[] = {
	{ "conf", 0, OPT_FLAG, &conf, NULL, "print the settings as a profile for 'roce apply'" },
	ROCE_WATCH_OPTIONS, ROCE_FROM_OPTION, {}
};

const struct command roce_show_command = {
	.name = "roce show",
	.summary = "Show RoCE's path, flow control and congestion control",
	.example = "--conf >roce.conf",
	.run = run_show,
	.opts = show_opts,
	PORT_OPERANDS,
};
