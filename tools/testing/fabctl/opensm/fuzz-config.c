// SPDX-License-Identifier: GPL-2.0
/* Whatever the text, a configuration has a table that can be sent, and shows no key. */

#include "opensm/config.h"
#include "unit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = memcpy(xcalloc(size + 1, 1), data, size);
	struct ib_config config;

	ib_config_parse(&config, text);
	ib_config_advise(&config);
	CHECK(config.adapters.limit < IB_MAX_ENTRIES);
	CHECK_EQ(ib_entries(&config.adapters), config.adapters.limit + 1);
	CHECK(config.problems.count <= (size_t)4 * IB_MAX_PROBLEMS);
	for (size_t i = 0; i < config.problems.count; i++) {
		const struct ib_problem *problem = &config.problems.items[i];

		CHECK(!problem->line || !strcasestr(problem->option, "key") ||
		      !strcmp(problem->value, "(not shown)"));
	}
	ib_config_free(&config);
	free(text);
	return 0;
}
