// SPDX-License-Identifier: GPL-2.0
/* Reading a profile, and finding a port's config in it. */

#include <string.h>

#include "kernel/port.h"
#include "lib/file.h"
#include "roce/config.h"

#define MAX_FILE_SIZE	(1 << 20)
#define MAX_SECTIONS	1024
#define BLANKS		" \t\r"

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && strchr(BLANKS, end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

static char *parse_heading(struct roce_profile *profile, char *line, size_t number)
{
	char *last = line + strlen(line) - 1, *name;

	if (*last != ']')
		return xstrdup("a section starts with a line such as [mlx5_0]");
	*last = '\0';
	name = trim(line + 1);
	if (!*name || strpbrk(name, BLANKS))
		return xstrdup("a section has one name, such as [mlx5_0]");
	if (profile->sections.count == MAX_SECTIONS)
		return xasprintf("a profile has at most %d sections", MAX_SECTIONS);
	list_add(&profile->sections, xstrdup(name), number, roce_config_empty());
	return NULL;
}

/* The "=" is optional, and "_" in a key is the same as "-". */
static char *parse_setting(struct roce_profile *profile, char *line)
{
	struct roce_section *sections = profile->sections.items;
	size_t count = profile->sections.count, length = strcspn(line, BLANKS "=");
	char *value = line + length + strspn(line + length, BLANKS);

	value += *value == '=';
	line[length] = '\0';
	for (char *mark = line; (mark = strchr(mark, '_'));)
		*mark = '-';
	return roce_config_set(count ? &sections[count - 1].config : &profile->common, line, value);
}

int roce_profile_parse(struct roce_profile *profile, const char *path, char *text, char **why)
{
	__autofree char *error = NULL;
	size_t number = 0;
	char *line;

	*profile = (struct roce_profile){ path, roce_config_empty() };
	for (text = skip_bom(text); !error && (line = strsep(&text, "\n"));) {
		number++;
		line = trim(strsep(&line, "#"));
		if (*line == '[')
			error = parse_heading(profile, line, number);
		else if (*line)
			error = parse_setting(profile, line);
	}
	if (error)
		return fail_why(why, STATUS_USAGE, "%s:%zu: %s", path, number, error);
	if (!profile->sections.count && roce_config_is_empty(&profile->common))
		return fail_why(why, STATUS_USAGE, "%s states nothing", path);
	return STATUS_OK;
}

int roce_profile_read(struct roce_profile *profile, const char *path, char **why)
{
	char *text = file_read_text(path, MAX_FILE_SIZE, why);
	int status = STATUS_USAGE;

	*profile = (struct roce_profile){ path, roce_config_empty() };
	if (text)
		status = roce_profile_parse(profile, path, text, why);
	free(text);
	return status;
}

void roce_profile_free(struct roce_profile *profile)
{
	for_each(section, &profile->sections)
		free(section->name);
	free(profile->sections.items);
}

int roce_profile_config(const struct roce_profile *profile, const struct strings *names,
			struct roce_config *config, char **why)
{
	struct roce_config own = roce_config_empty();

	for_each(section, &profile->sections) {
		__autofree char *error = names_match(names, section->name) ?
					 roce_config_merge(&own, &section->config, false) : NULL;

		if (error)
			return fail_why(why, STATUS_USAGE,
					"%s:%zu: an earlier section is for %s too, and %s",
					profile->path, section->line, *names->items, error);
	}
	*config = profile->common;
	free(roce_config_merge(config, &own, true));
	return STATUS_OK;
}
