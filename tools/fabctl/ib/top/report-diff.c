// SPDX-License-Identifier: GPL-2.0
/* Comparing two results of ib top: the new, remaining and gone roots, errors and totals. */

#include <sys/stat.h>

#include "ib/top/accept.h"
#include "ib/top/report.h"
#include "lib/print.h"
#include "survey/report.h"

#define SHOWN_PER_CHANGE	5

enum root_change { NEW, STAYS, GONE, ROOT_CHANGES };

static const char * const change_names[ROOT_CHANGES] = { "new", "stays", "gone" };

static struct ib_saved_root *sorted_roots(const struct ib_saved_top *top)
{
	struct ib_saved_root *roots = xcalloc(top->roots.count + 1, sizeof(*roots));

	for (size_t i = 0; i < top->roots.count; i++)
		roots[i] = top->roots.items[i];
	qsort(roots, top->roots.count, sizeof(*roots), identity_order);
	return roots;
}

static bool changed_kind(const struct ib_saved_root *root, const struct ib_saved_root *earlier)
{
	return earlier && strcmp(root->kind, earlier->kind) != 0;
}

static void print_root(enum root_change change, const struct ib_saved_root *root,
		       const struct ib_saved_root *earlier)
{
	open_object(NULL, "  ");
	print_string("change", "%s: ", change_names[change]);
	survey_print_port(&root->id);
	if (changed_kind(root, earlier))
		print_string("earlier_kind", ": was %s", earlier->kind);
	print_string("kind", changed_kind(root, earlier) ? ", is %s; ports behind it:" :
		     ": %s; ports behind it:", root->kind);
	if (earlier)
		print_uint("from", change == GONE ? " %s" : " %s, now", earlier->victims);
	if (change != GONE)
		print_uint("to", " %s", root->victims);
	print_newline();
	print_close();
}

/* Prints roots in rank order. Returns how many of them count as a difference. */
static size_t print_roots(enum root_change change, const struct ib_saved_top *own,
			  const struct ib_saved_top *other)
{
	__autofree struct ib_saved_root *others = sorted_roots(other);
	size_t shown = 0, hidden = 0, differing = 0;

	for_each(root, &own->roots) {
		const struct ib_saved_root *same = bsearch(root, others, other->roots.count,
							   sizeof(*root), identity_order);

		if (change == STAYS ? !same : !!same)
			continue;
		differing += !same || changed_kind(root, same);
		if (print_shows(shown++, SHOWN_PER_CHANGE) || changed_kind(root, same))
			print_root(change, root, change == GONE ? root : same);
		else
			hidden++;
	}
	if (hidden)
		print_line("  %s: %zu more", change_names[change], hidden);
	return differing;
}

static void print_rise(const struct ib_rise *rise)
{
	const char *format = ": %s";

	open_object(NULL, rise->before ? "  more errors: " : "  errors of unknown age: ");
	survey_print_port(&rise->now->id);
	open_object("counters", NO_TEXT);
	for (enum ib_counter i = IB_FIRST_ERROR; i < IB_COUNTERS; i++) {
		if (rise->now->totals[i] <= (rise->before ? rise->before[i] : 0))
			continue;
		if (!print_is_json())
			print_string(NULL, format, ib_counter_name(i));
		open_object(ib_counter_name(i), NO_TEXT);
		if (rise->before)
			print_uint("from", " %s, now", rise->before[i]);
		else
			print_null("from", NO_TEXT);
		print_uint("to", " %s", rise->now->totals[i]);
		print_close();
		format = "; %s";
	}
	print_close();
	print_newline();
	print_close();
}

/* Returns whether a counter is known to have risen. */
static bool print_rises(const struct ib_saved_top *before, const struct ib_saved_top *now)
{
	struct ib_rises rises;
	bool rose;

	if (!before->has_error_totals || !now->has_error_totals) {
		print_null(IB_KEY_ERROR_TOTALS,
			   "  error totals: not compared, since an older fabctl saved none\n");
		return false;
	}
	rises = ib_find_rises(before, now, IB_FIRST_ERROR);
	rose = rises.count && rises.items[0].before;
	open_array(IB_KEY_ERROR_TOTALS, NO_TEXT);
	for (size_t i = 0; i < rises.count && print_shows(i, SHOWN_PER_CHANGE); i++)
		print_rise(&rises.items[i]);
	print_more("  ", rises.count, SHOWN_PER_CHANGE);
	print_close();
	free(rises.items);
	return rose;
}

static void print_total(enum ib_total total, u64 before, u64 now)
{
	bool shown = before != now || total == IB_WAITING;

	open_object(ib_total_names[total].key, NO_TEXT);
	if (shown)
		print_line("  %s: %llu, now %llu", ib_total_names[total].words, before, now);
	print_uint("from", NO_TEXT, before);
	print_uint("to", NO_TEXT, now);
	print_close();
}

/* Returns whether the results are the same. Rates never repeat exactly, so they are ignored. */
static bool compare(const struct ib_saved_top *before, const struct ib_saved_top *now)
{
	bool complete = before->complete && now->complete, same;

	print_string("since", "since %s:\n", before->time);
	open_array("roots", NO_TEXT);
	same = !print_roots(NEW, now, before);
	same &= !print_roots(STAYS, now, before);
	same &= !print_roots(GONE, before, now);
	print_close();
	same &= !print_rises(before, now);

	for (enum ib_total i = 0; i < IB_TOTALS; i++) {
		print_total(i, before->totals[i], now->totals[i]);
		same &= i == IB_WAITING || before->totals[i] == now->totals[i];
	}
	open_object("gbps_to_hosts", NO_TEXT);
	print_double("from", "  Gb/s to hosts: %s", before->gbps, 1);
	print_double("to", ", now %s\n", now->gbps, 1);
	print_close();
	print_bool("complete", complete ? NO_TEXT :
		   "  some counters were unknown, and may hide a root\n", complete);
	print_bool("identical", NO_TEXT, same);
	return same;
}

void ib_top_print_comparison(const struct ib_saved_top *before, const struct ib_top *top)
{
	struct ib_saved_top now = ib_saved_top_of(top);

	open_object("comparison", NO_TEXT);
	compare(before, &now);
	print_close();
	ib_saved_top_free(&now);
}

/* The first file has already been read once, to detect its format. */
int ib_top_diff(char **paths, char **why)
{
	struct ib_saved_top before = {}, now = {};
	struct stat file;
	int status;

	*why = NULL;
	if (!strcmp(paths[0], "-") || stat(paths[0], &file) || !S_ISREG(file.st_mode))
		return fail_why(why, STATUS_USAGE,
				"the first result of 'ib top' must be a file, and not a pipe");
	status = document_load(&ib_top_format, paths[0], &before, why) ?:
		 document_load(&ib_top_format, paths[1], &now, why);
	if (!status) {
		fold_printing();
		open_object(NULL, NULL);
		status = compare(&before, &now) ? STATUS_OK : STATUS_FAILED;
		print_close();
	}
	ib_saved_top_free(&before);
	ib_saved_top_free(&now);
	return status;
}
