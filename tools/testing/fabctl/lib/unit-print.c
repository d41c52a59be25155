// SPDX-License-Identifier: GPL-2.0

#include <math.h>

#include "lib/text.h"
#include "unit.h"

static const char *sample(bool json)
{
	capture_begin(json);
	open_object(NULL, NULL);
	print_uint("most", NULL, ~0ULL);
	print_hex("guid", NULL, 0xabc, 16);
	print_number("map", NULL, 0x15, 1, NULL);
	print_number("state", NULL, 4, 0, "Active");
	print_double("rate", NULL, NAN, 1);
	open_list("ports");
	print_close();
	open_array("records", NULL);
	open_object(NULL, NULL);
	print_bool("on", NULL, true);
	open_row("sl");
	print_uint("timer", NULL, 0);
	open_list("to");
	print_uint(NULL, NULL, 1);
	print_uint(NULL, NULL, 2);
	print_close();
	print_close();
	print_close();
	print_close();
	print_string("cut", "<%s>\n", "ab");
	print_line("only in %s", "text");
	print_close();
	return capture_end();
}

static void test_forms(void)
{
	CHECK_STR(sample(true),
		  "{\"most\":18446744073709551615,\"guid\":\"0x0000000000000abc\",\"map\":21,\"state\":4,\"rate\":null,\"ports\":[],\"records\":[{\"on\":true,\"sl\":{\"timer\":0,\"to\":[1,2]}}],\"cut\":\"ab\"}\n");
	CHECK_STR(sample(false),
		  "most: 18446744073709551615\n"
		  "guid: 0x0000000000000abc\n"
		  "map: 0x15\n"
		  "state: 4 (Active)\n"
		  "rate: -\n"
		  "ports: none\n"
		  "records:\n"
		  "  - on: true\n"
		  "    sl: timer 0, to [ 1 2 ]\n"
		  "<ab>\n"
		  "only in text\n");
}

static const struct {
	const char *bytes, *text, *json;
} strings[] = {
	{ "caf\xc3\xa9 \xf0\x9f\x98\x80", "caf\xc3\xa9 \xf0\x9f\x98\x80",
	  "\"caf\xc3\xa9 \xf0\x9f\x98\x80\"" },
	{ "\"%s\\", "\"%s\\", "\"\\\"%s\\\\\"" },
	{ "\033[2J\n\177", "\\x1b[2J\\x0a\\x7f", "\"\\u001b[2J\\u000a\\u007f\"" },
	{ "\xc2\x9b", "\\xc2\\x9b", "\"\\u009b\"" },				/* CSI */
	{ "\xe2\x80\xa8", "\\xe2\\x80\\xa8", "\"\\u2028\"" },			/* a line break */
	{ "\xc0\x9b", "\\xc0\\x9b", "\"\\ufffd\\ufffd\"" },			/* overlong ESC */
	{ "\xed\xa0\x80", "\\xed\\xa0\\x80", "\"\\ufffd\\ufffd\\ufffd\"" },	/* a surrogate */
	{ "x\xe2\x82", "x\\xe2\\x82", "\"x\\ufffd\\ufffd\"" },			/* cut short */
};

static const char *printed(const char *bytes, bool json)
{
	capture_begin(json);
	print_string(NULL, "%s", bytes);
	return capture_end();
}

static void test_untrusted_text(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(strings); i++) {
		CHECK_STR(printed(strings[i].bytes, false), strings[i].text);
		CHECK_STR(printed(strings[i].bytes, true), strings[i].json);
	}
}

static void test_wrapping(void)
{
	CHECK_EQ(text_wrap("ab cd", 5, WRAP_WORDS), 5);
	CHECK_EQ(text_wrap("ab cd ef", 5, WRAP_WORDS), 5);
	CHECK_EQ(text_wrap("abcdefg h", 5, WRAP_WORDS), 7);
	CHECK_EQ(text_wrap("ab cd", -1, WRAP_WORDS), 2);
	CHECK_EQ(text_wrap("ab (c def)", 7, WRAP_WORDS), 5);
	CHECK_EQ(text_wrap("ab (c def)", 7, WRAP_PHRASES), 2);
	CHECK_EQ(text_wrap("ab \"c def\"", 7, WRAP_PHRASES), 2);
	CHECK_EQ(text_wrap("abcde; f ghi", 9, WRAP_PHRASES), 6);
}

static void test_shortened_list(void)
{
	capture_begin(false);
	CHECK(print_shows(2, 3) && !print_shows(3, 3));
	print_more("  ", 3, 3);
	print_more("  ", 1003, 3);
	CHECK_STR(capture_end(), "  and 1,000 more, which --json lists\n");

	capture_begin(true);
	CHECK(print_shows(3, 3));
	print_more("  ", 4, 3);
	CHECK_STR(capture_end(), "");
}

int main(void)
{
	test_forms();
	test_untrusted_text();
	test_wrapping();
	test_shortened_list();
	return 0;
}
