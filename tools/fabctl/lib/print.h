/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Printing fields as text or as JSON, straight to the stream.
 *
 * In JSON, the outermost object is a document and takes one line. In text, a
 * field is a line "key: value", indented under the keys of its containers.
 * A key is plain ASCII; it is NULL for a document and inside an array or list.
 * Values may be untrusted bytes.
 *
 * A @format that is not NULL replaces the key, indent and newline in text.
 * Its one %s, if it has one, stands for the value. A @heading likewise replaces
 * the key of an object or array, whose fields are then not indented. Reports that
 * are prose print their fields with NO_TEXT, and their text with print_line().
 */
#ifndef FABCTL_LIB_PRINT_H
#define FABCTL_LIB_PRINT_H

#include "lib/value.h"

#define NO_TEXT	""	/* as a format or a heading */

struct print_target {
	FILE *stream;
	bool json;
};

/* Print to @target from now on, and return the old target. Call this between documents. */
struct print_target print_to(struct print_target target);
bool print_is_json(void);

/* Flush. If any write has failed, report it once and return -1. */
int print_flush(void);

void open_object(const char *key, const char *heading);
void open_array(const char *key, const char *heading);
/* An object and an array that take one line of text: "key: a 1, b 2" and "key: 1 2" */
void open_row(const char *key);
void open_list(const char *key);
/* Close the innermost of those four. */
void print_close(void);

void print_uint(const char *key, const char *format, u64 value);
/* NONE is printed as null. */
void print_known(const char *key, const char *format, u64 value);
void print_bool(const char *key, const char *format, bool value);
void print_null(const char *key, const char *format);
void print_double(const char *key, const char *format, double value, int decimals);
/* "0x" and at least @digits digits; in JSON a string */
void print_hex(const char *key, const char *format, u64 value, int digits);
/* In text, hexadecimal if @digits is not 0, and with the trusted @name: "4 (Active)". */
#define PRINT_NAME_SIZE	256
void print_number(const char *key, const char *format, u64 value, int digits, const char *name);
/* NULL is printed as null. */
void print_string(const char *key, const char *format, const char *string);
/* The current time, as "2026-01-31T12:00:00Z" */
void print_time(const char *key, const char *format);
/* A value that is JSON already; text shows it as it is. */
void print_literal(const char *key, const char *format, const char *json);

/* Print a line at the current indent, or nothing in JSON. The arguments may be untrusted. */
__printf(1, 2) void print_line(const char *format, ...);
/* Print @head and @text, wrapped at @width. Continuation lines are indented by @hang. */
void print_wrapped(const char *head, int hang, int width, const char *text);
void print_newline(void);

/* Text shows only the first @limit items of a list, and JSON shows all. */
bool print_shows(size_t index, size_t limit);
/* The line that follows such a list, if any of its @count items were left out */
void print_more(const char *indent, size_t count, size_t limit);

/* print-value.c */

/* For an object, @format is its heading. An array takes no format. */
void print_value(const char *key, const char *format, const struct value *value);
/* These two print into an open object or array. */
void print_items(const struct value *value);
struct value_sink print_sink(void);

/* table.c: text tables, which print nothing in JSON */

struct column {
	const char *title;	/* NULL in all columns of a table without a heading */
	int width;		/* a longer cell overflows */
	int gap;		/* number of spaces after the column */
	bool right;
};

struct table {
	struct column *columns;
	size_t count;
	size_t rows;		/* printed so far */
};

/* Widen @column so that @cell fits. */
void column_fit(struct column *column, const char *cell);
/* Print one cell, which may be untrusted, for each column. The first row adds the heading. */
void table_row(struct table *table, const char *const *cells);

/* fold.c and screen.c: text that fits a terminal */

#define FOLD_WIDTH	80

/* Returns a stream that wraps long lines and writes to @target. Closing it leaves @target open. */
FILE *fold_open(FILE *target);
/* Wrap all text that is printed from now on. JSON is not affected. */
void fold_printing(void);
/* Replace the contents of the terminal with the text that @print prints. */
void screen_redraw(void (*print)(void *context), void *context);

#endif
