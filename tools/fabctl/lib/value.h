/* SPDX-License-Identifier: GPL-2.0 */
/* Settings and records as trees of values, which can be compared, printed and saved. */
#ifndef FABCTL_LIB_VALUE_H
#define FABCTL_LIB_VALUE_H

#include "lib/util.h"

/* The kinds of object, and the kinds of array, differ only in text output. */
enum value_type {
	VALUE_NULL,
	VALUE_LITERAL,		/* @text is JSON: a fraction, a boolean or a negative number */
	VALUE_STRING,		/* @text, which may be untrusted */
	VALUE_NUMBER,		/* in text, hexadecimal if @digits is set, and named by any @text */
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

/* Takes ownership of @item. @key must outlive @container, and is NULL in an array. */
void value_add(struct value *container, const char *key, struct value item);
void value_free(struct value *value);
/* Returns NULL if @object lacks that member, or is not an object. */
const struct value *value_member(const struct value *object, const char *key);

/* Compares what JSON would show. Equal objects have their members in the same order. */
int value_order(const struct value *a, const struct value *b);

/* Returns whether @value is a boolean, and if so stores it in @truth. */
bool value_is_bool(const struct value *value, bool *truth);

/* Returns whether @value holds nothing but zeros and nulls. */
bool value_is_zero(const struct value *value);

/* A sink takes a tree piece by piece, so that a large tree can be printed without building it. */
struct value_sink {
	void (*open)(struct value_sink *sink, const char *key, enum value_type type);
	/* Takes ownership of @value. */
	void (*put)(struct value_sink *sink, const char *key, struct value *value);
	void (*close)(struct value_sink *sink);
	bool takes_runs;	/* it wants each run of VALUE_RUNS once, with value_run_label() */
};

#define VALUE_LABEL_SIZE	64
#define VALUE_MAX_DEPTH		8

const char *value_run_label(char label[VALUE_LABEL_SIZE], u32 first, u32 last);

/* A sink that builds an object in levels[0] */
struct value_builder {
	struct value_sink sink;
	struct value levels[VALUE_MAX_DEPTH];
	int depth;
};

struct value_builder value_builder(void);

/* Returns compact JSON as a new string. */
char *value_json(const struct value *value);

#endif
