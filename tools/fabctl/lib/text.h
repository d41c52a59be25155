/* SPDX-License-Identifier: GPL-2.0 */
/* Escaping, joining, wrapping and comparing text. The caller frees each returned string. */
#ifndef FABCTL_LIB_TEXT_H
#define FABCTL_LIB_TEXT_H

#include <stdio.h>

#include "lib/util.h"

/* Returns the length of the UTF-8 character at @bytes, or 0 if invalid. @size is not 0. */
size_t utf8_decode(const char *bytes, size_t size, u32 *character);

/* Returns a copy that is safe on a terminal: control characters and broken UTF-8 become \xNN. */
char *text_escaped(const char *bytes, size_t size);

/* Returns @word, quoted for a shell if necessary. */
char *text_quoted(const char *word);

/* Returns "a", "a and b" or "a, b and c". */
char *text_list(const struct strings *words);

/* If only @shown of @count items were listed, append @separator and "and N more" to @text. */
void text_more(char **text, const char *separator, size_t count, size_t shown);

/* Returns @number with thousands separators, such as "4,999". */
char *text_grouped(u64 number);

enum wrap_style {
	WRAP_WORDS,		/* at any blank */
	WRAP_PHRASES,		/* best after a semicolon, and not inside quotes or parentheses */
};

/* Returns the length of the first line of @text, wrapped at @columns. No word is split. */
size_t text_wrap(const char *text, int columns, enum wrap_style style);

/* Returns how many bytes must be inserted, deleted or replaced to turn @a into @b. */
size_t text_distance(const char *a, const char *b);

/* Write a JSON string, with its quotes. Broken UTF-8 becomes U+FFFD. */
void text_put_json(FILE *stream, const char *bytes, size_t size);

#endif
