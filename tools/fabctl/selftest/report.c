// SPDX-License-Identifier: GPL-2.0
/*
 * The report of fabctl selftest, as ASCII that fits a mail. It has no name of a device or
 * netdev, since one can hold an address or whatever its owner chose.
 */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cmdline.h"
#include "lib/print.h"
#include "selftest/reads.h"
#include "selftest/report.h"

#define MAIL_WIDTH	72
#define FACT_HANG	10
#define CASE_HANG	16

static __printf(3, 4) void say(const char *head, int hang, const char *format, ...)
{
	char *text, *padded = xasprintf("%-*s", *head ? hang : 0, head);
	va_list args;

	va_start(args, format);
	text = xvasprintf(format, args);
	va_end(args);
	for (char *c = text; *c; c++)
		if (!isprint((u8)*c))
			*c = '?';
	print_wrapped(padded, hang, MAIL_WIDTH, text);
	free(padded);
	free(text);
}

static const char *layer_text(const struct port *port)
{
	return port->layer == LAYER_ETHERNET ? "Ethernet" :
	       port->layer == LAYER_INFINIBAND ? "InfiniBand" : "another link layer";
}

static void print_nic(const struct port *port, const struct versions *versions)
{
	char *nic = xstrdup(port->model ?: port->pci ? "unknown" : "none (software)");

	if (versions->subsystem)
		append(&nic, ", subsystem %s", versions->subsystem);
	if (port->board)
		append(&nic, ", board %s", port->board);
	say("NIC:", FACT_HANG, "%s", nic);
	say("Port:", FACT_HANG, "%llu, %s%s", port->number, layer_text(port),
	    port->is_virtual ? ", virtual" : "");
	if (port->pci)
		say("Firmware:", FACT_HANG, "%s", port->firmware ?: "unknown");
	free(nic);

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
	char *modules = NULL;

	print_string("kernel", NO_TEXT, versions->kernel);
	print_string("machine", NO_TEXT, versions->machine);
	open_array("modules", NO_TEXT);
	for_each(module, &versions->modules) {
		append(&modules, "%s%s (%s%s%s)", modules ? ", " : "", module->name, module->origin,
		       module->version ? ", " : "", module->version ?: "");
		open_object(NULL, NO_TEXT);
		print_string("name", NO_TEXT, module->name);
		print_string("origin", NO_TEXT, module->origin);
		print_string("version", NO_TEXT, module->version);
		print_close();
	}
	print_close();
	say("Kernel:", FACT_HANG, "%s on %s", versions->kernel, versions->machine);
	say("Modules:", FACT_HANG, "%s", modules ?: "unknown");
	free(modules);
}

static void print_sweep(const struct sweep_cost *sweep)
{
	char *text;

	open_object("sweep", NO_TEXT);
	print_string("unknown", NO_TEXT, sweep->unknown);
	print_known("files", NO_TEXT, sweep->unknown ? NONE : sweep->files);
	print_known("sysfs_microseconds", NO_TEXT, sweep->unknown ? NONE : sweep->sysfs);
	print_known("netlink_microseconds", NO_TEXT, sweep->unknown ? NONE : sweep->netlink);
	print_close();
	if (sweep->unknown) {
		say("Sweep:", FACT_HANG, "unknown: %s", sweep->unknown);
		return;
	}
	text = xasprintf("%.1f ms for %llu files of sysfs", sweep->sysfs / 1e3, sweep->files);
	if (sweep->netlink != NONE)
		append(&text, ", %.1f ms by netlink", sweep->netlink / 1e3);
	say("Sweep:", FACT_HANG, "%s", text);
	free(text);
}

static void print_counting(const struct outcome *control)
{
	const char *no_set = control->unknown ?: control->set.unknown;

	print_bool("own_set", NO_TEXT, !no_set);
	print_string("no_set", NO_TEXT, no_set);
	if (!no_set)
		say("Counted:", FACT_HANG, "in a set of its own");
	else if (!control->unknown)
		say("Counted:", FACT_HANG, "on the whole port, for lack of a set: %s", no_set);
}

static void print_counter(const struct counter_proof *counter, const struct trial_proof *trial,
			  bool has_set)
{
	char *text = xasprintf("%s%s", counter->name, counter->inferred ? "*" : "");
	char *head = xasprintf("  %s", proof_names[counter->proof]);

	if (counter->change != NONE)
		append(&text, " +%llu%s", counter->change,
		       has_set && !counter->in_set ? " on the port" : "");
	if (counter->why && !trial->missed)
		append(&text, ": %s", counter->why);
	if (counter->proof == PROOF_ABSENT)
		append(&text, ": not on this driver");
	say(head, CASE_HANG, "%s", text);
	free(head);
	free(text);

	open_object(NULL, NO_TEXT);
	print_string("name", NO_TEXT, counter->name);
	print_string("verdict", NO_TEXT, proof_names[counter->proof]);
	print_bool("inferred", NO_TEXT, counter->inferred);
	print_known("change", NO_TEXT, counter->change);
	print_string("counted", NO_TEXT,
		     counter->change == NONE ? NULL : counter->in_set ? "set" : "port");
	print_string("why", NO_TEXT, counter->why);
	print_close();
}

static void print_statuses(const struct outcome *outcome)
{
	const char *send = outcome->unknown ? NULL : status_name(outcome->send);
	const char *receive = outcome->unknown ? NULL : status_name(outcome->receive);
	const char *event = outcome->overflowed ? "IBV_EVENT_CQ_ERR" : NULL;
	u64 vendor = outcome->unknown ? NONE : outcome->vendor_error;
	char *text = copy_string(send ?: event);

	if (receive)
		append(&text, "%sreceive %s", text ? ", " : "", receive);
	if (vendor && vendor != NONE)
		append(&text, ", vendor error %#llx", vendor);
	if (text)
		say("  status", CASE_HANG, "%s", text);
	free(text);
	print_string("status", NO_TEXT, send);
	print_string("receive_status", NO_TEXT, receive);
	print_string("event", NO_TEXT, event);
	print_known("vendor_error", NO_TEXT, vendor);
}

