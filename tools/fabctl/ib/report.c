// SPDX-License-Identifier: GPL-2.0
/* The report of ib apply, ib verify and ib restore. */

#include "ib/report.h"
#include "ib/rules.h"
#include "lib/print.h"
#include "survey/report.h"

#define SHOWN_MISSING	10

static const char * const result_names[] = { "in_order", "written", "drift", "failed" };
static const char * const count_formats[] = {
	": %s in order", ", %s written", ", %s with drift", ", %s failed\n"
};

static void print_attributes(const char *key, const char *verb, u32 attributes, bool is_switch)
{
	open_array(key, attributes ? verb : NO_TEXT);
	if (attributes & IB_SETTING)
		print_string(NULL, " %s", ib_setting_name(is_switch));
	for (unsigned int block = 0; attributes >= IB_BLOCK(block); block++) {
		__autofree char *name = xasprintf("%s[%u]", IB_TABLE_NAME, block);

		if (attributes & IB_BLOCK(block))
			print_string(NULL, " %s", name);
	}
	print_close();
}

/* A rule's advice is printed after its last finding. */
static void print_differences(const struct findings *findings)
{
	open_array("differences", NO_TEXT);
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = &findings->items[i];

		open_object(NULL, NO_TEXT);
		print_string("field", "  %s", finding->subject);
		print_value("wanted", ": wanted %s", &finding->wanted);
		print_value("found", ", found %s\n", &finding->found);
		print_close();
		if (finding->rule->advice &&
		    (i + 1 == findings->count || finding[1].rule != finding->rule))
			print_line("  %s", finding->rule->advice);
	}
	print_close();
}

/* Text omits the differences that a write fixed, or a first run would print pages per node. */
static struct findings differences_of(const struct ib_sweep *sweep, size_t index)
{
	enum ib_result result = ib_result_of(sweep, index);

	if (result == IB_DRIFT || (result == IB_WRITTEN && print_is_json()))
		return ib_check_node(sweep, index, result == IB_WRITTEN);
	return (struct findings){};
}

static void print_node(const struct ib_sweep *sweep, size_t index, const struct ib_history *history)
{
	const struct ib_node *node = &sweep->fabric->nodes.items[index];
	const struct ib_agent *agent = &sweep->agents[index];
	struct findings differences = differences_of(sweep, index);
	enum ib_result result = ib_result_of(sweep, index);

	open_object(NULL, NO_TEXT);
	print_string("result", "%s: ", result_names[result]);
	survey_print_identity(&node->id);
	if (sweep->mode.dry_run)
		print_attributes("would_write", ": would write", agent->to_write, node->is_switch);
	else
		print_attributes("wrote", result == IB_DRIFT ? ": still differs after writing" :
				 ": wrote", agent->written, node->is_switch);
	if (node->cause)
		print_string("cause", ": %s", node->cause);
	if (history)
		print_bool("new", NO_TEXT, history->changed[index]);
	print_newline();
	print_differences(&differences);
	print_close();
	findings_free(&differences);
}

/* Each JSON document must stand alone, so it repeats problems that persist. */
static bool is_shown(const struct ib_sweep *sweep, size_t index, const struct ib_history *history)
{
	if (history && (history->changed[index] || !print_is_json()) && history->round > 1)
		return history->changed[index];
	return ib_result_of(sweep, index) != IB_IN_ORDER || sweep->agents[index].to_write;
}

/* The worst results come last, so that they stay visible on a terminal. */
static void print_nodes(const struct ib_sweep *sweep, const struct ib_history *history)
{
	open_array("results", NO_TEXT);
	for (enum ib_result result = IB_IN_ORDER; result <= IB_FAILED; result++)
		for (size_t i = 0; i < sweep->fabric->nodes.count; i++)
			if (ib_result_of(sweep, i) == result && is_shown(sweep, i, history))
				print_node(sweep, i, history);
	print_close();
}

/* Text does not list the nodes that --only skips; it counts them under "not covered". */
static void print_passed_over(const struct ib_fabric *fabric)
{
	struct survey survey = {};

	for_each(node, &fabric->nodes)
		if (node->skip && (print_is_json() || node->skip != IB_SKIP_NOT_NAMED))
			survey_add_member(&survey.passed_over, &node->id,
					  ib_skip_causes[node->skip]);
	survey_sort(&survey);
	survey_print_passed_over(&survey);
	survey_free(&survey);
}

/* Prints the nodes that the previous round found and the last one did not. */
static void print_lost(const struct ib_history *history)
{
	open_array("lost", NO_TEXT);
	for_each(entry, history) {
		if (entry->is_gap || entry->round + 1 != history->round)
			continue;
		open_object(NULL, "lost: ");
		survey_print_identity(&entry->id);
		print_newline();
		print_close();
	}
	print_close();
}

static void print_expected(u64 count, const struct ib_missing *missing)
{
	if (count != NONE)
		print_uint("expected",
			   missing->miscounted ? "but the count should be %s\n" : NO_TEXT, count);
	if (missing->nodes.count)
		print_line("but %zu of the snapshot's %s missing", missing->nodes.count,
			   missing->nodes.count == 1 ? "nodes is" : "nodes are");
	if (missing->links.count)
		print_line("but %zu of the snapshot's %s lost or slower", missing->links.count,
			   missing->links.count == 1 ? "links is" : "links are");
}

static void print_counts(const struct ib_sweep *sweep, const size_t counts[IB_RESULTS])
{
	size_t nodes = sweep->fabric->nodes.count - counts[IB_PASSED_OVER];

	print_uint("nodes", nodes == 1 ? "%s node" : "%s nodes", nodes);
	for (enum ib_result result = IB_IN_ORDER; result <= IB_FAILED; result++)
		print_uint(result_names[result], count_formats[result], counts[result]);
}

static void print_not_covered(const struct findings *notes)
{
	open_array("not_covered", NO_TEXT);
	for_each(finding, notes)
		print_string(NULL, "not covered: %s\n", finding->message);
	print_close();
}

static void print_verdict(bool matches, const char *off)
{
	print_string("off", NO_TEXT, off);
	if (off && matches)
		print_line("all match, but this does not turn congestion control on: %s", off);
	print_bool("verified", matches && !off ? "verified\n" : NO_TEXT, matches && !off);
}

void ib_report(const struct ib_sweep *sweep, const struct ib_verdict *verdict,
	       const struct ib_history *history)
{
	bool notes = !history || history->notes_changed || print_is_json();

	open_object(NULL, NULL);
	print_time("time", history ? "%s\n" : NO_TEXT);
	survey_print_origin(&sweep->fabric->port.local.id);
	if (notes)
		print_passed_over(sweep->fabric);
	print_nodes(sweep, history);
	if (history)
		print_lost(history);
	if (verdict->expected) {
		survey_print_members("missing", "missing: ", &verdict->missing.nodes,
				     SHOWN_MISSING);
		survey_print_link_changes(&verdict->missing.links);
	}
	print_counts(sweep, verdict->counts);
	if (verdict->expected)
		print_expected(verdict->expected->count, &verdict->missing);
	if (notes)
		print_not_covered(&verdict->not_covered);
	if (sweep->mode.saved)
		print_bool("restored", verdict->matches ? "restored\n" : NO_TEXT, verdict->matches);
	else
		print_verdict(verdict->matches, verdict->off);
	print_close();
}
