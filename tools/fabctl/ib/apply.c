// SPDX-License-Identifier: GPL-2.0
/* fabctl ib apply and verify */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "commands.h"
#include "core/print.h"
#include "ib/check.h"
#include "ib/report.h"

static struct {
	const char *path;
	struct ib_plan plan;
	double watch;
} options = { .plan.compare = true };

/* With @trouble, which is that of the last round, report only what is news. */
static int run_round(const struct args *args, const struct ib_config *config, u64 *trouble)
{
	struct ib_fabric fabric;
	struct ib_tour tour;
	struct ib_job job;
	int status;

	status = ib_fabric_open(&fabric, args, config);
	if (status)
		return status;
	job = ib_tour_start(&tour, &fabric, options.plan);
	status = ib_run(&fabric, &job);
	if (!status && (!trouble || ib_has_news(&tour, trouble)))
		status = ib_report(&tour, trouble);
	ib_tour_free(&tour);
	ib_fabric_close(&fabric);
	return status;
}

/* In a process of its own, because libibnetdisc 44 leaks memory for each port that it finds */
static int run_round_apart(const struct args *args, const struct ib_config *config, u64 *trouble)
{
	pid_t child = fork();
	int status;

	if (!child) {
		status = run_round(args, config, trouble);
		exit(print_flush() ? STATUS_USAGE : status);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		return fail(STATUS_NO_FABRIC, "cannot run a round: %s", strerror(errno));
	if (WIFSIGNALED(status))
		return fail(STATUS_USAGE, "a round ended: %s", strsignal(WTERMSIG(status)));
	return WEXITSTATUS(status);
}

/* The fabric may come later, or again, so this goes on without one. */
static int watch(const struct args *args, const struct ib_config *config)
{
	u64 *trouble = mmap(NULL, sizeof(*trouble), PROT_READ | PROT_WRITE,
			    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct timespec pause = { options.watch };

	if (trouble == MAP_FAILED)
		return fail(STATUS_USAGE, "out of memory");
	pause.tv_nsec = (options.watch - pause.tv_sec) * 1e9;
	for (;;) {
		int status = run_round_apart(args, config, trouble);

		if (status == STATUS_NO_FABRIC)
			*trouble = 0;
		else if (status == STATUS_OK || status == STATUS_FAILED)
			options.plan.force = false;
		else
			return status;
		nanosleep(&pause, NULL);
	}
}

static int run_verify(const struct args *args)
{
	struct ib_config config;
	int status = ib_config_load(&config, options.path, true);

	if (!status)
		status = options.watch ? watch(args, &config) : run_round(args, &config, NULL);
	ib_config_free(&config);
	return status;
}

static int run_apply(const struct args *args)
{
	options.plan.write = !options.plan.dry_run;
	return run_verify(args);
}

static const struct opt apply_opts[] = {
	IB_CONFIG_OPTION(&options.path, "the opensm.conf to apply", .required = true),
	{ "dry-run", 'n', OPT_FLAG, &options.plan.dry_run, NULL, "only say what would be written" },
	{ "force", 0, OPT_FLAG, &options.plan.force, NULL, "write what is right already, too" },
	{ "watch", 0, OPT_SECONDS, &options.watch, "SECONDS",
	  "go on, with this pause between rounds" },
	{ "running-limit", 0, OPT_FLAG, &options.plan.running_limit, NULL,
	  "send tables as the qib driver takes them" },
	{}
};

static const struct opt verify_opts[] = {
	IB_CONFIG_OPTION(&options.path, "the opensm.conf to compare with", .required = true),
	{}
};

const struct command ib_apply_command = {
	.name = "ib apply",
	.summary = "Write the settings that differ, and read them back",
	.example = "-c /etc/opensm/opensm.conf --dry-run",
	.run = run_apply,
	.opts = apply_opts,
	.uses_port = true,
};

const struct command ib_verify_command = {
	.name = "ib verify",
	.summary = "Compare every node with an opensm.conf, and write nothing",
	.example = "-c /etc/opensm/opensm.conf -C mlx5_0",
	.run = run_verify,
	.opts = verify_opts,
	.uses_port = true,
};
