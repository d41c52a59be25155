// SPDX-License-Identifier: GPL-2.0
/* Building, ordering and freeing trees of values. */

#include <assert.h>

#include "lib/text.h"
#include "lib/value.h"

struct value value_string(const char *format, ...)
{
	return (struct value){ .type = VALUE_STRING, .text = format_args(format) };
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

const struct value *value_member(const struct value *object, const char *key)
{
	for (u32 i = 0; value_is_object(object) && i < object->count; i++)
		if (!strcmp(object->items[i].key, key))
			return &object->items[i];
	return NULL;
}

void value_free(struct value *value)
{
	for (size_t i = 0; i < value->count; i++)
		value_free(&value->items[i]);
	if (value->count)
		free(value->items);
	if (value->owns_key)
		free((char *)value->key);
	if (!value->borrows_text)
		free(value->text);
}

static enum value_type json_type(const struct value *value)
{
	if (value_is_object(value))
		return VALUE_OBJECT;
	return value_is_array(value) ? VALUE_LIST : value->type;
}

/* The shorter text comes first, so that numbers in text sort numerically. */
int value_order(const struct value *a, const struct value *b)
{
	int order = ORDER(json_type(a), json_type(b)) ?: ORDER(a->count, b->count);

	if (order)
		return order;
	if (a->type == VALUE_NUMBER)
		return ORDER(a->number, b->number);
	if (a->text)
		return ORDER(strlen(a->text), strlen(b->text)) ?: strcmp(a->text, b->text);
	for (size_t i = 0; i < a->count && !order; i++) {
		const struct value *left = &a->items[i], *right = &b->items[i];

		order = (left->key == right->key ? 0 : strcmp(left->key, right->key)) ?:
			value_order(left, right);
	}
	return order;
}

bool value_is_bool(const struct value *value, bool *truth)
{
	if (value->type != VALUE_LITERAL || (*value->text != 't' && *value->text != 'f'))
		return false;
	*truth = *value->text == 't';
	return true;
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

const char *value_run_label(char label[VALUE_LABEL_SIZE], u32 first, u32 last)
{
	snprintf(label, VALUE_LABEL_SIZE, first == last ? "[%u]" : "[%u-%u]", first, last);
	return label;
}

static void build_open(struct value_sink *sink, const char *key, enum value_type type)
{
	struct value_builder *builder = (struct value_builder *)sink;

	assert(builder->depth + 1 < VALUE_MAX_DEPTH);
	builder->levels[++builder->depth] = (struct value){ key, .type = type };
}

static void build_put(struct value_sink *sink, const char *key, struct value *value)
{
	struct value_builder *builder = (struct value_builder *)sink;

	value_add(&builder->levels[builder->depth], key, *value);
}

static void build_close(struct value_sink *sink)
{
	struct value_builder *builder = (struct value_builder *)sink;
	struct value *inner = &builder->levels[builder->depth--];

	build_put(sink, inner->key, inner);
}

struct value_builder value_builder(void)
{
	return (struct value_builder){
		{ build_open, build_put, build_close }, { value_new(VALUE_OBJECT) }
	};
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
	FILE *stream = memory_open(&json, &size);

	put_json(stream, value);
	memory_close(stream, &json);
	return json;
}
