// SPDX-License-Identifier: GPL-2.0
/* Errors for a mistyped command or option, which suggest the closest known names. */

#include "cli/cmdline.h"
#include "lib/complain.h"
#include "lib/text.h"

struct suggestions {
	const char *typed;
	size_t distance;	/* of those in @text */
	char *text;
};

/* Suggest @name if @word, which is a part of it, is as close to the typed word as any so far. */
static void consider(struct suggestions *best, const char *word, const char *name)
{
	__autofree char *quoted = xasprintf("'%s'", name);
	size_t distance = text_distance(best->typed, word);

	if (distance && strlen(best->typed) > 2 && starts_with(word, best->typed))
		distance = 1;
	if (distance > 1 + strlen(best->typed) / 4 || (best->text && distance > best->distance))
		return;
	if (distance < best->distance) {
		free(best->text);
		best->text = NULL;
	}
	best->distance = distance;
	if (!best->text || !strstr(best->text, quoted))
		append_item(&best->text, " or ", "%s", quoted);
}

static int refuse(const struct suggestions *best, const char *problem, const char *topic)
{
	__autofree char *names = best->text;

	if (names)
		return fail(STATUS_USAGE, "%s; did you mean %s?", problem, names);
	return fail(STATUS_USAGE, "%s; try 'fabctl help%s%s'", problem, topic ? " " : "",
		    topic ?: "");
}

int unknown_command(command_list commands, const char *family, const char *word)
{
	__autofree char *problem = xasprintf("unknown command '%s%s%s'", family ?: "",
					     family ? " " : "", word);
	struct suggestions best = { word };

	for (; commands->command; commands++) {
		const char *name = commands->command->name, *blank = strchr(name, ' ');
		__autofree char *first = xasprintf("%.*s", (int)strcspn(name, " "), name);

		if (!family)
			consider(&best, first, first);
		if (blank && (!family || !strcmp(family, first)))
			consider(&best, blank + 1, name);
	}
	consider(&best, "help", "help");
	return refuse(&best, problem, family);
}

int unknown_option(const struct command *command, const char *word)
{
	__autofree char *name = xasprintf("%.*s", (int)strcspn(word, "="), word);
	__autofree char *problem = xasprintf("'fabctl %s' has no option '%s'", command->name, word);
	struct suggestions best = { name + strspn(name, "-") };
	const struct opt *opt;

	if (strstr(command->operands ?: "", "DEVICE") && option_wanting_argument(NULL, name))
		return fail(STATUS_USAGE, "%s; name the port as an argument, such as mlx5_0/1",
			    problem);
	for (size_t i = 0; name[1] == '-' && (opt = option_at(command, i)); i++) {
		__autofree char *spelled = xasprintf("--%s", opt->name);

		consider(&best, opt->name, spelled);
	}
	return refuse(&best, problem, command->name);
}
