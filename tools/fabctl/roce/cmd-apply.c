// SPDX-License-Identifier: GPL-2.0
/* fabctl roce apply: show the plan, ask for confirmation, write, and report the result. */

#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "lib/complain.h"
#include "lib/print.h"
#include "roce/plan.h"
#include "roce/report.h"

#define ANSWER_SIZE	16
#define LOCK_FILE	"/run/fabctl-roce-apply.lock"

static bool dry_run, yes;
static int lock = -1;

struct run {
	const struct roce_job *job;
	struct roce_plan *plans;
	size_t count;
	bool writes, takes_link_down;	/* in a plan that is not refused */
	bool declined;
};

/*
 * The functions of a NIC share its settings, so runs are serialized. Anyone who can open a file
 * can lock it, so only root may open this one. Other users run unlocked, and cannot write anyway.
 */
static void take_lock(void)
{
	if (lock < 0 && !dry_run)
		lock = open(LOCK_FILE, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
	if (lock >= 0)
		flock(lock, LOCK_EX);
}

static void release_lock(void)
{
	if (lock >= 0)
		flock(lock, LOCK_UN);
}

static int check_configs(const struct roce_job *job)
{
	for (size_t i = 0; i < job->host.ports.count; i++) {
		const struct roce_config *config = &job->configs[i];

		if (config->dscp != NONE && config->priority != NONE)
			continue;
		if (!job->profile.path)
			return fail(STATUS_USAGE,
				    "give --dscp N and --priority N, or a profile alone");
		if (roce_config_check_only(config))
			continue;
		complain("%s lacks dscp or priority for %s", job->profile.path,
			 job->host.ports.items[i].device);
		return fail(STATUS_USAGE, "state both, or 'apply = no' to only check that port");
	}
	return STATUS_OK;
}

static void print_override(const struct roce_plan *plan)
{
	u64 tos = roce_forced_tos(&plan->desired);

	for_each(change, &plan->changes) {
		if (change->setting != &roce_settings[SETTING_TOS])
			continue;
		if (tos != NONE)
			print_line("  The driver forces ToS %llu instead of that default.", tos);
		else if (roce_tos_may_be_forced(&plan->desired))
			print_line("  The driver may force a ToS instead of that default.");
	}
}

static void print_plan_text(const struct roce_plan *plan)
{
	__autofree char *title = roce_port_title(&plan->desired);

	if (!plan->changes.count || (plan->refusal && !dry_run))
		return;
	print_line("Plan for %s:", title);
	for_each(change, &plan->changes)
		roce_print_wrapped("  ", 4, "%s %s: %s -> %s%s", change->owner,
				   change->setting->name, change->from, change->to,
				   change->takes_link_down ? " (takes the link down)" : "");
	print_override(plan);
}

static void print_changes(const struct roce_changes *changes)
{
	open_array("changes", NO_TEXT);
	for_each(change, changes) {
		open_object(NULL, NO_TEXT);
		print_string("subject", NO_TEXT, change->owner);
		print_string("setting", NO_TEXT, change->setting->name);
		print_string("from", NO_TEXT, change->from);
		print_string("to", NO_TEXT, change->to);
		print_bool("takes_link_down", NO_TEXT, change->takes_link_down);
		print_close();
	}
	print_close();
}

/* With --json, the plan is printed on stderr before the question. */
static bool is_agreed(const struct run *run)
{
	char answer[ANSWER_SIZE] = "";

	if (!isatty(STDIN_FILENO) || same_string(run->job->profile.path, "-")) {
		complain("this takes a link down for a moment; without a terminal, give --yes");
		return false;
	}
	if (print_is_json()) {
		struct print_target old = print_to((struct print_target){ stderr });

		for (size_t i = 0; i < run->count; i++)
			print_plan_text(&run->plans[i]);
		print_to(old);
	}
	fputs("This takes a link down for a moment, with all its traffic. Go on? [y/N] ", stderr);
	release_lock();
	if (!fgets(answer, sizeof(answer), stdin))
		fputc('\n', stderr);
	take_lock();
	answer[strcspn(answer, " \t\r\n")] = '\0';
	return !strcasecmp(answer, "y") || !strcasecmp(answer, "yes");
}

/* Signals are blocked so that no port is left half set. The terminal may be on the link. */
static struct roce_outcome *write_plans(const struct run *run)
{
	struct roce_outcome *outcomes = xcalloc(run->count, sizeof(*outcomes));
	sigset_t all, old;

	if (dry_run || run->declined || !run->writes)
		return outcomes;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &old);
	for (size_t i = 0; i < run->count; i++)
		if (!run->plans[i].refusal && !run->plans[i].skipped)
			outcomes[i] = plan_apply(&run->plans[i]);
	sigprocmask(SIG_SETMASK, &old, NULL);
	return outcomes;
}

/* Settings that apply does not touch, such as the buffers, can still be wrong. */
static bool print_errors_left(const struct run *run, size_t index)
{
	const struct roce_job *job = run->job;
	const struct roce_port *listed = &job->host.ports.items[index];
	struct roce_port port = *listed;
	__autofree char *why = run->writes ? roce_port_reread_guarded(listed, &port) : NULL;
	struct roce_report report = roce_judge(&job->host, &port, &job->configs[index],
					       job->profile.path);
	size_t errors = report.count[SEVERITY_ERROR];

	if (why)
		roce_print_wrapped("  ", 4, "But the port cannot be checked now: %s.", why);
	if (errors)
		print_line("  But 'fabctl roce check' still finds %zu error%s:", errors,
			   plural(errors));
	for (size_t i = 0; i < errors; i++)
		roce_print_finding(&report.findings.items[i]);
	findings_free(&report.findings);
	if (run->writes)
		roce_port_free(&port);
	return why || errors;
}

