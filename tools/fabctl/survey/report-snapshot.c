// SPDX-License-Identifier: GPL-2.0
/* Saving a snapshot, and reporting the outcome. */

#include "lib/output.h"
#include "lib/print.h"
#include "survey/report.h"
#include "survey/snapshot.h"

struct contents {
	const char *fabric;
	const struct survey *survey;
};

static void print_links(const struct survey *survey)
{
	open_array("links", NULL);
	for_each(link, &survey->links) {
		open_object(NULL, NULL);
		survey_print_link(&link->ends[0], &link->ends[1], NO_TEXT);
		print_string("rate", NULL, link->rate);
		print_uint("mbps", NULL, link->mbps);
		print_close();
	}
	print_close();
}

static void print_members(void *context)
{
	const struct contents *contents = context;
	const struct survey *survey = contents->survey;

	print_string("fabric", NULL, contents->fabric);
	print_time("time", NULL);
	survey_print(survey);
	if (survey->has_links)
		print_links(survey);
}

static void print_outcome(const char *path, const struct survey *survey, bool written)
{
	bool complete = survey_complete(survey);

	open_object(NULL, NULL);
	survey_print_origin(&survey->origin);
	survey_print_failed(survey);
	print_bool("written", written ? "wrote " : "no node could be read, so nothing replaces ",
		   written);
	print_string("file", "%s", path);
	print_bool("complete", complete || !written ? "\n" :
		   ", without the settings of the nodes that failed\n", complete);
	print_close();
}

int snapshot_save(const char *path, const char *fabric, const struct survey *survey)
{
	bool write = survey->count || !output_replaces(path);
	bool to_stdout = output_is_stdout(path);

	if (write && document_write(&snapshot_format, snapshot_format.version, path, print_members,
				    &(struct contents){ fabric, survey }))
		return STATUS_NO_ROOM;
	if (to_stdout)
		survey_complain_of_failed(survey);
	else
		print_outcome(path, survey, write);
	return write && survey_complete(survey) ? STATUS_OK : STATUS_FAILED;
}
