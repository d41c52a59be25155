// SPDX-License-Identifier: GPL-2.0
/*
 * Parsing opensm.conf. The syntax is OpenSM's: an option and its value on a line, "#" before a
 * comment, numbers as in C, and the last of a repeated option wins. A value that OpenSM would
 * truncate, wrap or ignore is an error here, and one that it reads in a surprising way is a
 * warning.
 */

#include <ctype.h>

#include "ib/opensm/conf.h"
#include "lib/file.h"

#define BLANKS		" \t\r\v\f"

#define ACCESS(member)	offsetof(struct ib_access, member)

static const struct access_option {
	const char *name;
	size_t offset;
	u64 min, max, initial;
} access_options[] = {
	{ "guid", ACCESS(guid), 0, ~0ULL, 0 },
	{ "cc_key", ACCESS(cc_key), 0, ~0ULL, 0 },
	{ "m_key", ACCESS(m_key), 0, ~0ULL, 0 },
	{ "cc_max_outstanding_mads", ACCESS(max_outstanding), 0, ~0U, 500 },
	{ "max_wire_smps", ACCESS(max_smps), 0, ~0U, 4 },
	{ "transaction_timeout", ACCESS(timeout_ms), 1, 600000, 200 },
	{ "transaction_retries", ACCESS(retries), 0, 100, 3 },
};

/* The line that last set an option, and a digest of its value */
struct assignment {
	size_t line;
	u64 value;
};

struct parser {
	struct opensm_conf *conf;
	struct opensm_line line;
	char *value;
	struct assignment enabled, table, access[ARRAY_SIZE(access_options)];
	struct assignment fields[IB_FIELDS][IB_SLS];
};

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

/* Removes and returns the first word of @text, which must not start with a blank. */
static char *take_word(char **text)
{
	char *word = strsep(text, BLANKS);

	*text = *text ? trim(*text) : word + strlen(word);
	return word;
}

static char *unquote(char *text)
{
	size_t length = strlen(text);

	if (length < 2 || !strchr("\"'", text[0]) || text[length - 1] != text[0])
		return text;
	text[length - 1] = '\0';
	return trim(text + 1);
}

static void assign(const struct parser *p, struct assignment *assignment, const char *shown,
		   const void *value,
		   size_t size)
{
	struct assignment now = { p->line.number, digest(0, value, size) };

	if (assignment->line && assignment->value != now.value)
		opensm_warn(&p->line, shown, "overrides line %zu", assignment->line);
	*assignment = now;
}

static bool is_octal(const char *text)
{
	return text[0] == '0' && isdigit((unsigned char)text[1]);
}

static bool in_range(const struct parser *p, const char *text, u64 min, u64 max, u64 *number)
{
	if (!parse_u64(text, 0, number) || *number < min || *number > max)
		return false;
	if (is_octal(text) && *number >= 8)
		opensm_warn(&p->line, text, "is read as octal, because of its leading 0");
	return true;
}

static bool parse_number(const struct parser *p, const char *text, u64 min, u64 max, u64 *number)
{
	const char *hint = is_octal(text) ? "; a leading 0 makes it octal" : "";

	if (in_range(p, text, min, max, number))
		return true;
	if (max == ~0ULL)
		opensm_error(&p->line, text, "must be a number of at most 64 bits%s", hint);
	else
		opensm_error(&p->line, text, "must be a number from %llu to %llu%s", min, max,
			     hint);
	return false;
}

static bool parse_delay(const struct parser *p, const char *text, const char *what, u16 *delay)
{
	__autofree char *copy = xstrdup(text);
	char *rest = copy, *first = strsep(&rest, ":");
	u64 shift, multiplier;
	bool valid;

	valid = rest && in_range(p, trim(first), 0, IB_MAX_SHIFT, &shift) &&
		in_range(p, trim(rest), 0, IB_MAX_MULTIPLIER, &multiplier);
	if (valid)
		*delay = shift << IB_SHIFT_AT | multiplier;
	else
		opensm_error(&p->line, text,
			     "%smust be SHIFT:MULTIPLIER, from 0 to %d and from 0 to %d", what,
			     IB_MAX_SHIFT, IB_MAX_MULTIPLIER);
	return valid;
}

static bool parse_mask(const struct parser *p, u8 mask[IB_MASK_SIZE])
{
	if (ib_parse_mask(p->value, mask))
		return true;
	opensm_error(&p->line, p->value, "must be 1 to %d hexadecimal digits", 2 * IB_MASK_SIZE);
	return false;
}

/* Parses "SL NUMBER", and leaves only the number in p->value. */
static bool parse_sl_field(struct parser *p, struct ib_field_ref *ref, u64 *number)
{
	char *word = take_word(&p->value);
	bool valid;
	u64 sl = 0;

	if (!*p->value) {
		opensm_error(&p->line, word,
			     "must be an SL from 0 to %d and then a number from 0 to %u",
			     IB_SLS - 1,
			     ref->field->max);
		return false;
	}
	valid = in_range(p, word, 0, IB_SLS - 1, &sl);
	if (!valid)
		opensm_error(&p->line, word, "the SL must be a number from 0 to %d", IB_SLS - 1);
	ref->sl = sl;
	return parse_number(p, p->value, 0, ref->field->max, number) && valid;
}

static bool parse_scalar(struct parser *p, struct ib_field_ref *ref, u64 *number)
{
	u16 delay = 0;
	bool valid;

	if (ref->field->part == IB_PER_SL)
		return parse_sl_field(p, ref, number);
	if (ref->field->form != IB_DELAY)
		return parse_number(p, p->value, 0, ref->field->max, number);
	valid = parse_delay(p, p->value, "", &delay);
	*number = delay;
	return valid;
}

