// SPDX-License-Identifier: GPL-2.0
/* A file that could not be read again does not replace the old one. */

#include "ib/top/saved.h"
#include "lib/file.h"
#include "survey/report.h"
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
	status = snapshot_save(PATH, "ib", &survey);
	survey_free(&survey);
	return status;
}

static void print_text(void *text)
{
	print_literal("text", NULL, text);
}

static char *load_any(struct json_reader *json, u64 version, void *data)
{
	json_skip(json);
	return NULL;
}

static void free_nothing(void *data)
{
}

static const struct document_format any_format = {
	"any", 1, 1 << 20, .load = load_any, .free = free_nothing
};

static const char empty_file[] = "{\"format\":\"any\",\"version\":1,\"text\":\"\"}\n";

/* Writes a file of exactly @size bytes. */
static int save_of_size(size_t size)
{
	__autofree char *text = xasprintf("\"%0*d\"", (int)(size - strlen(empty_file)), 112);

	return document_write(&any_format, 1, PATH, print_text, text);
}

int main(void)
{
	CHECK_EQ(save_with("good"), STATUS_OK);
	CHECK_EQ(save_with("NOT GOOD"), STATUS_NO_ROOM);
	CHECK_EQ(document_write(&ib_top_format, 1, PATH, print_text, "{}"), STATUS_NO_ROOM);
	CHECK_EQ(save_of_size(any_format.limit + 1), STATUS_NO_ROOM);
	CHECK(file_has("\"good\""));
	CHECK_EQ(save_of_size(any_format.limit), STATUS_OK);
	CHECK(file_has("0112"));
	return 0;
}
