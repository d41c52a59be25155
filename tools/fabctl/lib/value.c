// SPDX-License-Identifier: GPL-2.0
/* Building, ordering and freeing trees of values. */

#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/value.h"

struct value value_string(const char *format, ...)
{
	struct value value = value_new(VALUE_STRING);
	va_list args;

	va_start(args, format);
	value.text = xvasprintf(format, args);
	va_end(args);
	return value;
}

struct value value_fraction(double number, int decimals)
{
	return (struct value){ .type = VALUE_LITERAL, .text = xasprintf("%.*f", decimals, number) };
}

void value_add(struct value *container, const char *key, struct value item)
{
	item.key = key;
	container->items = grow(container->items, container->count, sizeof(item));
	container->items[container->count++] = item;
}

struct value value_sized(enum value_type type, size_t count)
{
	struct value *items = count ? xreallocarray(NULL, count, sizeof(*items)) : NULL;

	return (struct value){ .type = type, .items = items, .count = count };
}

void value_free(struct value *value)
{
	if (value->owns_key)
		free((char *)value->key);
	if (value->borrows)
		return;
	for (size_t i = 0; i < value->count; i++)
		value_free(&value->items[i]);
	if (value->count)
		free(value->items);
	else if (value->text)
		free(value->text);
}

static enum value_type json_type(const struct value *value)
{
	if (value_is_object(value))
		return VALUE_OBJECT;
	return value_is_array(value) ? VALUE_LIST : value->type;
}

/* The shorter text comes first, so that numbers in text have their order. */
int value_order(const struct value *a, const struct value *b)
{
	int order = ORDER(json_type(a), json_type(b)) ?: ORDER(a->count, b->count);

	if (order)
		return order;
	if (a->type == VALUE_NUMBER)
		return ORDER(a->number, b->number);
	if (a->text)
		return ORDER(strlen(a->text), strlen(b->text)) ?: strcmp(a->text, b->text);
	for (size_t i = 0; i < a->count && a->items != b->items && !order; i++) {
		const struct value *left = &a->items[i], *right = &b->items[i];

		order = (left->key == right->key ? 0 : strcmp(left->key, right->key)) ?:
			value_order(left, right);
	}
	return order;
}

bool value_is_zero(const struct value *value)
{
	if (value->type == VALUE_NUMBER)
		return !value->number;
	for (u32 i = 0; i < value->count; i++)
		if (!value_is_zero(&value->items[i]))
			return false;
	return !value->text;
}

static void put_json(FILE *stream, const struct value *value)
{
	if (value->type == VALUE_NUMBER) {
		fprintf(stream, "%llu", value->number);
	} else if (value->type == VALUE_STRING) {
		text_put_json(stream, value->text, strlen(value->text));
	} else if (value_is_object(value) || value_is_array(value)) {
		putc(value_is_array(value) ? '[' : '{', stream);
		for (size_t i = 0; i < value->count; i++) {
			fputs(i ? "," : "", stream);
			if (value_is_object(value))
				fprintf(stream, "\"%s\":", value->items[i].key);
			put_json(stream, &value->items[i]);
		}
		putc(value_is_array(value) ? ']' : '}', stream);
	} else {
		fputs(value->text ?: "null", stream);
	}
}

char *value_json(const struct value *value)
{
	char *json;
	size_t size;
	FILE *stream = open_memstream(&json, &size);

	if (!stream)
		out_of_memory();
	put_json(stream, value);
	if (ferror(stream) || fclose(stream) || !json)
		out_of_memory();
	return json;
}
