// SPDX-License-Identifier: GPL-2.0
/* The table of a profile's keys, by which a config is parsed, merged and printed. */

#include <string.h>

#include "roce/config.h"

#define SEPARATORS	" \t\r,"
#define LAST		(PRIORITIES - 1)
#define MAX_MBITS	10000000
#define MAX_BUFFER	(1 << 30)

#define WORDS(...)	((const char * const[]){ __VA_ARGS__, NULL })
#define ONLY_WORDS	.max = NONE
#define ONE(member)	offsetof(struct roce_config, member), 1
#define EACH(member)	offsetof(struct roce_config, member), PRIORITIES

const char * const flow_control_names[] = {
	"pfc", "none", "pause", "pause-rx", "pause-tx", "keep", NULL
};

struct key {
	const char *name;
	size_t offset, count;
	u64 min, max;
	const char *const *words;	/* their values start at @max + 1 */
	enum { NUMBERS, PRIORITY_SET, DSCP_MAP } form;
};

static const struct key keys[] = {
	{ "ignore", ONE(ignore), ONLY_WORDS, WORDS("no", "yes") },
	{ "apply", ONE(apply), ONLY_WORDS, WORDS("no", "yes") },
	{ "dscp", ONE(dscp), 0, DSCPS - 1 },
	{ "priority", ONE(priority), 0, LAST },
	{ "flow-control", ONE(flow_control), ONLY_WORDS, flow_control_names },
	{ "pfc", ONE(pfc), 0, LAST, WORDS("none"), PRIORITY_SET },
	{ "trust", ONE(trust), ONLY_WORDS, WORDS("dscp", "pcp", "keep") },
	{ "dscp-map", offsetof(struct roce_config, dscp_map), 1 + DSCPS, .form = DSCP_MAP },
	{ "tos", ONE(tos), 0, TOS_KEEP - 1, WORDS("keep") },
	{ "cm-version", ONE(cm_version), ONLY_WORDS, roce_version_names },
	{ "prio-tc", EACH(prio_tc), 0, LAST },
	{ "tc-share", EACH(tc_share), 0, SHARE_WORD(0) - 1, WORDS("strict", "shaped", "vendor") },
	{ "tc-rate", EACH(tc_rate), 0, MAX_MBITS },
	{ "prio-buffer", EACH(prio_buffer), 0, LAST },
	{ "buffer-size", EACH(buffer_size), 0, MAX_BUFFER },
	{ "cable", ONE(cable), 1, 999 },
	{ "watchdog", ONE(watchdog), 0, 65534 },
	{ "mtu", ONE(mtu), 68, 65535 },
	{ "cnp-dscp", ONE(cnp_dscp), 0, DSCPS - 1 },
	{ "cnp-priority", ONE(cnp_priority), 0, LAST, WORDS("same") },
	{ "dcqcn", ONE(dcqcn), ONLY_WORDS, WORDS("off", "on") },
	{ "dcbx", ONE(dcbx), ONLY_WORDS, dcbx_owner_names },
	{}
};

static u64 *numbers_of(const struct roce_config *config, const struct key *key)
{
	return (u64 *)((char *)config + key->offset);
}

struct roce_config roce_config_empty(void)
{
	struct roce_config config;

	memset(&config, 0xff, sizeof(config));
	return config;
}

bool roce_config_is_empty(const struct roce_config *config)
{
	for (const struct key *key = keys; key->name; key++)
		if (*numbers_of(config, key) != NONE)
			return false;
	return true;
}

bool roce_config_covers(const struct roce_config *config)
{
	return config->ignore != CONFIG_YES && !roce_config_is_empty(config);
}

bool roce_config_has_settings(const struct roce_config *config)
{
	struct roce_config rest = *config;

	rest.ignore = NONE;
	rest.apply = NONE;
	return !roce_config_is_empty(&rest);
}

/* A key such as mtu is there to be written, so with it a missing dscp is an error instead. */
const char *roce_config_check_only(const struct roce_config *config)
{
	struct roce_config rest = *config;

	if (config->apply == CONFIG_NO)
		return "the profile says 'apply = no'";
	rest.flow_control = NONE;
	rest.dcqcn = NONE;
	rest.dcbx = NONE;
	if (rest.trust == CONFIG_KEEP)
		rest.trust = NONE;
	if (rest.tos == TOS_KEEP)
		rest.tos = NONE;
	return roce_config_has_settings(&rest) ? NULL : "the profile states no dscp and priority";
}

