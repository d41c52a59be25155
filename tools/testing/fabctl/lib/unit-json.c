// SPDX-License-Identifier: GPL-2.0

#include "lib/json.h"
#include "unit.h"

/* Returns the @text as it was understood, or the error. That lasts until the next call. */
static const char *read_within(const char *text, size_t limit)
{
	struct json_reader reader;
	static char *result;
	struct value value;
	bool good;

	json_reader_open(&reader, text, limit);
	good = json_read_tree(&reader, &value);
	json_reader_close(&reader);
	free(result);
	result = *reader.error ? xstrdup(reader.error) : good ? value_json(&value) : xstrdup("odd");
	value_free(&value);
	return result;
}

static const char *tree(const char *text)
{
	return read_within(text, SIZE_MAX);
}

static bool can_skip(const char *text)
{
	struct json_reader reader;

	json_reader_open(&reader, text, 0);
	json_skip(&reader);
	json_reader_close(&reader);
	return !*reader.error;
}

/* @head, @count times the @piece, and @tail. It lasts until the next call. */
static const char *repeated(const char *head, const char *piece, size_t count, const char *tail)
{
	static char *text;
	char *end;

	text = xreallocarray(text, strlen(head) + count * strlen(piece) + strlen(tail) + 1, 1);
	end = stpcpy(text, head);
	while (count--)
		end = stpcpy(end, piece);
	stpcpy(end, tail);
	return text;
}

static void test_values(void)
{
	static const char * const cases[][2] = {
		{ " [ true,false\t,\r\nnull , { } ] ", "[true,false,null,{}]" },
		{ "[0,9999999999999999999]", "[0,9999999999999999999]" },
		{ "18446744073709551615", "18446744073709551615" },
		{ "[-1,1.50,2e3]", "[-1,1.50,2e3]" },
		{ "{\"\\u0061\":\"\\\"\\/\\u00e9\\ud83d\\ude00\"}", "{\"a\":\"\\\"/é😀\"}" },
		{ "[\"é\\\\\",\"\"]", "[\"é\\\\\",\"\"]" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK_STR(tree(cases[i][0]), cases[i][1]);
		CHECK(can_skip(cases[i][0]));
	}
	CHECK_STR(tree("{\"a\":1,\"a\":2}"), "odd");
	CHECK_STR(tree("{\"A\":1}"), "odd");
	CHECK_STR(tree("[[[[[[[[1]]]]]]]]"), "[[[[[[[[1]]]]]]]]");
	CHECK_STR(tree("[[[[[[[[[1]]]]]]]]]"), "odd");
}

static void test_bad_syntax(void)
{
	static const char * const cases[][2] = {
		{ "", "unexpected end of data" },
		{ "{\"a\":[1,", "unexpected end of data" },
		{ "\"a", "unexpected end of data" },
		{ "\"a\\", "invalid string sequence" },
		{ "\"\\u12\"", "invalid string sequence" },
		{ "\"\xff\"", "invalid utf-8 string" },
		{ "\"\xe2\x82", "invalid utf-8 string" },
		{ "[1,]", "unexpected character" },
		{ "[1 2]", "unexpected character" },
		{ "[-]", "unexpected character" },
		{ "[1.2.3]", "unexpected character" },
		{ "{a:1}", "unexpected character" },
		{ "nul", "unexpected character" },
		{ "1 1", "more follows the end" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK_STR(tree(cases[i][0]), cases[i][1]);
		CHECK(!can_skip(cases[i][0]));
	}
}

static void test_limits(void)
{
	const char *too_long = "a string has over 16384 bytes";

	CHECK_EQ(strlen(tree(repeated("\"", "a", JSON_MAX_STRING, "\""))), JSON_MAX_STRING + 2);
	CHECK_EQ(strlen(tree(repeated("\"", "\\u0061", JSON_MAX_STRING, "\""))),
		 JSON_MAX_STRING + 2);
	CHECK_STR(tree(repeated("\"", "a", JSON_MAX_STRING + 1, "\"")), too_long);
	CHECK_STR(tree(repeated("\"", "\\n", JSON_MAX_STRING + 1, "\"")), too_long);
	CHECK(can_skip(repeated("\"", "a", JSON_MAX_STRING + 1, "\"")));
	CHECK(can_skip(repeated("{\"", "a", JSON_MAX_KEY, "\":1}")));
	CHECK_STR(tree(repeated("{\"", "a", JSON_MAX_KEY + 1, "\":1}")),
		  "a key has over 127 bytes");
	CHECK_STR(tree(repeated("", "1", 65, "")), "a number has over 64 characters");
	CHECK_STR(tree(repeated("", "[", 1000000, "")), "the nesting has over 32 levels");
	CHECK_EQ(*read_within(repeated("[", "0,", 30000, "0]"), 1 << 20), '[');
	CHECK_STR(read_within(repeated("[", "0,", 40000, "0]"), 1 << 20),
		  "the contents take over 1 MiB of memory");
}

int main(void)
{
	test_values();
	test_bad_syntax();
	test_limits();
	return 0;
}
