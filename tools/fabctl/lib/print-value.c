// SPDX-License-Identifier: GPL-2.0
/* Printing a tree of values as text or as JSON. */

#include "lib/print.h"

void print_items(const struct value *value)
{
	for (u32 i = 0; i < value->count; i++)
		print_value(value->items[i].key, NULL, &value->items[i]);
}

/* Print each run of equal elements once, under its index or range of indices. */
static void print_runs(const struct value *array)
{
	char label[VALUE_LABEL_SIZE];
	u32 end;

	for (u32 i = 0; i < array->count; i = end) {
		end = i + 1;
		while (end < array->count && !value_order(&array->items[i], &array->items[end]))
			end++;
		print_value(value_run_label(label, i, end - 1), NULL, &array->items[i]);
	}
}

static void print_sparse(const char *key, const struct value *array)
{
	char label[VALUE_LABEL_SIZE];

	for (u32 i = 0; i < array->count; i++) {
		snprintf(label, sizeof(label), "%s[%u]", key, i);
		if (!value_is_zero(&array->items[i]))
			print_value(label, NULL, &array->items[i]);
	}
}

static void open_container(const char *key, const char *heading, enum value_type type)
{
	if (type == VALUE_OBJECT)
		open_object(key, heading);
	else if (type == VALUE_ROW)
		open_row(key);
	else if (type == VALUE_LIST)
		open_list(key);
	else
		open_array(key, type == VALUE_SPARSE ? NO_TEXT : NULL);
}

static void print_container(const char *key, const char *heading, const struct value *value)
{
	open_container(key, heading, value->type);
	if (value->type == VALUE_RUNS && !print_is_json())
		print_runs(value);
	else if (value->type == VALUE_SPARSE && !print_is_json())
		print_sparse(key, value);
	else
		print_items(value);
	print_close();
}

void print_value(const char *key, const char *format, const struct value *value)
{
	if (value->type == VALUE_NUMBER)
		print_number(key, format, value->number, value->digits, value->text);
	else if (value_is_object(value) || value_is_array(value))
		print_container(key, format, value);
	else if (value->type == VALUE_LITERAL)
		print_literal(key, format, value->text);
	else
		print_string(key, format, value->text);
}

static void sink_open(struct value_sink *sink, const char *key, enum value_type type)
{
	open_container(key, NULL, type);
}

static void sink_put(struct value_sink *sink, const char *key, struct value *value)
{
	print_value(key, NULL, value);
	if (value->text || value->count)
		value_free(value);
}

static void sink_close(struct value_sink *sink)
{
	print_close();
}

struct value_sink print_sink(void)
{
	return (struct value_sink){ sink_open, sink_put, sink_close, !print_is_json() };
}
