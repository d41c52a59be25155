/* SPDX-License-Identifier: GPL-2.0 */
/* Structs that a table describes, so that they can be saved, loaded, copied and freed. */
#ifndef FABCTL_LIB_RECORD_H
#define FABCTL_LIB_RECORD_H

#include <stdint.h>
#include <stdio.h>

#include "lib/cause.h"
#include "lib/json.h"

/* Each comment gives the member's C type. */
enum member_type {
	MEMBER_NUMBER,		/* u64 up to @max, or @count of them */
	MEMBER_BITS,		/* u64, saved as the list of its bits, which go up to @max */
	MEMBER_NAME,		/* u64, an index of @names, or @count of them */
	MEMBER_BOOL,
	MEMBER_STRING,		/* char * */
	MEMBER_RECORD,		/* a struct */
	MEMBER_POINTER,		/* to a struct, or NULL */
	MEMBER_LIST,		/* { struct *items; size_t count; }, with at most @max */
};

struct member {
	const char *key;	/* in saved files, so it never changes. NULL ends a table. */
	size_t offset;
	enum member_type type;
	u64 max;
	size_t count;
	bool nullable;		/* it may be NONE or NULL */
	const char *const *names;	/* which end with NULL */
	const struct record *record;
	/* Older files lack it. It is then NONE or NULL if nullable, or else 0, false or empty. */
	bool optional;
	bool required;		/* a file that lacks this reading is invalid */
};

struct record {
	size_t size;
	/* It starts with a "char *unknown", which if set says why the rest is not valid. */
	bool is_reading;
	const struct member *members;
	size_t cause;		/* the offset of a reading's enum cause, or 0 if it has none */
};

/* For writing the tables */
#define ANY			UINT64_MAX
#define OF(type, name)		offsetof(struct type, name)
#define MEMBERS(...)		(const struct member[]){ __VA_ARGS__, {} }
#define PLAIN(type, ...)	{ sizeof(struct type), false, MEMBERS(__VA_ARGS__) }
#define READING(type, ...)	{ sizeof(struct type), true, MEMBERS(__VA_ARGS__) }
#define CODED_READING(type, ...) \
	{ sizeof(struct type), true, MEMBERS(__VA_ARGS__), OF(type, cause) }
/* The key of a member that is copied and freed, but left out of files */
#define UNSAVED			""

/* For an item of a struct strings */
extern const struct record name_record;

/* Returns @data as a tree of values. Strings are cut after 1,024 bytes. */
struct value record_value(const struct record *record, const void *data);

/*
 * Load the next value into the zeroed @data. Returns NULL, or the error as a new string;
 * an error of the @json reader takes precedence. The caller frees @data either way.
 */
char *record_load(const struct record *record, struct json_reader *json, void *data);

/* Serialize @data for a parent or child process, which has the same struct layout. */
void record_pack(const struct record *record, const void *data, FILE *stream);
/* @data must own no memory. @bytes are trusted. Returns a pointer past those that were used. */
const char *record_unpack(const struct record *record, void *data, const char *bytes);

/* Make a deep copy. @to must own no memory. */
void record_copy(const struct record *record, void *to, const void *from);
void record_free(const struct record *record, void *data);

/* Frees a reading and makes it unknown. A @why of NULL stands for the text of the @cause. */
void record_fail(const struct record *record, void *data, enum cause cause, const char *why);

#endif
