// SPDX-License-Identifier: GPL-2.0
/* Whatever the text, a configuration has a table that can be sent, and shows no key. */

#include "ib/opensm/conf.h"
#include "unit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = memcpy(xcalloc(size + 1, 1), data, size);
	struct opensm_conf conf;

	opensm_parse(&conf, text);
	opensm_advise(&conf);
	CHECK(conf.wanted.adapters.limit < OPENSM_MAX_ENTRIES);
	CHECK_EQ(ib_entries(&conf.wanted.adapters), conf.wanted.adapters.limit + 1);
	CHECK(conf.findings.count <= (size_t)5 * OPENSM_MAX_FINDINGS);
	for (size_t i = 0; i < conf.findings.count; i++) {
		const struct finding *problem = &conf.findings.items[i];

		CHECK(!problem->line || !strcasestr(problem->subject, "key") ||
		      !strcmp(problem->found.text, "(not shown)"));
	}
	opensm_free(&conf);
	free(text);
	return 0;
}
