// SPDX-License-Identifier: GPL-2.0

#include "lib/record.h"
#include "unit.h"

struct item {
	u64 number;
};

struct shelf {
	struct {
		struct item *items;
		size_t count;
	} list;
	bool flag;
	u64 plain, nullable, pair[2];
	char *text;
	struct item inner;
};

static const struct record item_record = PLAIN(item,
	{ "number", OF(item, number), MEMBER_NUMBER, ANY, 0, true });

static const struct record shelf_record = PLAIN(shelf,
	{ "list", OF(shelf, list), MEMBER_LIST, 100, .record = &item_record, .optional = true },
	{ "flag", OF(shelf, flag), MEMBER_BOOL, .optional = true },
	{ "plain", OF(shelf, plain), MEMBER_NUMBER, 9, .optional = true },
	{ "nullable", OF(shelf, nullable), MEMBER_NUMBER, 9, 0, true, .optional = true },
	{ "pair", OF(shelf, pair), MEMBER_NUMBER, 9, 2, true, .optional = true },
	{ "text", OF(shelf, text), MEMBER_STRING, .nullable = true, .optional = true },
	{ "inner", OF(shelf, inner), MEMBER_RECORD, .record = &item_record, .optional = true });

/* Returns "", or what is wrong, which lasts until the next call. */
static const char *load(struct shelf *shelf, const char *text)
{
	struct json_reader json;
	static char *error;

	free(error);
	*shelf = (struct shelf){};
	json_reader_open(&json, text, SIZE_MAX);
	error = record_load(&shelf_record, &json, shelf);
	json_reader_close(&json);
	CHECK_STR(json.error, "");
	return error ?: "";
}

/* The list holds 0, 1 and so on. */
static void extend_and_free(struct shelf *shelf)
{
	for (u64 number = shelf->list.count; number < 40; number++)
		list_add(&shelf->list, number);
	for (u64 number = 0; number < 40; number++)
		CHECK_EQ(shelf->list.items[number].number, number);
	record_free(&shelf_record, shelf);
}

static void test_adding_to_a_list_of_any_origin(void)
{
	char *items = xstrdup("");

	for (size_t count = 0; count < 20; count++) {
		char *text = xasprintf("{\"list\": [%s]}", items);
		struct shelf loaded, copied, shrunk;

		CHECK_STR(load(&loaded, text), "");
		record_copy(&shelf_record, &copied, &loaded);
		record_copy(&shelf_record, &shrunk, &loaded);
		shrunk.list.count /= 2;
		shrunk.list.items = xreallocarray(shrunk.list.items, shrunk.list.count,
						  sizeof(struct item));
		extend_and_free(&loaded);
		extend_and_free(&copied);
		extend_and_free(&shrunk);
		append(&items, "%s{\"number\": %zu}", count ? "," : "", count);
		free(text);
	}
	free(items);
}

static void test_optional_members(void)
{
	struct shelf shelf;

	CHECK_STR(load(&shelf, "{}"), "");
	CHECK(!shelf.list.count && !shelf.flag && !shelf.plain && !shelf.text);
	CHECK(shelf.nullable == NONE && shelf.pair[0] == NONE && shelf.pair[1] == NONE);
	CHECK_EQ(shelf.inner.number, NONE);
	record_free(&shelf_record, &shelf);

	CHECK_STR(load(&shelf, "{\"flag\": true, \"plain\": 7}"), "");
	CHECK(shelf.flag && shelf.plain == 7);
	CHECK_STR(load(&shelf, "{\"flag\": null}"), ".flag is not true or false");
	CHECK_STR(load(&shelf, "{\"plain\": 10}"), ".plain is not a number from 0 to 9");
}

int main(void)
{
	test_adding_to_a_list_of_any_origin();
	test_optional_members();
	return 0;
}