static void print_others(const struct counters *others)
{
	char *text = NULL;

	open_array("also_moved", NO_TEXT);
	for_each(counter, others) {
		append(&text, "%s%s +%llu", text ? ", " : "", counter->name, counter->change);
		open_object(NULL, NO_TEXT);
		print_string("name", NO_TEXT, counter->name);
		print_uint("change", NO_TEXT, counter->change);
		print_close();
	}
	print_close();
	if (text)
		say("  also moved", CASE_HANG, "%s", text);
	free(text);
}

static void print_trial(const struct selftest *test, const struct selftest_proof *proof,
			enum test_case_id id)
{
	const struct outcome *control = &test->outcomes[TEST_CONTROL];
	const struct trial_proof *trial = &proof->trials[id];

	open_object(NULL, NO_TEXT);
	say("", 2, "%s: %s", trials[id].name, trials[id].what);
	print_string("name", NO_TEXT, trials[id].name);
	print_string("verdict", NO_TEXT, proof_names[trial->proof]);
	print_statuses(&test->outcomes[id]);
	print_string("missed", NO_TEXT, trial->missed);
	if (trial->missed)
		say("  missed", CASE_HANG, "%s", trial->missed);
	open_array("counters", NO_TEXT);
	for_each(counter, &trial->counters)
		print_counter(counter, trial, !control->set.unknown);
	print_close();
	if (!trial->counters.count && trial->proof == PROOF_ABSENT)
		say("  absent", CASE_HANG, "this driver has no counter for it");
	print_others(&trial->others);
	print_close();
}

/* Without the plain send no other was tried, and the text spares the reader that list. */
static void print_trials(const struct selftest *test, const struct selftest_proof *proof)
{
	bool has_inferred = false;

	if (proof->trials[TEST_CONTROL].missed && !print_is_json())
		return;
	print_newline();
	open_array("trials", NO_TEXT);
	for (enum test_case_id id = FIRST_FAILURE; id < TEST_CASES; id++) {
		print_trial(test, proof, id);
		for_each(counter, &proof->trials[id].counters)
			has_inferred |= counter->inferred;
	}
	print_close();
	if (has_inferred)
		print_line("* That this failure should move it is inferred from its name.");
}

static void print_unprovoked(const struct strings *names)
{
	char *text = NULL;

	open_array("unprovoked", NO_TEXT);
	for_each(name, names) {
		append(&text, "%s%s", text ? ", " : "", *name);
		print_string(NULL, NO_TEXT, *name);
	}
	print_close();
	if (!text)
		return;
	print_newline();
	say("", 2, "Counters that it has no trial for: %s", text);
	free(text);
}

static void print_reads(const struct selftest *test)
{
	bool is_first = true;

	open_array("reads", NO_TEXT);
	for (size_t i = 0; i < READS; i++) {
		const struct doubtful_read *read = &doubtful_reads[i];
		const char *why = test->reads[i].unknown;

		if (!read_applies(read, test->port))
			continue;
		if (is_first) {
			print_newline();
			print_line("Reads that are unconfirmed on NICs:");
		}
		is_first = false;
		say(why ? "  unread" : "  worked", FACT_HANG, "%s%s%s", read->what, why ? ": " : "",
		    why ?: "");
		open_object(NULL, NO_TEXT);
		print_string("name", NO_TEXT, read->name);
		print_bool("worked", NO_TEXT, !why);
		print_string("why", NO_TEXT, why);
		print_close();
	}
	print_close();
}

static void print_result(const struct selftest *test, const struct selftest_proof *proof)
{
	const char *missed = proof->trials[TEST_CONTROL].missed;
	bool is_lost = missed && !test->outcomes[TEST_CONTROL].unknown;
	const size_t *totals = proof->totals;
	char *why = NULL;

	if (proof->blind && (test->counters.unknown || !missed))
		why = xstrdup(proof->blind);
	else if (missed)
		why = xasprintf("%s%s", is_lost ? "in a plain send, " : "", missed);
	else if (!test->counters.count)
		why = xstrdup("the port has no counters");
	print_newline();
	if (why)
		say("", 0, "Nothing could be confirmed: %s.", why);
	else
		say("", 0, "%s: %zu confirmed, %zu contradicted, %zu unknown, %zu absent.",
		    totals[PROOF_CONFIRMED] ? "Counters" : "Nothing could be confirmed",
		    totals[PROOF_CONFIRMED], totals[PROOF_CONTRADICTED], totals[PROOF_UNKNOWN],
		    totals[PROOF_ABSENT]);
	print_string("unknown", NO_TEXT, why);
	open_object("totals", NO_TEXT);
	for (size_t i = 0; i < PROOFS; i++)
		print_uint(proof_names[i], NO_TEXT, totals[i]);
	print_close();
	print_bool("passed", NO_TEXT, proof->passed);
	free(why);
}

void selftest_print(const struct selftest *test, const struct selftest_proof *proof)
{
	open_object(NULL, NO_TEXT);
	print_string("fabctl", "Self-test by fabctl %s\n", fabctl_version);
	print_nic(test->port, &test->versions);
	print_versions(&test->versions);
	print_sweep(&test->sweep);
	print_counting(&test->outcomes[TEST_CONTROL]);
	print_trials(test, proof);
	print_unprovoked(&proof->unprovoked);
	print_reads(test);
	print_result(test, proof);
	print_close();
}
