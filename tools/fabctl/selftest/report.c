// SPDX-License-Identifier: GPL-2.0
/*
 * The report of fabctl selftest, as ASCII that fits an email. It names no device or netdev,
 * since such a name can contain an address or anything else that its owner chose.
 */

#include <ctype.h>

#include "cli/cmdline.h"
#include "lib/print.h"
#include "selftest/selftest.h"

#define MAIL_WIDTH	72
#define FACT_HANG	10
#define CASE_HANG	16

/* Text only: a label, and beside it a text that is wrapped with a hanging indent */
static __printf(3, 4) void print_row(const char *head, int hang, const char *format, ...)
{
	__autofree char *padded = xasprintf("%-*s", *head ? hang : 0, head);
	__autofree char *text = format_args(format);

	for (char *c = text; *c; c++)
		if (!isprint((u8)*c))
			*c = '?';
	print_wrapped(padded, hang, MAIL_WIDTH, text);
}

static const char *layer_text(const struct port *port)
{
	return port->layer == LAYER_ETHERNET ? "Ethernet" :
	       port->layer == LAYER_INFINIBAND ? "InfiniBand" : "another link layer";
}

static void print_nic(const struct port *port, const struct versions *versions)
{
	__autofree char *nic = xstrdup(port->model ?: port->pci ? "unknown" : "none (software)");

	if (versions->subsystem)
		append(&nic, ", subsystem %s", versions->subsystem);
	if (port->board)
		append(&nic, ", board %s", port->board);
	print_row("NIC:", FACT_HANG, "%s", nic);
	print_row("Port:", FACT_HANG, "%llu, %s%s", port->number, layer_text(port),
		  port->is_virtual ? ", virtual" : "");
	if (port->pci)
		print_row("Firmware:", FACT_HANG, "%s", port->firmware ?: "unknown");

	open_object("card", NO_TEXT);
	print_string("model", NO_TEXT, port->model);
	print_string("subsystem", NO_TEXT, versions->subsystem);
	print_string("board", NO_TEXT, port->board);
	print_string("firmware", NO_TEXT, port->pci ? port->firmware : NULL);
	print_uint("port", NO_TEXT, port->number);
	print_string("layer", NO_TEXT, link_layer_names[port->layer]);
	print_bool("virtual", NO_TEXT, port->is_virtual);
	print_close();
}

static void print_versions(const struct versions *versions)
{
	__autofree char *modules = NULL;

	print_string("kernel", NO_TEXT, versions->kernel);
	print_string("machine", NO_TEXT, versions->machine);
	open_array("modules", NO_TEXT);
	for_each(module, &versions->modules) {
		append_item(&modules, ", ", "%s (%s%s%s)", module->name, module->origin,
			    module->version ? ", " : "", module->version ?: "");
		open_object(NULL, NO_TEXT);
		print_string("name", NO_TEXT, module->name);
		print_string("origin", NO_TEXT, module->origin);
		print_string("version", NO_TEXT, module->version);
		print_close();
	}
	print_close();
	print_row("Kernel:", FACT_HANG, "%s on %s", versions->kernel, versions->machine);
	print_row("Modules:", FACT_HANG, "%s", modules ?: "unknown");
}

static void print_sweep(const struct sweep_cost *sweep)
{
	__autofree char *text = NULL;

	open_object("sweep", NO_TEXT);
	print_string("unknown", NO_TEXT, sweep->unknown);
	print_known("files", NO_TEXT, sweep->unknown ? NONE : sweep->files);
	print_known("sysfs_microseconds", NO_TEXT, sweep->unknown ? NONE : sweep->sysfs);
	print_known("netlink_microseconds", NO_TEXT, sweep->unknown ? NONE : sweep->netlink);
	print_close();
	if (sweep->unknown) {
		print_row("Sweep:", FACT_HANG, "unknown: %s", sweep->unknown);
		return;
	}
	text = xasprintf("%.1f ms for %llu sysfs files", sweep->sysfs / 1e3, sweep->files);
	if (sweep->netlink != NONE)
		append(&text, ", %.1f ms by netlink", sweep->netlink / 1e3);
	print_row("Sweep:", FACT_HANG, "%s", text);
}

