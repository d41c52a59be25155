// SPDX-License-Identifier: GPL-2.0
/* Hosts, which have names and no GUIDs, are grouped, saved, loaded and compared like nodes. */

#include "survey/diff.h"
#include "survey/report.h"
#include "survey/snapshot.h"
#include "unit.h"

static struct survey survey_of(const char *odd_host)
{
	static const char * const hosts[] = { "gpu-3", "gpu-1", "gpu-2" };
	struct survey survey = {};

	for (size_t i = 0; i < ARRAY_SIZE(hosts); i++) {
		struct value settings = value_new(VALUE_OBJECT);

		value_add(&settings, "pfc", value_hex(strcmp(hosts[i], odd_host) ? 8 : 16, 2));
		survey_add(&survey, "dcb", &(struct identity){ .name = hosts[i], .port = 1 },
			   settings);
	}
	survey_sort(&survey);
	return survey;
}

static void note(const struct change *change, void *text)
{
	CHECK_EQ(change->type, CHANGE_VALUE);
	append(text, "%s %s %s>%s;", change->member->id.name, change->difference->field,
	       change->difference->a, change->difference->b);
}

static struct snapshot saved_and_loaded(const struct survey *survey)
{
	struct snapshot snapshot;
	char *why;

	capture_begin(true);
	snapshot_save("snapshot", "hosts", survey);
	capture_end();
	CHECK(!document_load(&snapshot_format, "snapshot", &snapshot, &why));
	return snapshot;
}

int main(void)
{
	struct survey before = survey_of("gpu-2"), after = survey_of("gpu-3");
	struct snapshot loaded = saved_and_loaded(&before);
	char *changes = xstrdup("");

	capture_begin(false);
	survey_print(&loaded.survey);
	CHECK(strstr(capture_end(), "outlier: dcb settings of 1 node\n  \"gpu-2\" port 1\n"
				    "  differs in pfc: 16, where most have 8\n"));
	survey_diff(&loaded.survey, &before, note, &changes);
	CHECK_STR(changes, "");
	survey_diff(&loaded.survey, &after, note, &changes);
	CHECK_STR(changes, "gpu-2 pfc 16>8;gpu-3 pfc 8>16;");

	free(changes);
	snapshot_free(&loaded);
	survey_free(&before);
	survey_free(&after);
	return 0;
}
