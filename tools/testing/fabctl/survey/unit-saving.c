// SPDX-License-Identifier: GPL-2.0
/* A file that could not be read again does not replace the old one. */

#include "ib/top/saved.h"
#include "lib/file.h"
#include "lib/output.h"
#include "survey/save.h"
#include "unit.h"

#define PATH	"saved.json"

static bool file_has(const char *wanted)
{
	size_t size;
	char *why, *text = file_read(PATH, 2 << 20, &size, &why);
	bool has = text && strstr(text, wanted);

	free(text);
	return has;
}

static int save_with(const char *key)
{
	struct value settings = value_new(VALUE_OBJECT);
	struct survey survey = {};
	int status;

	value_add(&settings, key, value_number(1));
	survey_add(&survey, "switch", &(struct identity){ 1, 0, 1, "\xff" }, settings);
	status = save_snapshot(PATH, "ib", &survey);
	survey_free(&survey);
	return status;
}

static void print_text(void *text)
{
	print_literal(NULL, NULL, text);
}

static char *take_any(const char *text)
{
	return NULL;
}

int main(void)
{
	char *text = memset(xcalloc(2, 1 << 20), '1', 1 << 20);

	CHECK_EQ(save_with("good"), STATUS_OK);
	CHECK_EQ(save_with("NOT GOOD"), STATUS_NO_ROOM);
	CHECK_EQ(output_write_json(PATH, print_text, "{}", 1 << 20, ib_saved_top_check),
		 STATUS_NO_ROOM);
	text[1 << 20] = '2';
	CHECK_EQ(output_write_json(PATH, print_text, text, 1 << 20, take_any), STATUS_NO_ROOM);
	CHECK(file_has("\"good\""));
	CHECK_EQ(output_write_json(PATH, print_text, text + 1, 1 << 20, take_any), STATUS_OK);
	CHECK(file_has("112"));
	free(text);
	return 0;
}