static void take_field(struct parser *p, const struct ib_cc_field *field)
{
	struct ib_config *wanted = &p->conf->wanted;
	u8 *setting = (field->part == IB_SWITCH ? &wanted->switches : &wanted->adapters)->setting;
	struct assignment *assignment = p->fields[field - ib_fields];
	struct ib_field_ref ref = { field };
	u8 mask[IB_MASK_SIZE] = {};
	u64 number;

	if (field->form == IB_PORT_MASK) {
		if (!parse_mask(p, mask))
			return;
		mad_set_array(setting, 0, field->id, mask);
		assign(p, assignment, p->value, mask, sizeof(mask));
	} else if (parse_scalar(p, &ref, &number)) {
		ib_field_set(ref, setting, number);
		assign(p, &assignment[ref.sl], p->value, &number, sizeof(number));
	}
}

/* Returns the number of entries. Like OpenSM, this skips empty ones. */
static size_t parse_entries(const struct parser *p, char *rest, u16 *table)
{
	char text[sizeof("entry 127 ")], *entry;
	size_t count = 0;

	while ((entry = strsep(&rest, ","))) {
		entry = trim(entry);
		if (!*entry && rest)
			opensm_warn(&p->line, "",
				    "entry %zu is empty, so the later entries move up",
				    count);
		else if (!*entry)
			opensm_warn(&p->line, "", "ends with a comma, after %zu entries", count);
		if (!*entry || ++count > OPENSM_MAX_ENTRIES)
			continue;
		snprintf(text, sizeof(text), "entry %zu ", count - 1);
		parse_delay(p, entry, text, &table[count - 1]);
	}
	return count;
}

/* An empty table is sent as a single zero entry. */
static void take_table(struct parser *p)
{
	char text[sizeof("18446744073709551615 entries")];
	struct ib_state *state = &p->conf->wanted.adapters;
	size_t count = 0;

	memset(state->table, 0, OPENSM_MAX_ENTRIES * sizeof(*state->table));
	if (*p->value && strcasecmp(p->value, "(null)") != 0)
		count = parse_entries(p, p->value, state->table);
	snprintf(text, sizeof(text), "%zu entries", count);
	if (count > OPENSM_MAX_ENTRIES) {
		opensm_error(&p->line, text, "must have 0 to %d entries", OPENSM_MAX_ENTRIES);
		return;
	}
	state->limit = count ? count - 1 : 0;
	state->blocks = state->limit / IB_BLOCK_ENTRIES + 1;
	assign(p, &p->table, text, state->table, count * sizeof(*state->table));
}

static u64 *number_in(struct opensm_conf *conf, const struct access_option *option)
{
	return (u64 *)((char *)&conf->access + option->offset);
}

static void take_access(struct parser *p, const struct access_option *option)
{
	u64 *number = number_in(p->conf, option);

	p->line.rule = OPENSM_ACCESS;
	if (parse_number(p, p->value, option->min, option->max, number))
		assign(p, &p->access[option - access_options], p->value, number, sizeof(*number));
}

static void take_enabled(struct parser *p)
{
	bool *enabled = &p->conf->wanted.enabled;

	*enabled = !strcasecmp(p->value, "true");
	if (*enabled || !strcasecmp(p->value, "false"))
		assign(p, &p->enabled, p->value, enabled, sizeof(*enabled));
	else
		opensm_error(&p->line, p->value, "must be TRUE or FALSE");
}

static const struct ib_cc_field *field_named(const char *name)
{
	for (const struct ib_cc_field *field = ib_fields; field->name; field++) {
		const char *prefix = ib_option_prefix(field);

		if (!strncasecmp(name, prefix, strlen(prefix)) &&
		    !strcasecmp(name + strlen(prefix), field->name))
			return field;
	}
	return NULL;
}

static const struct access_option *access_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(access_options); i++)
		if (!strcasecmp(name, access_options[i].name))
			return &access_options[i];
	return NULL;
}

/* Returns whether the option is one that fabctl reads. */
static bool take_option(struct parser *p)
{
	const struct access_option *access = access_named(p->line.option);
	const struct ib_cc_field *field = field_named(p->line.option);

	if (field)
		take_field(p, field);
	else if (access)
		take_access(p, access);
	else if (!strcasecmp(p->line.option, "congestion_control"))
		take_enabled(p);
	else if (!strcasecmp(p->line.option, "cc_cct"))
		take_table(p);
	else
		return false;
	return true;
}

static void start(struct opensm_conf *conf)
{
	*conf = (struct opensm_conf){ .wanted.adapters.blocks = 1 };
	conf->wanted.adapters.table = xcalloc(OPENSM_MAX_ENTRIES, sizeof(u16));
	for (size_t i = 0; i < ARRAY_SIZE(access_options); i++)
		*number_in(conf, &access_options[i]) = access_options[i].initial;
}

static char *take_line(char **text)
{
	char *end = *text ? *text + strcspn(*text, "\r\n") : NULL;

	if (end && end[0] == '\r' && end[1] == '\n')
		*end = ' ';
	return strsep(text, "\r\n");
}

void opensm_parse(struct opensm_conf *conf, char *text)
{
	struct parser p = { conf };
	struct opensm_line before = {};
	char *rest;

	start(conf);
	for (size_t number = 1; (rest = take_line(&text)); number++) {
		rest[strcspn(rest, "#")] = '\0';
		rest = trim(skip_bom(rest));
		if (!*rest)
			continue;
		p.line = (struct opensm_line){ conf, number, strcasestr(rest, "key") };
		p.line.option = take_word(&rest);
		p.value = unquote(rest);
		if (take_option(&p))
			before = p.line;
		else if (!opensm_check_foreign(p.line, p.value, &before))
			before.number = 0;
	}
}
