// SPDX-License-Identifier: GPL-2.0
/* Printing fields as text or as JSON. */

#include <assert.h>
#include <errno.h>
#include <math.h>

#include "lib/clock.h"
#include "lib/complain.h"
#include "lib/print.h"
#include "lib/text.h"

#define MAX_DEPTH	16
#define NUMBER_SIZE	24

struct level {
	bool array;
	bool one_line;
	bool filled;
	bool bullet;		/* an array's element, whose first line is still to come */
	int indent;
};

static struct printer {
	struct print_target target;
	struct level levels[MAX_DEPTH];
	int depth;
	bool failed;
	size_t pending;
	char buffer[4096];
} out;

static FILE *stream(void)
{
	return out.target.stream ?: stdout;
}

static void drain(void)
{
	fwrite_unlocked(out.buffer, 1, out.pending, stream());
	out.pending = 0;
}

/* A document's many small pieces are buffered here; stdio would take a third of the time. */
static inline void put_bytes(const char *bytes, size_t size)
{
	if (out.depth && size <= sizeof(out.buffer) - out.pending) {
		memcpy(out.buffer + out.pending, bytes, size);
		out.pending += size;
	} else {
		drain();
		fwrite_unlocked(bytes, 1, size, stream());
	}
}

static inline void put(const char *string)
{
	put_bytes(string, strlen(string));
}

static inline void put_char(char c)
{
	put_bytes(&c, 1);
}

struct print_target print_to(struct print_target target)
{
	struct print_target old = out.target;

	out.target = target;
	return old;
}

bool print_is_json(void)
{
	return out.target.json;
}

int print_flush(void)
{
	int cause = fflush(stream()) ? errno : EIO;

	if (!ferror(stream()))
		return 0;
	if (!out.failed)
		complain("cannot write the output: %s", strerror(cause));
	out.failed = true;
	return -1;
}

static void put_formatted(const char *format, const char *value)
{
	const char *mark = strstr(format, "%s");

	if (mark) {
		put_bytes(format, mark - format);
		put(value);
	}
	put(mark ? mark + strlen("%s") : format);
}

static void put_indent(void)
{
	struct level *level = &out.levels[out.depth];

	for (int i = level->indent; i > 0; i -= 2)
		put_bytes(level->bullet && i == 2 ? "- " : "  ", 2);
	level->bullet = false;
}

static void begin_json(const char *key)
{
	struct level *level = &out.levels[out.depth];

	if (level->filled && out.depth)
		put_char(',');
	level->filled = true;
	if (key) {
		put_char('"');
		put(key);
		put_char('"');
		put_char(':');
	}
}

/* Print all that precedes a value, except for the last space. */
static void begin_text(const char *key)
{
	struct level *level = &out.levels[out.depth];

	if (!level->one_line) {
		put_indent();
		put(key ?: "");
		put_char(key ? ':' : '-');
	} else if (key) {
		put(level->filled ? ", " : " ");
		put(key);
	}
	level->filled = true;
}

/* @value needs no escaping. */
static void put_field(const char *key, const char *format, const char *value, bool quoted)
{
	if (out.target.json) {
		begin_json(key);
		if (quoted)
			put_char('"');
		put(value);
		if (quoted)
			put_char('"');
	} else if (format) {
		put_formatted(format, value);
	} else {
		begin_text(key);
		put_char(' ');
		put(value);
		if (!out.levels[out.depth].one_line)
			put_char('\n');
	}
}

static void open_text(const char *key, const char *heading, const struct level *outer,
		      struct level *inner)
{
	inner->indent = outer->indent;
	if (heading || !out.depth) {
		put(heading ?: "");
		inner->one_line = false;
	} else if (outer->one_line) {
		begin_text(key);
		put(inner->array ? " [" : " {");
		inner->one_line = true;
	} else if (inner->one_line) {
		begin_text(key);
	} else if (key || inner->array) {
		begin_text(key);
		put_char('\n');
		inner->indent += 2;
	} else {
		inner->bullet = true;
		inner->indent += 2;
	}
}

static void open_level(const char *key, const char *heading, bool array, bool one_line)
{
	struct level *inner = &out.levels[out.depth + 1];

	assert(out.depth + 1 < MAX_DEPTH);
	*inner = (struct level){ .array = array, .one_line = one_line };
	if (out.target.json) {
		begin_json(key);
		put_char(array ? '[' : '{');
	} else {
		open_text(key, heading, &out.levels[out.depth], inner);
	}
	out.depth++;
}

void open_object(const char *key, const char *heading)
{
	open_level(key, heading, false, false);
}

void open_array(const char *key, const char *heading)
{
	open_level(key, heading, true, false);
}

