// SPDX-License-Identifier: GPL-2.0
/* A tree of values as text or as JSON. */

#include "lib/print-value.h"

#define LABEL_SIZE	64

void print_items(const struct value *value)
{
	for (u32 i = 0; i < value->count; i++)
		print_value(value->items[i].key, NULL, &value->items[i]);
}

/* Each under its index or its range of indices */
static void print_runs(const struct value *array)
{
	char label[LABEL_SIZE];
	u32 end;

	for (u32 i = 0; i < array->count; i = end) {
		end = i + 1;
		while (end < array->count && !value_order(&array->items[i], &array->items[end]))
			end++;
		snprintf(label, sizeof(label), end == i + 1 ? "[%u]" : "[%u-%u]", i, end - 1);
		print_value(label, NULL, &array->items[i]);
	}
}

static void print_sparse(const char *key, const struct value *array)
{
	char label[LABEL_SIZE];

	for (u32 i = 0; i < array->count; i++) {
		snprintf(label, sizeof(label), "%s[%u]", key, i);
		if (!value_is_zero(&array->items[i]))
			print_value(label, NULL, &array->items[i]);
	}
}

static void print_array(const char *key, const struct value *array)
{
	if (array->type == VALUE_LIST || print_is_json()) {
		open_list(key);
		print_items(array);
	} else if (array->type == VALUE_RUNS) {
		open_array(key, NULL);
		print_runs(array);
	} else {
		open_array(key, NO_TEXT);
		print_sparse(key, array);
	}
	print_close();
}

static void print_object(const char *key, const char *heading, const struct value *object)
{
	if (object->type == VALUE_ROW)
		open_row(key);
	else
		open_object(key, heading);
	print_items(object);
	print_close();
}

void print_value(const char *key, const char *format, const struct value *value)
{
	if (value->type == VALUE_NUMBER)
		print_number(key, format, value->number, value->digits, value->text);
	else if (value_is_object(value))
		print_object(key, format, value);
	else if (value_is_array(value))
		print_array(key, value);
	else if (value->type == VALUE_LITERAL)
		print_literal(key, format, value->text);
	else
		print_string(key, format, value->text);
}
