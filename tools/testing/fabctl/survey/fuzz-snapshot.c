// SPDX-License-Identifier: GPL-2.0
/* The input is two snapshots with a NUL between. Whichever comes first, diff says the same. */

#include <json-c/json.h>
#include <sys/mman.h>

#include "cli/command.h"
#include "unit.h"

struct file {
	FILE *stream;
	char *path;
};

extern const struct command diff_command;

static struct file file_of(const u8 *data, size_t size)
{
	FILE *stream = fdopen(memfd_create("snapshot", 0), "w");

	CHECK(stream && fwrite(data, 1, size, stream) == size && !fflush(stream));
	return (struct file){ stream, xasprintf("/proc/self/fd/%d", fileno(stream)) };
}

static int diff(char *a, char *b)
{
	struct args args = { .count = 2, .operands = (char *[]){ a, b, NULL } };
	struct json_object *json;
	int status;

	capture_begin(true);
	status = diff_command.run(&args);
	json = json_tokener_parse(capture_end());
	CHECK_EQ(!json, status == STATUS_USAGE);
	json_object_put(json);
	return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	size_t first = strnlen((const char *)data, size), second = first < size ? first + 1 : 0;
	struct file a = file_of(data, first), b = file_of(data + second, size - second);

	CHECK_EQ(diff(a.path, b.path), diff(b.path, a.path));
	fclose(a.stream);
	fclose(b.stream);
	free(a.path);
	free(b.path);
	return 0;
}
