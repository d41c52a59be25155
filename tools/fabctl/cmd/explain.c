// SPDX-License-Identifier: GPL-2.0
/* fabctl explain: entries of the catalogue. */

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/commands.h"
#include "counters/metrics.h"
#include "counters/suggest.h"
#include "lib/complain.h"
#include "lib/print.h"

#define LABEL_WIDTH	14
#define LINE_WIDTH	78

static const char * const sides[] = {
	[REQUESTER] = "requester",
	[RESPONDER] = "responder",
	[EITHER] = "either",
	[SENDER] = "sender",
	[RECEIVER] = "receiver",
	[HOST] = "host",
};

static const char * const frequencies[] = {
	[NEVER] = "never",
	[RARELY] = "rarely",
	[OFTEN] = "often",
};

static bool all;

/* In text it is wrapped beside its label, and left out if there is none. */
static void print_field(const char *key, const char *label, const char *text)
{
	char *head = xasprintf("  %-*s", LABEL_WIDTH, label);

	print_string(key, NO_TEXT, text);
	print_wrapped(head, strlen(head), LINE_WIDTH, text ?: "");
	free(head);
}

static const char *shown_by(const struct counter_group *group)
{
	if (group->source == SOURCE_ETHTOOL)
		return "ethtool -S";
	return group->optional ? "fabctl counters, after 'rdma statistic set' has turned it on" :
				 "fabctl counters";
}

static void print_entry(const char *name, const struct counter_info *info, bool first)
{
	const struct counter_group *group = info->group;
	char *meaning = xasprintf("%s%s", info->meaning, is_vport(name) ? " " VPORT_MEANING : "");

	open_object(NULL, NULL);
	print_string("name", first ? "%s\n" : "\n%s\n", name);
	print_field("meaning", "Counts", meaning);
	print_field("kind", "Kind", kind_name(info->kind));
	print_field("side", "Side", sides[info->side]);
	print_field("when_healthy", "When healthy", frequencies[info->healthy]);
	print_field("cause", "Likely cause", info->cause);
	print_field("check", "Check next", info->check);
	print_field("driver", "Driver", group->driver);
	print_field("capability", "Capability", group->capability);
	print_field("shown_by", "Shown by", shown_by(group));
	print_field("inferred", "Inferred", group->inferred);
	print_close();
	free(meaning);
}

/* Whatever its case, and also from a metric's name as an alert gives it */
static char *counter_name(const char *word)
{
	bool metric = strncasecmp(word, METRIC_PREFIX, strlen(METRIC_PREFIX)) == 0;
	char *name = xstrdup(metric ? word + strlen(METRIC_PREFIX) : word);
	char *suffix;

	for (char *c = name; *c; c++)
		*c = *c == '-' ? '_' : tolower((u8)*c);
	suffix = strrchr(name, '_');
	if (metric && suffix && strcmp(suffix, METRIC_SUFFIX) == 0)
		*suffix = '\0';
	return name;
}

static int unknown_name(const char *word, const char *name)
{
	char *near = suggest_counters(name);

	if (near)
		complain("'%s' is not in the catalogue; did you mean %s?", word, near);
	else
		complain("'%s' is not in the catalogue; try 'fabctl explain --all'", word);
	free(near);
	return STATUS_USAGE;
}

/* Several drivers may have a counter of one name. */
static int explain_word(const char *word, size_t *shown)
{
	char *name = counter_name(word);
	const struct counter_info *info;
	size_t before = *shown;
	int status;

	for (size_t i = 0; (info = catalogue_at(i)); i++)
		if (catalogue_matches(info, name))
			print_entry(name, info, !(*shown)++);
	status = *shown > before ? STATUS_OK : unknown_name(word, name);
	free(name);
	return status;
}

static int run_explain(const struct args *args)
{
	const struct counter_info *info;
	int status = STATUS_OK;
	size_t shown = 0;

	if (all == !!args->count)
		return fail(STATUS_USAGE, "'fabctl explain' needs either a NAME or --all");

	for (size_t i = 0; all && (info = catalogue_at(i)); i++)
		print_entry(info->name, info, !i);
	for (int i = 0; i < args->count; i++)
		status = explain_word(args->operands[i], &shown) ?: status;
	return status;
}

static const char *name_word(size_t index)
{
	const struct counter_info *info = catalogue_at(index);

	return info ? info->name : NULL;
}

static const struct opt explain_opts[] = {
	{ "all", 0, OPT_FLAG, &all, NULL, "show the whole catalogue" },
	{}
};

const struct command explain_command = {
	.name = "explain",
	.summary = "Say what a counter means, and what to check next",
	.example = "out_of_buffer",
	.run = run_explain,
	.opts = explain_opts,
	.operands = "NAME...",
	.max_operands = INT_MAX,
	.operand_word = name_word,
};
