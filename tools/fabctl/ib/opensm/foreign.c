// SPDX-License-Identifier: GPL-2.0
/*
 * Checking the lines of an opensm.conf that do not start with an option that fabctl reads.
 * OpenSM has some 200 other options, and vendors add more, so an unknown line is accepted. The
 * exceptions are an enabled option of another congestion control scheme, one of our options
 * that is mistyped or has stray text before it, and the continuation of a wrapped line.
 */

#include <ctype.h>

#include "ib/opensm/conf.h"

#define NAME_SIZE	64
#define DIGITS		"0123456789"

/* NVIDIA's OpenSM always writes these. They act only with the options in check_nvidia(). */
static const char * const inert_options[] = {
	"congestion_control_policy_file", "cc_key_lease_period", "cc_key_protect_bit", NULL
};

/* The ccmgr plug-in's file also has most of ib_fields[], without a prefix. */
static const char * const ccmgr_options[] = {
	"enable", "num_hosts", "ca_control_map", "cct", NULL
};

/* In normalize()'s form: the prefixes of our options, and the full names that lack "cc_" */
static const char * const setting_starts[] = { "ccsw", "ccca", "cccct", "congestion", NULL };
static const char * const access_starts[] = { "cckey", "ccmax", NULL };
static const char * const access_names[] = {
	"mkey", "guid", "maxwiresmps", "transactiontimeout", "transactionretries", NULL
};

/* Our options that a one-letter typo would silently disable */
static const char * const plain_names[] = {
	"guid", "m_key", "cc_key", "max_wire_smps", "transaction_timeout", "transaction_retries",
	"congestion_control", "mlnx_congestion_control", NULL
};

/* Real OpenSM options that are only one letter away from those */
static const char * const near_options[] = { "sm_key", "am_key", "max_wire_smps2", NULL };

static bool is_one_of(const char *word, const char * const *names)
{
	while (*names && strcasecmp(word, *names) != 0)
		names++;
	return *names;
}

/* Returns the rest of @word after the first of @starts that matches, or NULL. */
static const char *after_one_of(const char *word, const char * const *starts)
{
	for (; *starts; starts++)
		if (starts_with(word, *starts))
			return word + strlen(*starts);
	return NULL;
}

static bool is_name(const char *word)
{
	const char *c = word;

	while (isalnum((u8)*c) || *c == '_')
		c++;
	return !*c && isalpha((u8)*word);
}

static const char *first_letter(const char *text)
{
	while (*text && !isalpha((u8)*text))
		text++;
	return text;
}

/* Copies the letters and digits of the name that @text starts with, in lower case. */
static void normalize(char name[NAME_SIZE], const char *text)
{
	size_t length = 0;

	for (; *text && !strchr(" \t=:", *text) && length < NAME_SIZE - 1; text++)
		if (isalnum((u8)*text))
			name[length++] = tolower((u8)*text);
	name[length] = '\0';
}

/* Copies only the option's name, because a value joined to it may be a secret key. */
static void cut_name(char name[NAME_SIZE], const char *text)
{
	char *key;

	snprintf(name, NAME_SIZE, "%s", text);
	name[strcspn(name, " \t=:" DIGITS)] = '\0';
	key = strcasestr(name, "key");
	if (key && key[3] != '_')
		key[3] = '\0';
}

static bool is_number_below(const char *value, u64 limit)
{
	u64 number;

	return parse_u64(value, 0, &number) && number < limit;
}

/* NVIDIA's two options both take 0 for "ignore", 1 for "disable" and 2 for "enable". */
static bool check_nvidia(struct opensm_line line, const char *value)
{
	static const char own[] =
		"belongs to NVIDIA's own congestion control, which fabctl does not manage";

	if (!strcasecmp(line.option, "mlnx_congestion_control")) {
		if (!is_number_below(value, 1))
			opensm_error(&line, value, own);
	} else if (!strcasecmp(line.option, "cc_key_enable")) {
		if (!is_number_below(value, 2))
			opensm_error(&line, value, own);
	} else if (!strcasecmp(line.option, "m_key_per_port")) {
		line.rule = OPENSM_ACCESS;
		if (strcasecmp(value, "false") != 0)
			opensm_warn(&line, value,
				    "fabctl sends one m_key, so a port that protects reads with its own key will not answer");
	} else {
		return is_one_of(line.option, inert_options);
	}
	return true;
}

static bool check_ccmgr(const struct opensm_line *line, const char *value)
{
	bool found = is_one_of(line->option, ccmgr_options) ||
		     (!strcasecmp(line->option, "event_plugin_name") && strcasestr(value, "ccmgr"));

	for (const struct ib_cc_field *field = ib_fields; field->name && !found; field++)
		found = !strcasecmp(line->option, field->name);
	if (found)
		opensm_error(line, value,
			     "belongs to the ccmgr plug-in, which fabctl does not manage; use OpenSM's cc_* options");
	return found;
}

