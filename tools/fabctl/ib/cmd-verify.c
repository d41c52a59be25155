// SPDX-License-Identifier: GPL-2.0
/* fabctl ib verify */

#include <string.h>

#include "cli/command.h"
#include "ib/rounds.h"
#include "lib/complain.h"

static const char *expect;

static int run_verify(const struct args *args)
{
	struct ib_expected expected = { NONE, .links = true, &ib_options.target };
	struct snapshot snapshot = {};
	char *why = NULL;
	int status = STATUS_OK;

	if (expect && !expect[strspn(expect, "0123456789")]) {
		if (!parse_u64(expect, 10, &expected.count) || expected.count > UINT32_MAX)
			status = fail(STATUS_USAGE, "no fabric has %s nodes", expect);
	} else if (expect) {
		expected.survey = &snapshot.survey;
		status = ib_snapshot_read(&snapshot, expect, &why);
	}
	status = status ?: ib_run_rounds(args, expect ? &expected : NULL, 0);
	snapshot_free(&snapshot);
	return fail_with(status, why);
}

static const struct opt verify_opts[] = {
	IB_CONFIG_OPTION("the opensm.conf to compare with", .required = true),
	{ "expect", 0, OPT_FILE, &expect, "WHAT", "a count of nodes, or a snapshot of them all" },
	IB_ONLY_OPTION,
	IB_TARGET_OPTIONS,
	{}
};

const struct command ib_verify_command = {
	.name = "ib verify",
	.summary = "Compare every node with an opensm.conf, and write nothing",
	.example = "-c /etc/opensm/opensm.conf --expect monday.json",
	.run = run_verify,
	.opts = verify_opts,
	.uses_port = true,
};
