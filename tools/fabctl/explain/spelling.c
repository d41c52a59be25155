// SPDX-License-Identifier: GPL-2.0
/* The ways in which people, and exporters, spell a counter's name. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "catalogue/metrics.h"
#include "explain/spelling.h"
#include "host/roce.h"

#define NODE_INFINIBAND	"node_infiniband_"
#define NODE_ETHTOOL	"node_ethtool_"
#define SYSFS_DIR	"counters/"

/* node_exporter's ethtool collector spells these out. */
static const struct {
	const char *theirs, *ours;
} ethtool_words[] = {
	{ "received_", "rx_" },
	{ "transmitted_", "tx_" },
};

/* What follows the @prefix, or NULL */
static const char *after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static char *of_metric(const char *metric)
{
	const char *rest = after(metric, NODE_INFINIBAND);

	for_each(entry, catalogue_names())
		if (same_string(rest, entry->node_exporter) ||
		    same_string(rest ?: metric, entry->perfquery))
			return xstrdup(entry->name);
	if (rest)
		return xstrdup(rest);

	rest = after(metric, NODE_ETHTOOL);
	for (size_t i = 0; rest && i < ARRAY_SIZE(ethtool_words); i++)
		if (after(rest, ethtool_words[i].theirs))
			return xasprintf("%s%s", ethtool_words[i].ours,
					 after(rest, ethtool_words[i].theirs));
	return xstrdup(rest ?: after(metric, METRIC_PREFIX) ?: metric);
}

bool is_value(const char *text)
{
	return isdigit((u8)*text) && !text[strspn(text, "0123456789.e+] \t\r")];
}

/* Up to its labels or its value */
static int name_length(const char *word)
{
	int length = 0;

	for (; word[length] && !strchr("{:\r", word[length]); length++) {
		size_t gap = strspn(word + length, " \t=");

		if (gap && is_value(word + length + gap))
			break;
	}
	return length;
}

char *plain_name(const char *word)
{
	const char *dir = strstr(word, SYSFS_DIR);
	char *lower, *suffix, *name;

	word = dir ? dir + strlen(SYSFS_DIR) : word + strspn(word, " \t[");
	lower = xasprintf("%.*s", name_length(word), word);
	for (char *c = lower; *c; c++)
		*c = *c == '-' ? '_' : tolower((u8)*c);
	suffix = strrchr(lower, '_');
	if (suffix && !strcmp(suffix, METRIC_SUFFIX))
		*suffix = '\0';
	name = of_metric(lower);
	free(lower);
	return name;
}

/* By letters and digits alone, since a metric's name keeps neither blanks nor case */
static bool sounds_like(const char *a, const char *b)
{
	for (;; a++, b++) {
		while (*a && isascii(*a) && !isalnum((u8)*a))
			a++;
		while (*b && isascii(*b) && !isalnum((u8)*b))
			b++;
		if (tolower((u8)*a) != tolower((u8)*b))
			return false;
		if (!*a)
			return true;
	}
}

/* A metric's name leaves the priority out. */
static char *spelling_of(const char *known, const char *plain)
{
	const char *pattern = strstr(known, PRIORITY_PATTERN);

	if (sounds_like(known, plain))
		return xstrdup(known);
	for (int priority = -1; pattern && priority < PRIORITIES; priority++) {
		char digit[] = { priority < 0 ? '\0' : '0' + priority, '\0' };
		char *name = xasprintf("%.*s%s%s", (int)(pattern - known), known, digit,
				       pattern + strlen(PRIORITY_PATTERN));
		bool same = sounds_like(name, plain);

		if (same && priority >= 0)
			return name;
		free(name);
		if (same)
			return xstrdup(known);
	}
	return NULL;
}

char *spelling_in(const struct catalogue_name *entry, const char *plain)
{
	if (entry->info->group->has_vport && is_vport(plain))
		return sounds_like(entry->name, plain + strlen(VPORT_PREFIX)) ?
			       xasprintf(VPORT_PREFIX "%s", entry->name) : NULL;
	if (same_string(entry->info->metric, plain))
		return xstrdup(entry->name);
	return spelling_of(entry->name, plain);
}
