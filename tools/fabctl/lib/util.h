/* SPDX-License-Identifier: GPL-2.0 */
/* Basic types, exit codes, memory, lists and strings. */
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
#define NONE			(~0ULL)	/* a u64 that is unknown or absent */

/* A list is any struct with the members "items" and "count". */
#define for_each(item, list) \
	for (typeof(&*(list)->items) (item) = (list)->items; \
	     (list)->count && (item) != (list)->items + (list)->count; (item)++)

/* Append an item, and return its address. The other items may move. */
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

/* Returns the item of a sorted list that equals @key, or NULL. */
#define list_find(list, key, order) ({ \
	typeof(list) list_ = (list); \
	!list_->count ? NULL : \
		bsearch(key, list_->items, list_->count, sizeof(*list_->items), order); \
})

enum status {
	STATUS_OK,
	STATUS_FAILED,		/* a fault, a difference, or a node that failed */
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

/* For a local pointer that is freed when it goes out of scope. Always initialize it. */
#define __autofree	__attribute__((__cleanup__(free_pointer)))
/* The same for a local list that starts with its "items". What they point to is not freed. */
#define __autofree_items	__autofree

/* For a reader, which prints nothing: "return fail_why(why, STATUS_FAILED, ...)" */
#define fail_why(why, status, ...)	(*(why) = xasprintf(__VA_ARGS__), (status))

/* Print an error and exit. The functions below call it when an allocation fails. */
_Noreturn void out_of_memory(void);
void *xcalloc(size_t count, size_t size);
void *xreallocarray(void *old, size_t count, size_t size);
char *xstrdup(const char *string);
/* Like xstrdup(), but returns NULL for NULL. */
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
/* @string is NULL or allocated. Each call copies it, so this suits only short strings. */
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
/* Frees the strings too. */
void strings_free(struct strings *list);
#define __autofree_strings	__attribute__((__cleanup__(strings_free)))

/* Parse all of @text as an unsigned number. @base is as for strtoull(). */
bool parse_u64(const char *text, int base, u64 *value);

/* A GUID is hexadecimal even without "0x", and may have colons as in sysfs. */
bool parse_guid(const char *text, u64 *guid);

/* Returns the checksum @sum extended by @bytes, for detecting changes. Start with 0. */
u64 digest(u64 sum, const void *bytes, size_t size);

/* Returns true if neither string is NULL and they are equal. */
bool same_string(const char *a, const char *b);

/*
 * Returns a big-endian field. Bit 0 is the top bit of the first byte. The field has
 * at most 64 bits, and must be byte-aligned if it would span more than eight bytes.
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
