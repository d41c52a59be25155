// SPDX-License-Identifier: GPL-2.0
/* The rounds of ib apply, verify and restore: open the fabric, sweep it, judge it and report. */

#include <stdlib.h>
#include <string.h>

#include "ib/fabric.h"
#include "ib/report.h"
#include "ib/rounds.h"
#include "lib/clock.h"
#include "lib/complain.h"
#include "lib/print.h"

struct rounds {
	struct opensm_conf conf;
	struct ib_sweep_mode mode;
	const struct ib_expected *expected;
	double pause;

	/* What --watch has said, so that it is not said again */
	struct ib_history history;
	char *outage;		/* why there is no fabric, or NULL */
	u64 warnings;		/* a digest */
};

static int report(struct rounds *rounds, const struct ib_sweep *sweep)
{
	struct ib_history *history = rounds->pause ? &rounds->history : NULL;
	struct ib_verdict verdict = ib_judge(sweep);
	struct ib_absence absence = {};

	if (rounds->expected) {
		absence = ib_find_absence(rounds->expected, &sweep->fabric->nodes);
		ib_expected_remark(rounds->expected, &verdict.not_covered);
		verdict.absence = &absence;
		verdict.matches &= ib_is_all_there(&absence);
	}
	if (!history || ib_history_add(history, sweep, &verdict) || rounds->outage)
		ib_report(sweep, &verdict, history);
	findings_free(&verdict.not_covered);
	ib_absence_free(&absence);
	return verdict.matches ? STATUS_OK : STATUS_FAILED;
}

static void warn_once(struct rounds *rounds, const struct ib_fabric *fabric)
{
	u64 warnings = 0;

	for (size_t i = 0; i < fabric->warnings.count; i++)
		warnings = digest(warnings, fabric->warnings.items[i],
				  strlen(fabric->warnings.items[i]));
	if (warnings != rounds->warnings)
		ib_fabric_warn(fabric);
	rounds->warnings = warnings;
}

static int check_any_saved(const struct ib_sweep *sweep, char **why)
{
	if (!sweep->mode.saved)
		return STATUS_OK;
	for_each(node, &sweep->fabric->nodes)
		if (!node->passed_over && !node->is_gap)
			return STATUS_OK;
	return fail_why(why, STATUS_USAGE,
			"the snapshot has none of these nodes; it may be of another fabric");
}

/* With a status above STATUS_FAILED, it says @why. */
static int run_round(struct rounds *rounds, char **why)
{
	struct ib_fabric fabric;
	struct ib_sweep sweep;
	struct ib_batch batch;
	int status;

	status = ib_fabric_open(&fabric, &ib_options.target, &rounds->conf.access, why);
	if (status)
		return status;
	ib_target_keep(&ib_options.target, &fabric);
	warn_once(rounds, &fabric);

	batch = ib_sweep_start(&sweep, &fabric, rounds->mode);
	status = check_any_saved(&sweep, why) ?: ib_ask_nodes(&fabric, &batch, why) ?:
		 report(rounds, &sweep);
	ib_sweep_free(&sweep);
	ib_fabric_close(&fabric);
	return status;
}

/* The fabric may come later, or again, so its absence is only told. Returns whether to go on. */
static bool watch_round(struct rounds *rounds)
{
	char *outage = NULL;
	int status = run_round(rounds, &outage);

	if (outage && (!rounds->outage || strcmp(outage, rounds->outage) != 0))
		complain("%s", outage);
	if (!outage)
		rounds->mode.force = false;
	free(rounds->outage);
	rounds->outage = outage;
	return status != STATUS_USAGE && !print_flush();
}

/* It is one process that catches no signal, so none is left to write once it is told to stop. */
static int watch(struct rounds *rounds)
{
	while (watch_round(rounds))
		sleep_interval(monotonic_time(), rounds->pause);
	ib_history_free(&rounds->history);
	free(rounds->outage);
	return STATUS_USAGE;
}

int ib_run_rounds(const struct args *args, const struct ib_expected *expected, double pause)
{
	struct rounds rounds = { .mode = ib_options.mode, expected, pause };
	bool from_conf = !rounds.mode.saved;
	char *why = NULL;
	int status;

	rounds.mode.config = from_conf ? &rounds.conf.wanted : NULL;
	ib_options.target.to_write = rounds.mode.write;
	status = ib_prepare(args, &rounds.conf, from_conf) ?:
		 pause ? watch(&rounds) : run_round(&rounds, &why);
	opensm_free(&rounds.conf);
	return fail_with(status, why);
}