void open_row(const char *key)
{
	open_level(key, NULL, false, true);
}

void open_list(const char *key)
{
	open_level(key, NULL, true, true);
}

void print_close(void)
{
	const struct level *inner = &out.levels[out.depth];

	assert(out.depth > 0);
	if (!--out.depth)
		drain();
	if (out.target.json) {
		put_char(inner->array ? ']' : '}');
		if (!out.depth)
			put_char('\n');
	} else if (inner->one_line && out.levels[out.depth].one_line) {
		put(inner->array ? " ]" : " }");
	} else if (inner->one_line) {
		put(inner->filled ? "\n" : " none\n");
	}
}

/* These two fill @buffer from its end, several times faster than snprintf(). */
static const char *decimal(char buffer[NUMBER_SIZE], u64 value)
{
	char *digit = buffer + NUMBER_SIZE - 1;

	*digit = '\0';
	do {
		*--digit = '0' + value % 10;
		value /= 10;
	} while (value);
	return digit;
}

static const char *hexadecimal(char buffer[NUMBER_SIZE], u64 value, int digits)
{
	char *digit = buffer + NUMBER_SIZE - 1;

	assert(digits <= 16);
	*digit = '\0';
	do {
		*--digit = "0123456789abcdef"[value & 15];
		value >>= 4;
	} while (--digits > 0 || value);
	*--digit = 'x';
	*--digit = '0';
	return digit;
}

void print_uint(const char *key, const char *format, u64 value)
{
	char buffer[NUMBER_SIZE];

	put_field(key, format, decimal(buffer, value), false);
}

void print_known(const char *key, const char *format, u64 value)
{
	if (value == NONE)
		print_null(key, format);
	else
		print_uint(key, format, value);
}

void print_hex(const char *key, const char *format, u64 value, int digits)
{
	char buffer[NUMBER_SIZE];

	put_field(key, format, hexadecimal(buffer, value, digits), true);
}

/* With printf(), this would take a quarter of the time of a large reply. */
void print_number(const char *key, const char *format, u64 value, int digits, const char *name)
{
	char buffer[NUMBER_SIZE], text[NUMBER_SIZE + PRINT_NAME_SIZE + sizeof(" ()")];
	const char *number = digits && !out.target.json ? hexadecimal(buffer, value, digits) :
							  decimal(buffer, value);

	if (name && !out.target.json) {
		assert(strlen(name) < PRINT_NAME_SIZE);
		stpcpy(stpcpy(stpcpy(stpcpy(text, number), " ("), name), ")");
		number = text;
	}
	put_field(key, format, number, false);
}

void print_bool(const char *key, const char *format, bool value)
{
	put_field(key, format, value ? "true" : "false", false);
}

void print_null(const char *key, const char *format)
{
	put_field(key, format, out.target.json ? "null" : "-", false);
}

void print_double(const char *key, const char *format, double value, int decimals)
{
	__autofree char *number = xasprintf("%.*f", decimals, value);

	if (isfinite(value))
		put_field(key, format, number, false);
	else
		print_null(key, format);
}

void print_time(const char *key, const char *format)
{
	__autofree char *text = time_text();

	put_field(key, format, text, true);
}

void print_string(const char *key, const char *format, const char *string)
{
	__autofree char *safe = NULL;

	if (!string) {
		print_null(key, format);
	} else if (out.target.json) {
		begin_json(key);
		drain();
		text_put_json(stream(), string, strlen(string));
	} else {
		safe = text_escaped(string, strlen(string));
		put_field(key, format, safe, false);
	}
}

void print_literal(const char *key, const char *format, const char *json)
{
	if (out.target.json)
		put_field(key, format, json, false);
	else
		print_string(key, format, json);
}

void print_line(const char *format, ...)
{
	__autofree char *line = NULL;
	__autofree char *safe = NULL;

	if (out.target.json)
		return;
	line = format_args(format);
	safe = text_escaped(line, strlen(line));
	put_indent();
	put(safe);
	put_char('\n');
}

void print_wrapped(const char *head, int hang, int width, const char *text)
{
	for (int used = strlen(head); *text; head = "", used = hang) {
		size_t length = text_wrap(text, width - used, WRAP_WORDS);

		print_line("%-*s%.*s", used, head, (int)length, text);
		text += length + (text[length] == ' ');
	}
}

void print_newline(void)
{
	if (!out.target.json)
		put_char('\n');
}

bool print_shows(size_t index, size_t limit)
{
	return index < limit || out.target.json;
}

void print_more(const char *indent, size_t count, size_t limit)
{
	__autofree char *text = NULL;

	text_more(&text, indent, count, limit);
	if (text)
		print_line("%s, which --json lists", text);
}