struct roce_config roce_config_without_link(const struct roce_config *config)
{
	struct roce_config part = roce_config_empty();

	part.apply = config->apply;
	part.dscp = config->dscp;
	part.priority = config->priority;
	part.flow_control = FLOW_KEEP;
	part.trust = CONFIG_KEEP;
	part.tos = config->tos;
	part.cm_version = config->cm_version;
	part.mtu = config->mtu;
	return part;
}

static char *bad_value(const struct key *key, const char *word)
{
	char *text = xasprintf("%s takes ", key->name);
	u64 number;

	if (key->max != NONE)
		append(&text, "a number from %llu to %llu", key->min, key->max);
	for (size_t i = 0; key->words && key->words[i]; i++)
		append(&text, "%s%s", !i && key->max == NONE ? "" :
		       key->words[i + 1] ? ", " : " or ", key->words[i]);
	append(&text, ", not '%.40s'", word);
	if (key->max == DSCPS - 1 && parse_u64(word, 10, &number) && number < TOS_KEEP)
		append(&text, "; the DSCP in that ToS is %llu", number / 4);
	return text;
}

static char *parse_word(const struct key *key, const char *word, u64 *number)
{
	for (size_t i = 0; key->words && key->words[i]; i++) {
		*number = key->max + 1 + i;
		if (!strcasecmp(word, key->words[i]))
			return NULL;
	}
	if (key->max != NONE && parse_u64(word, strncasecmp(word, "0x", 2) ? 10 : 16, number) &&
	    *number >= key->min && *number <= key->max)
		return NULL;
	return bad_value(key, word);
}

static char *parse_numbers(const struct key *key, const struct strings *words, u64 *numbers)
{
	char *error = NULL;

	if (words->count != key->count)
		return xasprintf("%s takes %zu value%s, not %zu", key->name, key->count,
				 plural(key->count), words->count);
	for (size_t i = 0; i < key->count && !error; i++)
		error = parse_word(key, words->items[i], &numbers[i]);
	return error;
}

static char *parse_set(const struct key *key, const struct strings *words, u64 *set)
{
	u64 priority = 0;

	*set = 0;
	for_each(word, words) {
		char *error = parse_word(key, *word, &priority);

		if (error)
			return error;
		if (priority > key->max && words->count > 1)
			return xasprintf("%s takes priorities or none, not both", key->name);
		*set |= priority > key->max ? 0 : BIT(priority);
	}
	return NULL;
}

static bool parse_pair(const char *word, u64 *dscp, u64 *priority)
{
	__autofree char *copy = xstrdup(word);
	char *second = copy;

	return parse_u64(strsep(&second, ":"), 10, dscp) && *dscp < DSCPS && second &&
	       parse_u64(second, 10, priority) && *priority < PRIORITIES;
}

static char *parse_map(const struct strings *words, u64 *fills, u64 *map)
{
	u64 dscp, priority;

	*fills = false;
	for_each(word, words) {
		if (!strcasecmp(*word, "default")) {
			*fills = true;
			continue;
		}
		if (!parse_pair(*word, &dscp, &priority))
			return xasprintf("dscp-map takes default or pairs like 26:3, not '%.40s'",
					 *word);
		if (map[dscp] != NONE && map[dscp] != priority)
			return xasprintf("dscp-map gives DSCP %llu two priorities", dscp);
		map[dscp] = priority;
	}
	return NULL;
}

static char *parse_value(const struct key *key, const char *value, u64 *numbers)
{
	__autofree_strings struct strings words = {};
	__autofree char *copy = xstrdup(value);

	for (char *rest = copy, *word; (word = strsep(&rest, SEPARATORS));)
		if (*word)
			strings_add(&words, xstrdup(word));
	if (!words.count)
		return xasprintf("%s has no value", key->name);
	if (key->form == DSCP_MAP)
		return parse_map(&words, numbers, numbers + 1);
	if (key->form == PRIORITY_SET)
		return parse_set(key, &words, numbers);
	return parse_numbers(key, &words, numbers);
}

char *roce_config_set(struct roce_config *config, const char *name, const char *value)
{
	struct roce_config more = roce_config_empty();
	const struct key *key = keys;

	while (key->name && strcasecmp(key->name, name) != 0)
		key++;
	if (!key->name)
		return xasprintf("'%.40s' is not a profile key", name);
	return parse_value(key, value, numbers_of(&more, key)) ?:
	       roce_config_merge(config, &more, false);
}