/* max_wire_smps2 and guid_routing_order_file are separate OpenSM options, and must not match. */
static bool is_like_access(const char *word, const char *normalized)
{
	const char *rest = after_one_of(normalized, access_names);

	return after_one_of(normalized, access_starts) ||
	       (rest && (!*rest || *rest == '0' || (isdigit((u8)*rest) && !is_name(word))));
}

static bool has_our_name(const char *text)
{
	return strcasestr(text, "cong_setting") || strcasestr(text, "_cct");
}

static bool check_mistyped(struct opensm_line line, const char *word, const char *value)
{
	const char *text = *first_letter(word) ? first_letter(word) : first_letter(value);
	char normalized[NAME_SIZE], name[NAME_SIZE];
	bool setting;

	normalize(normalized, text);
	setting = after_one_of(normalized, setting_starts) || has_our_name(word);
	line.rule = setting ? OPENSM_SETTING : OPENSM_ACCESS;
	if (!setting && !is_like_access(word, normalized) && strncasecmp(text, "cc_", 3) != 0 &&
	    strncasecmp(text, "transaction_", 12) != 0)
		return false;

	cut_name(name, text);
	line.option = name;
	if (*word == ';' || starts_with(word, "//"))
		opensm_warn(&line, NULL, "is ignored; a comment starts with '#'");
	else if (text != word)
		opensm_error(&line, NULL, "is not an option, because of the byte 0x%02x before it",
			     (u8)*word);
	else if (!is_name(word))
		opensm_error(&line, NULL,
			     "is not an option; a name has only letters and '_', and a plain blank after it");
	else if (!strncasecmp(word, "transaction_", 12))
		opensm_warn(&line, NULL, "is not an option that fabctl knows");
	else
		opensm_error(&line, NULL, "is not an option of OpenSM's congestion control");
	return true;
}

/* Returns whether @word is @name with one letter added, dropped or changed, or two swapped. */
static bool is_typo(const char *word, const char *name)
{
	while (*name && tolower((u8)*word) == *name) {
		word++;
		name++;
	}
	return (*word && !strcasecmp(word + 1, name)) || (*name && !strcasecmp(word, name + 1)) ||
	       (*word && *name && !strcasecmp(word + 1, name + 1)) ||
	       (*word && *name && tolower((u8)word[0]) == name[1] &&
		tolower((u8)word[1]) == name[0] && name[1] && !strcasecmp(word + 2, name + 2));
}

static bool check_typo(struct opensm_line line)
{
	const char * const *name = plain_names;
	char word[NAME_SIZE];

	snprintf(word, sizeof(word), "%.*s", (int)strcspn(line.option, "=:"), line.option);
	while (*name && strcasecmp(word, *name) != 0 && !is_typo(word, *name))
		name++;
	if (!*name || is_one_of(word, near_options))
		return false;
	line.option = word;
	line.rule = OPENSM_ACCESS;
	opensm_warn(&line, NULL, "is ignored; did you mean '%s VALUE'?", *name);
	return true;
}

/* Returns whether @value contains one of plain_names[], as when two lines were joined. */
static bool has_plain_name(const char *value)
{
	for (size_t length; *value; value += length + !!value[length]) {
		length = strcspn(value, " \t=");
		for (const char * const *name = plain_names; *name; name++)
			if (value[length] && strlen(*name) == length &&
			    !strncasecmp(value, *name, length))
				return true;
	}
	return false;
}

static bool is_like_entries(const char *word)
{
	size_t start = strspn(word, ",");

	return isdigit((u8)word[start]) && word[start + 1] == ':';
}

static bool check_wrapped(struct opensm_line line, const char *word,
			  const struct opensm_line *before)
{
	if (before->number &&
	    (strchr(DIGITS ",:", *word) || !word[strspn(word, DIGITS "abcdefABCDEF")])) {
		line.option = before->option;
		line.rule = before->rule;
		opensm_error(&line, NULL,
			     "seems to continue line %zu; an option must be on one line",
			     before->number);
		return true;
	}
	if (is_like_entries(word)) {
		line.option = "cc_cct";
		opensm_error(&line, NULL, "these entries must be on the line of that option");
	}
	return false;
}

bool opensm_check_foreign(struct opensm_line line, const char *value,
			  const struct opensm_line *before)
{
	const char *word = line.option;
	char name[NAME_SIZE];

	if (check_nvidia(line, value) || check_ccmgr(&line, value) ||
	    check_mistyped(line, word, value) || check_typo(line))
		return false;
	line.rule = has_plain_name(value) ? OPENSM_ACCESS : OPENSM_SETTING;
	if (!has_our_name(value) && line.rule == OPENSM_SETTING)
		return check_wrapped(line, word, before);

	cut_name(name, word);
	line.option = name;
	opensm_warn(&line, NULL,
		    "has an option for fabctl after it, which must start a line");
	return false;
}
