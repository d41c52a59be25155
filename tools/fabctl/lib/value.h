/* SPDX-License-Identifier: GPL-2.0 */
/* Settings and records as trees of values, which can be compared, printed and saved. */
#ifndef FABCTL_LIB_VALUE_H
#define FABCTL_LIB_VALUE_H

#include "lib/util.h"

/* Only text tells one sort of object, or of array, from another. */
enum value_type {
	VALUE_NULL,
	VALUE_LITERAL,		/* @text is JSON: a fraction, a truth or a negative number */
	VALUE_STRING,		/* @text, which may be untrusted */
	VALUE_NUMBER,		/* text shows any @digits in hex, and any @text as its name */
	VALUE_OBJECT,		/* a line for each member */
	VALUE_ROW,		/* an object on one line */
	VALUE_LIST,		/* an array on one line */
	VALUE_RUNS,		/* an array with a line for each run of equal elements */
	VALUE_SPARSE,		/* an array with a line for each element that is not all zeros */
};

struct value {
	const char *key;	/* in an object; plain ASCII */
	char *text;
	union {
		u64 number;
		struct value *items;
	};
	u32 count;
	u8 type;
	u8 digits;
	bool owns_key;
	bool borrows_text;
};

static inline bool value_is_object(const struct value *value)
{
	return value->type == VALUE_OBJECT || value->type == VALUE_ROW;
}

static inline bool value_is_array(const struct value *value)
{
	return value->type >= VALUE_LIST;
}

static inline struct value value_new(enum value_type type)
{
	return (struct value){ .type = type };
}

static inline struct value value_number(u64 number)
{
	return (struct value){ .type = VALUE_NUMBER, .number = number };
}

static inline struct value value_hex(u64 number, int digits)
{
	return (struct value){ .type = VALUE_NUMBER, .number = number, .digits = digits };
}

/* @name is a constant, or NULL for none. */
static inline struct value value_named(u64 number, const char *name)
{
	return (struct value){ .type = VALUE_NUMBER, .number = number, .text = (char *)name,
			       .borrows_text = true };
}

static inline struct value value_bool(bool truth)
{
	return (struct value){ .type = VALUE_LITERAL, .text = truth ? "true" : "false",
			       .borrows_text = true };
}

__printf(1, 2) struct value value_string(const char *format, ...);
struct value value_fraction(double number, int decimals);

/* This takes @item over, and @key must last. It is NULL in an array. */
void value_add(struct value *container, const char *key, struct value item);
void value_free(struct value *value);

/* By what JSON would show. Objects are equal only with their members in one order. */
int value_order(const struct value *a, const struct value *b);

/* Returns whether it is true or false, and then sets @truth. */
bool value_is_bool(const struct value *value, bool *truth);

/* Are all of its numbers 0, and has it nothing else? */
bool value_is_zero(const struct value *value);

/* It takes a tree piece by piece, so that a large one can be printed and never built. */
struct value_sink {
	void (*open)(struct value_sink *sink, const char *key, enum value_type type);
	/* It takes the @value over. */
	void (*put)(struct value_sink *sink, const char *key, struct value *value);
	void (*close)(struct value_sink *sink);
	bool takes_runs;	/* of VALUE_RUNS: each once, under its value_run_label() */
};

#define VALUE_LABEL_SIZE	64
#define VALUE_MAX_DEPTH		8

const char *value_run_label(char label[VALUE_LABEL_SIZE], u32 first, u32 last);

/* The sink that builds an object, which is then the first of its @levels */
struct value_builder {
	struct value_sink sink;
	struct value levels[VALUE_MAX_DEPTH];
	int depth;
};

struct value_builder value_builder(void);

/* As compact JSON, to be freed */
char *value_json(const struct value *value);

#endif
