// SPDX-License-Identifier: GPL-2.0
/* Escaping untrusted bytes for a terminal, a shell or JSON, and laying out text. */

#include <sys/param.h>

#include "lib/text.h"

#define REPLACEMENT_CHARACTER	0xfffd
#define PLAIN_IN_SHELL		"%+,-./0123456789:@_" \
				"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

/* mbrtowc() would make the output depend on the locale, and it lets surrogates through. */
size_t utf8_decode(const char *bytes, size_t size, u32 *character)
{
	static const u32 least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	u32 c = (u8)bytes[0];
	size_t length;

	*character = c;
	if (c < 0x80)
		return 1;
	length = c >= 0xf0 ? 4 : c >= 0xe0 ? 3 : 2;
	if (c < 0xc0 || c >= 0xf8 || length > size)
		return 0;

	c &= 0x7f >> length;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		c = c << 6 | (bytes[i] & 0x3f);
	}
	if (c < least[length] || c > 0x10ffff || (c >= 0xd800 && c <= 0xdfff))
		return 0;
	*character = c;
	return length;
}

/* C0, C1, line separators, bidirectional controls and zero-width characters */
static bool is_control(u32 c)
{
	if (c < 0xa0)
		return c < 0x20 || c >= 0x7f;
	return c == 0x61c || (c >= 0x200b && c <= 0x200f) || (c >= 0x2028 && c <= 0x202e) ||
	       (c >= 0x2060 && c <= 0x2069) || c == 0xfeff;
}

char *text_escaped(const char *bytes, size_t size)
{
	char *copy = xreallocarray(NULL, size + 1, strlen("\\xNN")), *end = copy;
	size_t length;
	u32 c;

	for (size_t i = 0; i < size; i += length) {
		length = utf8_decode(bytes + i, size - i, &c);
		if (length && !is_control(c)) {
			end = mempcpy(end, bytes + i, length);
		} else {
			end += sprintf(end, "\\x%02x", (u8)bytes[i]);
			length = 1;
		}
	}
	*end = '\0';
	return copy;
}

char *text_quoted(const char *word)
{
	char *quoted;

	if (*word && !word[strspn(word, PLAIN_IN_SHELL)])
		return xstrdup(word);
	quoted = xstrdup("'");
	for (; *word; word++)
		append(&quoted, *word == '\'' ? "'\\%c'" : "%c", *word);
	append(&quoted, "'");
	return quoted;
}

char *text_list(const struct strings *words)
{
	char *text = xstrdup("");

	for (size_t i = 0; i < words->count; i++)
		append(&text, "%s%s", !i ? "" : i + 1 < words->count ? ", " : " and ",
		       words->items[i]);
	return text;
}

void text_more(char **text, const char *separator, size_t count, size_t shown)
{
	__autofree char *rest = count > shown ? text_grouped(count - shown) : NULL;

	if (rest)
		append(text, "%sand %s more", separator, rest);
}

char *text_grouped(u64 number)
{
	char *text;

	if (number < 1000)
		return xasprintf("%llu", number);
	text = text_grouped(number / 1000);
	append(&text, ",%03llu", number % 1000);
	return text;
}

size_t text_wrap(const char *text, int columns, enum wrap_style style)
{
	size_t room = MAX(columns, 1), clause = 0, phrase = 0, word = 0;
	bool quoted = false, bracketed = false;

	if (strnlen(text, room + 1) <= room)
		return strlen(text);
	for (size_t i = 1; i <= room; i++) {
		quoted ^= text[i - 1] == '"';
		if (!quoted && (text[i - 1] == '(' || text[i - 1] == ')'))
			bracketed = text[i - 1] == '(';
		if (text[i] != ' ')
			continue;
		word = i;
		if (style == WRAP_WORDS || quoted || bracketed)
			continue;
		phrase = i;
		if (text[i - 1] == ';' && i > room / 2)
			clause = i;
	}
	return clause ?: phrase ?: word ?: strcspn(text, " ");
}

/* Levenshtein's algorithm, with one row of the matrix */
size_t text_distance(const char *a, const char *b)
{
	size_t length = strlen(a);
	__autofree size_t *row = xcalloc(length + 1, sizeof(*row));

	for (size_t i = 0; i <= length; i++)
		row[i] = i;
	for (; *b; b++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			size_t replace = diagonal + (a[i - 1] != *b);

			diagonal = row[i];
			row[i] = MIN(replace, 1 + MIN(row[i - 1], row[i]));
		}
	}
	return row[length];
}

void text_put_json(FILE *stream, const char *bytes, size_t size)
{
	size_t length, written = 0;
	u32 c;

	putc_unlocked('"', stream);
	for (size_t i = 0; i < size; i += length ?: 1) {
		length = utf8_decode(bytes + i, size - i, &c);
		if (length && !is_control(c) && c != '"' && c != '\\')
			continue;

		fwrite_unlocked(bytes + written, 1, i - written, stream);
		written = i + (length ?: 1);
		if (c == '"' || c == '\\')
			fprintf(stream, "\\%c", c);
		else
			fprintf(stream, "\\u%04x", length ? c : REPLACEMENT_CHARACTER);
	}
	fwrite_unlocked(bytes + written, 1, size - written, stream);
	putc_unlocked('"', stream);
}
