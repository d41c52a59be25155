// SPDX-License-Identifier: GPL-2.0
/* The input is a saved host, and after a NUL a profile. Each command gives JSON or refuses. */

#include <json-c/json.h>
#include <sys/mman.h>

#include "cli/cmdline.h"
#include "cli/command.h"
#include "roce/job.h"
#include "unit.h"

extern const struct command roce_show_command, roce_check_command, roce_apply_command;
extern const struct command doctor_command, health_command, diff_command;

static command_list commands = {
	{ &roce_show_command }, { &roce_check_command }, { &roce_apply_command },
	{ &doctor_command }, { &health_command }, { &diff_command }, {}
};

static char *file_of(FILE **stream, const u8 *data, size_t size)
{
	*stream = fdopen(memfd_create("input", 0), "w");
	CHECK(*stream && fwrite(data, 1, size, *stream) == size && !fflush(*stream));
	return xasprintf("/proc/self/fd/%d", fileno(*stream));
}

static void run(bool json, char **words)
{
	const struct command *command;
	struct json_object *document;
	int count = 0, status;
	struct args args;

	while (words[count])
		count++;
	roce_options = (struct roce_options){};
	CHECK(!cmdline_parse(commands, count, words, &command, &args));
	args.json = json;
	capture_begin(json);
	status = command->run(&args);
	document = json_tokener_parse(capture_end());
	CHECK(!json || document || (status >= STATUS_USAGE && !*captured.text));
	CHECK(!strchr(captured.text, '\033'));
	json_object_put(document);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	size_t first = strnlen((const char *)data, size), second = first < size ? first + 1 : size;
	FILE *streams[2];
	char *host = file_of(&streams[0], data, first);
	char *profile = file_of(&streams[1], data + second, size - second);
	char *commands_of[][9] = {
		{ "", "roce", "show", "--from", host },
		{ "", "roce", "check", "--from", host },
		{ "", "roce", "check", "--from", host, "-c", profile },
		{ "", "roce", "apply", "-n", "--from", host, "-c", profile },
		{ "", "doctor", "--from", host },
		{ "", "health", "--from", host },
		{ "", "diff", host, host, host },
	};

	run(digest(0, data, size) >> 32 & 1, commands_of[size % ARRAY_SIZE(commands_of)]);
	fclose(streams[0]);
	fclose(streams[1]);
	free(host);
	free(profile);
	return 0;
}