static void print_counting(const struct outcome *control)
{
	const char *no_set = control->unknown ?: control->set.unknown;

	print_bool("own_set", NO_TEXT, !no_set);
	print_string("no_set", NO_TEXT, no_set);
	if (!no_set)
		print_row("Counted:", FACT_HANG, "in its own counter set");
	else if (!control->unknown)
		print_row("Counted:", FACT_HANG, "on the whole port, without a counter set: %s",
			  no_set);
}

static void print_counter(const struct counter_result *counter, bool missed, bool has_set)
{
	const struct finding *finding = &counter->finding;
	__autofree char *text = xasprintf("%s%s", finding->subject, counter->inferred ? "*" : "");
	__autofree char *head = xasprintf("  %s", finding->rule->name);

	if (counter->change != NONE)
		append(&text, " +%llu%s", counter->change,
		       has_set && !counter->in_set ? " on the port" : "");
	if (finding->message && !missed)
		append(&text, ": %s", finding->message);
	if (finding->rule == &selftest_rules[RESULT_ABSENT] && !finding->message)
		append(&text, ": not on this driver");
	print_row(head, CASE_HANG, "%s", text);

	open_object(NULL, NO_TEXT);
	print_string("name", NO_TEXT, finding->subject);
	print_string("verdict", NO_TEXT, finding->rule->name);
	print_bool("inferred", NO_TEXT, counter->inferred);
	print_known("change", NO_TEXT, counter->change);
	print_string("counted", NO_TEXT,
		     counter->change == NONE ? NULL : counter->in_set ? "set" : "port");
	print_string("why", NO_TEXT, finding->message);
	print_close();
}

static void print_statuses(const struct outcome *outcome)
{
	const char *send = outcome->unknown ? NULL : selftest_status_name(outcome->send);
	const char *receive = outcome->unknown ? NULL : selftest_status_name(outcome->receive);
	const char *event = outcome->overflowed ? "IBV_EVENT_CQ_ERR" : NULL;
	u64 vendor = outcome->unknown ? NONE : outcome->vendor_error;
	__autofree char *text = copy_string(send ?: event);

	if (receive)
		append_item(&text, ", ", "receive %s", receive);
	if (vendor && vendor != NONE)
		append(&text, ", vendor error %#llx", vendor);
	if (text)
		print_row("  status", CASE_HANG, "%s", text);
	print_string("status", NO_TEXT, send);
	print_string("receive_status", NO_TEXT, receive);
	print_string("event", NO_TEXT, event);
	print_known("vendor_error", NO_TEXT, vendor);
}

static void print_others(const struct counters *others)
{
	__autofree char *text = NULL;

	open_array("also_moved", NO_TEXT);
	for_each(counter, others) {
		append_item(&text, ", ", "%s +%llu", counter->name, counter->change);
		open_object(NULL, NO_TEXT);
		print_string("name", NO_TEXT, counter->name);
		print_uint("change", NO_TEXT, counter->change);
		print_close();
	}
	print_close();
	if (text)
		print_row("  also moved", CASE_HANG, "%s", text);
}

static void print_test_case(const struct selftest *test, const struct selftest_result *result,
			    enum test_case_id id)
{
	const struct outcome *control = &test->outcomes[TEST_CONTROL];
	const struct case_result *of_case = &result->test_cases[id];

	open_object(NULL, NO_TEXT);
	print_row("", 2, "%s: %s", test_cases[id].name, test_cases[id].what);
	print_string("name", NO_TEXT, test_cases[id].name);
	print_string("verdict", NO_TEXT, selftest_rules[of_case->result].name);
	print_statuses(&test->outcomes[id]);
	print_string("missed", NO_TEXT, of_case->missed);
	if (of_case->missed)
		print_row("  missed", CASE_HANG, "%s", of_case->missed);
	open_array("counters", NO_TEXT);
	for_each(counter, &of_case->counters)
		print_counter(counter, of_case->missed, !control->set.unknown);
	print_close();
	if (!of_case->counters.count && of_case->result == RESULT_ABSENT)
		print_row("  absent", CASE_HANG, "this driver has no counter for it");
	print_others(&of_case->others);
	print_close();
}