char *roce_config_merge(struct roce_config *config, const struct roce_config *more, bool overrides)
{
	for (const struct key *key = keys; key->name; key++) {
		u64 *old = numbers_of(config, key), *new = numbers_of(more, key);

		if (*new == NONE)
			continue;
		if (!overrides && *old != NONE && memcmp(old, new, key->count * sizeof(u64)) != 0)
			return xasprintf("%s is given two values", key->name);
		memcpy(old, new, key->count * sizeof(u64));
	}
	return NULL;
}

void roce_config_override(struct roce_config *config, const struct roce_config *options)
{
	bool new_dscp = options->dscp != NONE && config->dscp != NONE &&
			options->dscp != config->dscp;
	bool new_priority = options->priority != NONE && options->priority != config->priority;

	free(roce_config_merge(config, options, true));
	if (new_dscp && config->tos < TOS_KEEP)
		config->tos = NONE;
	if ((new_dscp || new_priority) && config->dscp != NONE)
		config->dscp_map.priority[config->dscp] = NONE;
	if (options->pfc != NONE || config->pfc == NONE || config->priority == NONE)
		return;
	if (config->flow_control == FLOW_NONE && (new_priority || options->flow_control != NONE))
		config->pfc &= ~BIT(config->priority);
	else if ((config->flow_control == FLOW_PFC || config->flow_control == NONE) && new_priority)
		config->pfc |= BIT(config->priority);
}

static char *bad_shares(const u64 *shares)
{
	bool any = false;
	u64 sum = 0;

	for (int i = 0; i < PRIORITIES && *shares != NONE; i++) {
		any |= shares[i] < SHARE_WORD(0);
		sum += shares[i] < SHARE_WORD(0) ? shares[i] : 0;
	}
	return any && sum != 100 ? xasprintf("tc-share adds up to %llu, not 100", sum) : NULL;
}

static char *bad_pfc(const struct roce_config *config)
{
	u64 flow = config->flow_control == NONE ? FLOW_PFC : config->flow_control;
	bool has_priority = config->priority != NONE && config->pfc & BIT(config->priority);

	if (config->pfc == NONE)
		return NULL;
	if (flow == FLOW_PFC && (!config->pfc || (config->priority != NONE && !has_priority)))
		return xstrdup("pfc lacks RoCE's priority, but the port is to be lossless");
	if (flow == FLOW_NONE && has_priority)
		return xstrdup("pfc has RoCE's priority, but the port is to be lossy");
	if (flow == FLOW_KEEP || (flow >= FLOW_PAUSE && config->pfc))
		return xasprintf("pfc conflicts with flow-control = %s", flow_control_names[flow]);
	return NULL;
}

char *roce_config_contradiction(const struct roce_config *config)
{
	u64 mapped = config->dscp == NONE ? NONE : config->dscp_map.priority[config->dscp];

	if (config->dscp_map.fills != NONE && config->trust != NONE && config->trust != CONFIG_DSCP)
		return xstrdup("dscp-map needs trust = dscp");
	if (mapped != NONE && config->priority != NONE && mapped != config->priority)
		return xasprintf("dscp-map maps DSCP %llu to priority %llu, not %llu", config->dscp,
				 mapped, config->priority);
	return bad_pfc(config) ?: bad_shares(config->tc_share);
}

static void append_value(char **line, const struct key *key, const u64 *numbers)
{
	switch (key->form) {
	case NUMBERS:
		for (size_t i = 0; i < key->count; i++)
			if (key->words && (key->max == NONE || numbers[i] > key->max))
				append(line, " %s", key->words[numbers[i] - (key->max + 1)]);
			else
				append(line, " %llu", numbers[i]);
		break;
	case PRIORITY_SET:
		append(line, "%s", *numbers ? "" : " none");
		for (int i = 0; i < PRIORITIES; i++)
			if (*numbers & BIT(i))
				append(line, " %d", i);
		break;
	case DSCP_MAP:
		append(line, "%s", *numbers ? " default" : "");
		for (int i = 0; i < DSCPS; i++)
			if (numbers[1 + i] != NONE)
				append(line, " %d:%llu", i, numbers[1 + i]);
	}
}

struct strings roce_config_lines(const struct roce_config *config)
{
	struct strings lines = {};

	for (const struct key *key = keys; key->name; key++) {
		char *line;

		if (*numbers_of(config, key) == NONE)
			continue;
		line = xasprintf("%s =", key->name);
		append_value(&line, key, numbers_of(config, key));
		strings_add(&lines, line);
	}
	return lines;
}
