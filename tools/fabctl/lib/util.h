/* SPDX-License-Identifier: GPL-2.0 */
/* Exit codes, memory and numbers. */
#ifndef FABCTL_LIB_UTIL_H
#define FABCTL_LIB_UTIL_H

#include <linux/types.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;		/* prints with %llu and %llx */

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define ORDER(a, b)		({ u64 a_ = (a), b_ = (b); (a_ > b_) - (a_ < b_); })
#define __printf(string, first)	__attribute__((__format__(printf, string, first)))

#define BIT(number)		(1ULL << (number))
#define NONE			(~0ULL)	/* in a u64: there is no such number */

/* Over anything that has "items" and a "count" */
#define for_each(item, list) \
	for (typeof(&*(list)->items) (item) = (list)->items; \
	     (list)->count && (item) != (list)->items + (list)->count; (item)++)

/* Add an item to it, which may move the others, and give the item's address. */
#define list_add(list, ...) ({ \
	typeof(list) list_ = (list); \
	list_->items = grow(list_->items, list_->count, sizeof(typeof(*list_->items))); \
	list_->items[list_->count] = (typeof(*list_->items)){ __VA_ARGS__ }; \
	&list_->items[list_->count++]; \
})

/* qsort() must not be given NULL, which an empty list may have. */
#define list_sort(list, order) ({ \
	typeof(list) list_ = (list); \
	if (list_->count) \
		qsort(list_->items, list_->count, sizeof(typeof(*list_->items)), order); \
})

enum status {
	STATUS_OK,
	STATUS_FAILED,		/* drift, or nodes that failed */
	STATUS_USAGE,		/* or bad input */
	STATUS_NO_FABRIC,
	STATUS_NO_ROOM = STATUS_USAGE,	/* no memory, or output that cannot be written */
};

struct strings {
	const char **items;
	size_t count;
};

static inline void free_pointer(void *pointer)
{
	free(*(void **)pointer);
}

/* For a local pointer that is freed when it goes out of scope. Give it a value at once. */
#define __autofree	__attribute__((__cleanup__(free_pointer)))

/* For a reader, which prints nothing: "return fail_why(why, STATUS_FAILED, ...)" */
#define fail_why(why, status, ...)	(*(why) = xasprintf(__VA_ARGS__), (status))

/* Say so, and end the program. The functions below do that when memory runs out. */
_Noreturn void out_of_memory(void);
void *xcalloc(size_t count, size_t size);
void *xreallocarray(void *old, size_t count, size_t size);
char *xstrdup(const char *string);
/* NULL for NULL */
char *copy_string(const char *string);
__printf(1, 2) char *xasprintf(const char *format, ...);
__printf(1, 0) char *xvasprintf(const char *format, va_list args);
/* In a function whose last parameters are "@format, ...": returns them as a new string. */
#define format_args(format) ({ \
	va_list args_; \
	char *text_; \
	va_start(args_, format); \
	text_ = xvasprintf(format, args_); \
	va_end(args_); \
	text_; \
})
/* @string is NULL or from one of those, and stays short. */
__printf(2, 3) void append(char **string, const char *format, ...);

/* Like append(), with @separator first if @string is not NULL. */
#define append_item(string, separator, format, ...) \
	append(string, "%s" format, *(string) ? (separator) : "", ##__VA_ARGS__)

/* open_memstream(), and the fclose() after which its text is valid */
FILE *memory_open(char **text, size_t *size);
void memory_close(FILE *stream, char *const *text);

/* Make room for element number @count of an array that is NULL or on the heap. */
void *grow(void *array, size_t count, size_t size);

void strings_add(struct strings *list, const char *string);
__printf(2, 3) void strings_addf(struct strings *list, const char *format, ...);
bool strings_have(const struct strings *list, const char *string);
/* With its strings */
void strings_free(struct strings *list);
#define __autofree_strings	__attribute__((__cleanup__(strings_free)))

/* All of @text as a number without a sign; @base is strtoull()'s. */
bool parse_u64(const char *text, int base, u64 *value);

/* Always hexadecimal, so that one without "0x" is not taken for another. Sysfs adds colons. */
bool parse_guid(const char *text, u64 *guid);

/* @sum with those bytes added, to tell whether they change. */
u64 digest(u64 sum, const void *bytes, size_t size);

/* Are both strings there, and equal? */
bool same_string(const char *a, const char *b);

/*
 * A big-endian field, with bit 0 at the top of the first byte. It has at most
 * 64 bits, and only a whole number of bytes may span eight.
 */
static inline u64 get_bits(const u8 *bytes, size_t bit, unsigned int bits)
{
	const u8 *byte = bytes + bit / 8;
	u64 value = *byte & (0xff >> bit % 8);
	unsigned int have = 8 - bit % 8;

	for (; have < bits; have += 8)
		value = value << 8 | *++byte;
	return value >> (have - bits);
}

static inline bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static inline const char *plural(size_t count)
{
	return count == 1 ? "" : "s";
}

#endif