/* If the plain send failed, no other test case ran, and only JSON lists them. */
static void print_test_cases(const struct selftest *test, const struct selftest_result *result)
{
	bool has_inferred = false;

	if (result->test_cases[TEST_CONTROL].missed && !print_is_json())
		return;
	print_newline();
	open_array("trials", NO_TEXT);
	for (enum test_case_id id = FIRST_FAILURE; id < TEST_CASES; id++) {
		print_test_case(test, result, id);
		for_each(counter, &result->test_cases[id].counters)
			has_inferred |= counter->inferred;
	}
	print_close();
	if (has_inferred)
		print_line("* No measurement confirms that this failure should move the counter.");
}

static void print_unprovoked(const struct strings *names)
{
	__autofree char *text = NULL;

	open_array("unprovoked", NO_TEXT);
	for_each(name, names) {
		append_item(&text, ", ", "%s", *name);
		print_string(NULL, NO_TEXT, *name);
	}
	print_close();
	if (!text)
		return;
	print_newline();
	print_row("", 2, "Counters without a test case: %s", text);
}

static void print_probes(const struct selftest *test)
{
	bool is_first = true;

	open_array("reads", NO_TEXT);
	for (size_t i = 0; i < PROBES; i++) {
		const struct probe *probe = &probes[i];
		const char *why = test->probes[i].unknown;

		if (!probe_applies(probe, test->port))
			continue;
		if (is_first) {
			print_newline();
			print_line("Probes of reads that are unconfirmed on NICs:");
		}
		is_first = false;
		print_row(why ? "  failed" : "  worked", FACT_HANG, "%s%s%s", probe->what,
			  why ? ": " : "",
			  why ?: "");
		open_object(NULL, NO_TEXT);
		print_string("name", NO_TEXT, probe->name);
		print_bool("worked", NO_TEXT, !why);
		print_string("why", NO_TEXT, why);
		print_close();
	}
	print_close();
}

static void print_result(const struct selftest *test, const struct selftest_result *result)
{
	const char *missed = result->test_cases[TEST_CONTROL].missed;
	bool is_lost = missed && !test->outcomes[TEST_CONTROL].unknown;
	const size_t *totals = result->totals;
	__autofree char *why = NULL;

	if (result->unknown && (test->counters.unknown || !missed))
		why = xstrdup(result->unknown);
	else if (missed)
		why = xasprintf("%s%s", is_lost ? "in a plain send, " : "", missed);
	else if (!test->counters.count)
		why = xstrdup("the port has no counters");
	print_newline();
	if (why)
		print_row("", 0, "Nothing could be confirmed: %s.", why);
	else
		print_row("", 0, "%s: %zu confirmed, %zu contradicted, %zu unknown, %zu absent.",
			  totals[RESULT_CONFIRMED] ? "Counters" : "Nothing could be confirmed",
			  totals[RESULT_CONFIRMED], totals[RESULT_CONTRADICTED],
			  totals[RESULT_UNKNOWN],
			  totals[RESULT_ABSENT]);
	print_string("unknown", NO_TEXT, why);
	open_object("totals", NO_TEXT);
	for (size_t i = 0; i < RESULTS; i++)
		print_uint(selftest_rules[i].name, NO_TEXT, totals[i]);
	print_close();
	print_bool("passed", NO_TEXT, result->passed);
}

void selftest_print(const struct selftest *test, const struct selftest_result *result)
{
	open_object(NULL, NO_TEXT);
	print_string("fabctl", "Self-test by fabctl %s\n", fabctl_version);
	print_nic(test->port, &test->versions);
	print_versions(&test->versions);
	print_sweep(&test->sweep);
	print_counting(&test->outcomes[TEST_CONTROL]);
	print_test_cases(test, result);
	print_unprovoked(&result->unprovoked);
	print_probes(test);
	print_result(test, result);
	print_close();
}
