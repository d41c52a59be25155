// SPDX-License-Identifier: GPL-2.0
/* Printing ports, paths and findings, as text and as JSON. */

#include "lib/print.h"
#include "roce/report.h"

char *roce_port_title(const struct roce_port *port)
{
	char *title = xasprintf("%s/%llu", port->device, port->number);

	if (port->netdev)
		append(&title, " (%s%s)", port->netdev, roce_port_is_up(port) ? "" : ", down");
	return title;
}

void roce_print_identity(const struct roce_port *port)
{
	print_string("device", NO_TEXT, port->device);
	print_uint("port", NO_TEXT, port->number);
	print_string("netdev", NO_TEXT, port->netdev);
}

static u64 place_of(const char *unknown, const u64 *map, u64 priority)
{
	return unknown || priority == NONE ? NONE : map[priority];
}

/* Returns NULL if the flow control is unknown. */
static const char *flow_control_of(const struct roce_link *link, u64 priority)
{
	if (roce_has_pfc(link, priority))
		return flow_control_names[FLOW_PFC];
	if (roce_has_pause(link))
		return flow_control_names[FLOW_PAUSE];
	if (link->pfc.unknown || (priority == NONE && link->pfc.priorities))
		return NULL;
	return flow_control_names[FLOW_NONE];
}

char *roce_path_text(const struct roce_port *port, const struct roce_link *link, u64 tos)
{
	struct roce_path path = roce_path_of(port, link, tos);
	u64 class = place_of(link->ets.unknown, link->ets.prio_tc, path.priority);
	u64 buffer = place_of(link->buffers.unknown, link->buffers.prio_buffer, path.priority);
	const char *flow = flow_control_of(link, path.priority);
	char *text = NULL;

	if (roce_effective_tos(port) == tos)
		append(&text, "%sToS %llu%s > ", roce_forced_tos(port) == NONE ? "" : "forced ",
		       tos,
		       roce_tos_may_be_forced(port) ? "?" : "");
	else if (roce_effective_tos(port) == NONE)
		append(&text, "ToS ? > ");
	append(&text, "DSCP %llu", dscp_of(tos));
	append(&text, path.priority == NONE ? " > priority ?" : " > priority %llu%s", path.priority,
	       path.assumed ? "?" : "");
	if (class != NONE)
		append(&text, " > class %llu", class);
	if (buffer != NONE)
		append(&text, " > buffer %llu", buffer);
	append(&text, " > %s", !flow ? "PFC ?" : roce_has_pfc(link, path.priority) ? "PFC" :
	       roce_has_pause(link) ? "global pause" : "no PFC");
	return text;
}

void roce_print_path(const struct roce_port *port, const struct roce_link *link, u64 tos)
{
	struct roce_path path = roce_path_of(port, link, tos);

	open_object(NULL, NO_TEXT);
	print_string("device", NO_TEXT, port->device);
	print_uint("port", NO_TEXT, port->number);
	print_string("link", NO_TEXT, link->netdev);
	print_known("tos", NO_TEXT, roce_effective_tos(port) == tos ? tos : NONE);
	print_bool("tos_forced", NO_TEXT, roce_forced_tos(port) == tos);
	print_uint("dscp", NO_TEXT, dscp_of(tos));
	print_known("priority", NO_TEXT, path.priority);
	print_bool("priority_assumed", NO_TEXT, path.assumed);
	print_known("class", NO_TEXT,
		    place_of(link->ets.unknown, link->ets.prio_tc, path.priority));
	print_known("buffer", NO_TEXT,
		    place_of(link->buffers.unknown, link->buffers.prio_buffer, path.priority));
	print_string("flow_control", NO_TEXT, flow_control_of(link, path.priority));
	print_close();
}

void roce_print_wrapped(const char *head, int hang, const char *format, ...)
{
	__autofree char *text = format_args(format);

	print_wrapped(head, hang, ROCE_WIDTH, text);
}

/* A command is never wrapped, so that it can be pasted. */
void roce_print_finding(const struct finding *finding)
{
	const struct rule *rule = finding->rule;
	const char *severity = severity_name(finding_severity(finding));
	const char *advice = finding_advice(finding);

	roce_print_wrapped("  ", 2, "%s [%s] %s%s%s%s%s", severity, rule->name, finding->message,
			   rule->cost ? " " : "", rule->cost ?: "", advice ? " " : "",
			   advice ?: "");

	open_object(NULL, NO_TEXT);
	print_string("rule", NO_TEXT, rule->name);
	print_string("severity", NO_TEXT, severity);
	print_string("subject", NO_TEXT, finding->subject);
	if (finding->found.type == VALUE_NUMBER)
		print_value("pid", NO_TEXT, &finding->found);
	print_string("message", NO_TEXT, finding->message);
	print_string("cost", NO_TEXT, rule->cost);
	print_string("advice", NO_TEXT, advice);
	open_array("commands", NO_TEXT);
	for_each(command, &finding->commands)
		print_string(NULL, "      %s\n", *command);
	print_close();
	print_close();
}