enum result { UNCHANGED, APPLIED, SKIPPED, PLANNED, DECLINED, REFUSED, FAILED };

static enum result result_of(const struct run *run, const struct roce_plan *plan,
			     const struct roce_outcome *outcome)
{
	if (plan->skipped)
		return SKIPPED;
	if (plan->refusal || outcome->refusal)
		return REFUSED;
	if (outcome->failure)
		return FAILED;
	if (run->declined || dry_run)
		return !plan->changes.count ? UNCHANGED : dry_run ? PLANNED : DECLINED;
	return outcome->written ? APPLIED : UNCHANGED;
}

static const char *reason_of(const struct roce_plan *plan, const struct roce_outcome *outcome)
{
	return plan->skipped ?: plan->refusal ?: outcome->refusal ?: outcome->failure;
}

static void print_result_text(enum result result, const struct roce_plan *plan,
			      const struct roce_outcome *outcome)
{
	__autofree char *text = xasprintf("%s/%llu: ", plan->desired.device, plan->desired.number);

	if (result == UNCHANGED)
		append(&text, "nothing to change");
	else if (result == APPLIED)
		append(&text, "%zu setting%s written and read back", outcome->written,
		       plural(outcome->written));
	else if (result == SKIPPED || result == REFUSED)
		append(&text, "nothing was changed, since %s", reason_of(plan, outcome));
	else if (result == FAILED)
		append(&text, "%s. All settings were restored%s", outcome->failure,
		       outcome->lost.count ? ", except:" : ".");
	else
		append(&text, "nothing was changed%s",
		       result == PLANNED ? ", as this is a dry run" : "");
	print_wrapped("", 2, ROCE_WIDTH, text);
	for_each(lost, &outcome->lost)
		print_wrapped("  ", 4, ROCE_WIDTH, *lost);
}

/* Returns true if the port counts as a success. */
static bool print_result(const struct run *run, size_t index, const struct roce_outcome *outcome)
{
	static const char * const names[] = {
		"unchanged", "applied", "skipped", "planned", "declined", "refused", "failed"
	};
	const struct roce_plan *plan = &run->plans[index];
	enum result result = result_of(run, plan, outcome);
	bool good = result <= PLANNED;

	print_result_text(result, plan, outcome);
	open_object(NULL, NO_TEXT);
	roce_print_identity(&plan->desired);
	print_string("result", NO_TEXT, names[result]);
	print_changes(&plan->changes);
	print_string("reason", NO_TEXT, reason_of(plan, outcome));
	open_array("not_put_back", NO_TEXT);
	for_each(lost, &outcome->lost)
		print_string(NULL, NO_TEXT, *lost);
	print_close();
	open_array("errors_left", NO_TEXT);
	if (good && result != SKIPPED && !dry_run && !run->declined)
		good = !print_errors_left(run, index);
	print_close();
	print_close();
	return good;
}

static int apply(const struct roce_job *job)
{
	struct run run = {
		job, plan_make_all(&job->host, job->configs, &job->spared), job->host.ports.count
	};
	__autofree struct roce_outcome *outcomes = NULL;
	bool good = !roce_job_lacks_ports(job);

	for (size_t i = 0; i < run.count; i++) {
		print_plan_text(&run.plans[i]);
		for_each(change, &run.plans[i].changes) {
			run.writes |= !run.plans[i].refusal;
			run.takes_link_down |= !run.plans[i].refusal && change->takes_link_down;
		}
	}
	run.declined = print_flush() ||
		       (run.takes_link_down && !dry_run && !yes && !is_agreed(&run));
	outcomes = write_plans(&run);

	open_object(NULL, NULL);
	open_array("ports", NO_TEXT);
	for (size_t i = 0; i < run.count; i++) {
		good &= print_result(&run, i, &outcomes[i]);
		plan_outcome_free(&outcomes[i]);
	}
	print_close();
	print_bool("succeeded", NO_TEXT, good);
	print_close();

	plan_free_all(run.plans, run.count);
	return run.declined ? STATUS_USAGE : good ? STATUS_OK : STATUS_FAILED;
}

static int run_apply(const struct args *args)
{
	struct roce_job job;
	int status;

	if (roce_options.from && !dry_run)
		return fail(STATUS_USAGE, "--from needs --dry-run");
	take_lock();
	status = roce_job_start(&job, ROCE_APPLY, args) ?: check_configs(&job);
	if (!status) {
		roce_job_read(&job);
		status = apply(&job);
	}
	roce_job_free(&job);
	return status;
}

static const struct opt apply_opts[] = {
	ROCE_CONFIG_OPTIONS,
	{ "pfc", 0, OPT_STRING, &roce_options.pfc, "LIST",
	  "enable PFC on exactly these priorities, or 'none' (default: add RoCE's priority)" },
	{ "dry-run", 'n', OPT_FLAG, &dry_run, NULL, "only show the plan" },
	{ "yes", 'y', OPT_FLAG, &yes, NULL, "take a link down without asking" },
	ROCE_FROM_OPTION,
	{}
};

const struct command roce_apply_command = {
	.name = "roce apply",
	.summary = "Configure RoCE, and verify the result",
	.example = "--dscp 26 --priority 3",
	.run = run_apply,
	.opts = apply_opts,
	PORT_OPERANDS,
};
