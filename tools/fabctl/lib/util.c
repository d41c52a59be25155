// SPDX-License-Identifier: GPL-2.0
/* Memory, strings and numbers. */

#include <ctype.h>
#include <errno.h>
#include <malloc.h>

#include "lib/util.h"

void out_of_memory(void)
{
	fputs("fabctl: out of memory\n", stderr);
	exit(STATUS_NO_ROOM);
}

static void *allocated(void *memory)
{
	if (!memory)
		out_of_memory();
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return allocated(calloc(count ?: 1, size ?: 1));
}

void *xreallocarray(void *old, size_t count, size_t size)
{
	return allocated(reallocarray(old, count ?: 1, size ?: 1));
}

char *xstrdup(const char *string)
{
	return allocated(strdup(string));
}

char *copy_string(const char *string)
{
	return string ? xstrdup(string) : NULL;
}

char *xvasprintf(const char *format, va_list args)
{
	char *string;

	return allocated(vasprintf(&string, format, args) < 0 ? NULL : string);
}

char *xasprintf(const char *format, ...)
{
	return format_args(format);
}

void append(char **string, const char *format, ...)
{
	__autofree char *more = format_args(format);
	__autofree char *old = *string;

	*string = xasprintf("%s%s", old ?: "", more);
}

FILE *memory_open(char **text, size_t *size)
{
	return allocated(open_memstream(text, size));
}

void memory_close(FILE *stream, char *const *text)
{
	if (ferror(stream) || fclose(stream) || !*text)
		out_of_memory();
}

/*
 * The capacity comes from the allocator, so this works on an array of any origin: loaded,
 * copied or shrunk. It must not be inlined, or _FORTIFY_SOURCE would limit the caller to
 * the size that was first requested.
 */
__attribute__((__noinline__)) void *grow(void *array, size_t count, size_t size)
{
	if (malloc_usable_size(array) >= (count + 1) * size)
		return array;
	return xreallocarray(array, 2 * count, size);
}

void strings_add(struct strings *list, const char *string)
{
	list->items = grow(list->items, list->count, sizeof(*list->items));
	list->items[list->count++] = string;
}

void strings_addf(struct strings *list, const char *format, ...)
{
	strings_add(list, format_args(format));
}

bool strings_have(const struct strings *list, const char *string)
{
	for_each(item, list)
		if (!strcmp(*item, string))
			return true;
	return false;
}

void strings_free(struct strings *list)
{
	while (list->count)
		free((char *)list->items[--list->count]);
	free(list->items);
	list->items = NULL;
}

bool parse_u64(const char *text, int base, u64 *value)
{
	char *end;

	if (!isxdigit((unsigned char)*text))
		return false;
	errno = 0;
	*value = strtoull(text, &end, base);
	return !errno && !*end;
}

bool parse_guid(const char *text, u64 *guid)
{
	char *digits = xstrdup(text), *end = digits;
	bool valid;

	for (; *text; text++)
		if (*text != ':')
			*end++ = *text;
	*end = '\0';
	valid = parse_u64(digits, 16, guid);
	free(digits);
	return valid;
}

bool same_string(const char *a, const char *b)
{
	return a && b && !strcmp(a, b);
}

/* FNV-1a, in which a start of 0 stands for the offset basis */
u64 digest(u64 sum, const void *bytes, size_t size)
{
	sum = sum ?: 0xcbf29ce484222325;
	for (size_t i = 0; i < size; i++)
		sum = (sum ^ ((const u8 *)bytes)[i]) * 0x100000001b3;
	return sum;
}
