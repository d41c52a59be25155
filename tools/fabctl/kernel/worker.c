// SPDX-License-Identifier: GPL-2.0
/*
 * Child processes that read, and the parent that gives up on them.
 *
 * A slow reading is told from a hung one by whether the child ever wakes: ten thousand
 * firmware commands, or a busy host, take long but are no fault. One child may also wait
 * for a lock that the others hold in turn, so none is given up while any makes progress.
 * A child may also wait behind the commands of other programs, so a NIC that completes
 * those is not hung.
 */

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "kernel/nic-irqs.h"
#include "kernel/stuck.h"
#include "kernel/sysfs.h"
#include "kernel/worker.h"
#include "lib/clock.h"

#define MAX_AT_ONCE	256	/* each takes a file descriptor */
#define POLL_SECONDS	0.25
#define READ_SIZE	65536
/* Commands of a NIC's other functions between two checks that may keep a worker waiting */
#define FLOOD_COMMANDS	25
/* A worker that only missed the deadline has timed out if nothing moves for this long. */
#define STILL_SECONDS	10

struct child {
	struct worker *worker;
	pid_t pid;
	size_t steps;		/* the number that it is to take */
	enum cause blocked;	/* why it may not take the next one too */
	FILE *inbox;		/* a stream that appends to @bytes */
	char *bytes;
	size_t size, taken;
	u64 sleeps;
	struct nic_activity activity;
	double awake;		/* when it last made progress */
};

static void *reading_of(void *subject, const struct worker_step *step)
{
	return (char *)subject + step->offset;
}

static void *cleared(void *subject, const struct worker_step *step)
{
	record_free(step->record, reading_of(subject, step));
	return memset(reading_of(subject, step), 0, step->record->size);
}

void worker_skip(void *subject, const struct worker_step *steps, enum cause cause, const char *why)
{
	for (; steps->record; steps++)
		record_fail(steps->record, reading_of(subject, steps), cause, why);
}

/*
 * Whoever reads our output would otherwise wait for a child that hangs. What a library
 * prints must not go to the device that is opened next.
 */
static void close_all_but(int kept)
{
	struct strings names = names_at("/proc/self/fd");

	for_each(name, &names)
		if (strtol(*name, NULL, 10) != kept)
			close(strtol(*name, NULL, 10));
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		open("/dev/null", O_RDWR);
}

static pid_t fork_mortal(void)
{
	pid_t parent = getpid(), child = fork();

	if (!child && (prctl(PR_SET_PDEATHSIG, SIGKILL), getppid() != parent))
		_exit(STATUS_FAILED);
	return child;
}

/* Each reading follows its size, so that the parent can tell when it is complete. */
static _Noreturn void run_child(const struct worker *worker, size_t steps, int fd)
{
	FILE *parent = fdopen(fd, "w");

	close_all_but(fd);
	for (const struct worker_step *step = worker->steps; parent && steps--; step++) {
		char *bytes;
		size_t size;
		FILE *packed = open_memstream(&bytes, &size);

		if (!packed)
			break;
		cleared(worker->subject, step);
		step->read(worker->subject, worker->context);
		record_pack(step->record, reading_of(worker->subject, step), packed);
		if (fclose(packed))
			break;
		fwrite(&size, sizeof(size), 1, parent);
		fwrite(bytes, size, 1, parent);
		fflush(parent);
		free(bytes);
	}
	_exit(STATUS_OK);
}

static const char *waits_for(const struct worker *worker, const struct worker_step *step)
{
	if (worker->without_rtnl && same_string(step->waits_for, WAITS_FOR_RTNL))
		return "no-rtnl";
	return step->waits_for ?: "driver";
}

static u64 sleeps_of(pid_t pid)
{
	__autofree char *field = field_at("voluntary_ctxt_switches:", "/proc/%d/status", pid);

	return field ? strtoull(field, NULL, 10) : 0;
}

static bool is_asleep(pid_t pid)
{
	__autofree char *state = field_at("State:\t", "/proc/%d/status", pid);

	return state && strchr("DIS", *state);
}

/* A worker that was killed a moment ago may be about to exit, and blocks nothing yet. */
static struct stuck_workers find_blockers(void)
{
	struct stuck_workers blockers = stuck_list();
	struct nic_irqs irqs = {};
	size_t count = 0;

	for_each(stuck, &blockers) {
		double age = monotonic_time() - stuck->time;

		if (!is_asleep(stuck->pid))
			continue;
		if (!stuck->timed_out && age >= STILL_SECONDS) {
			if (!irqs.listed)
				nic_irqs_read(&irqs);
			stuck->timed_out = nic_activity_of(&irqs, stuck->nic).own == stuck->irqs &&
					  sleeps_of(stuck->pid) == stuck->sleeps;
		}
		if (stuck->timed_out || age >= POLL_SECONDS)
			blockers.items[count++] = *stuck;
	}
	blockers.count = count;
	nic_irqs_free(&irqs);
	return blockers;
}

static bool blocks(const struct stuck_worker *stuck, const char *nic, const char *what)
{
	bool same_nic = !strcmp(stuck->nic, nic ?: "");

	if (!strcmp(stuck->waits_for, what))
		return same_nic || !strcmp(what, WAITS_FOR_RTNL);
	return same_nic && !strcmp(stuck->waits_for, WAITS_FOR_NIC);
}

/* Returns CAUSE_OTHER if the step is not blocked. */
static enum cause why_blocked(const struct stuck_workers *blockers, const char *nic,
			      const char *what)
{
	enum cause cause = CAUSE_OTHER;

	for_each(stuck, blockers)
		if (cause != CAUSE_TIMED_OUT && blocks(stuck, nic, what))
			cause = stuck->timed_out ? CAUSE_TIMED_OUT : CAUSE_DEADLINE;
	return cause;
}

bool worker_blocks_rtnl(void)
{
	struct stuck_workers blockers = find_blockers();
	enum cause cause = why_blocked(&blockers, NULL, WAITS_FOR_RTNL);

	free(blockers.items);
	return cause;
}

static struct child plan(struct worker *worker, const struct stuck_workers *blockers)
{
	struct child child = { worker, .awake = monotonic_time() };

	worker->done = 0;
	worker->cause = CAUSE_OTHER;
	for (const struct worker_step *step = worker->steps; step->record; step++, child.steps++) {
		child.blocked = why_blocked(blockers, worker->nic, waits_for(worker, step));
		if (child.blocked)
			break;
	}
	return child;
}

/* Ends a worker before its next step. */
static void cut_short(struct worker *worker, enum cause cause, const char *why)
{
	const struct worker_step *step = worker->steps + worker->done;

	worker->cause = cause;
	record_fail(step->record, reading_of(worker->subject, step), cause, why);
	worker_skip(worker->subject, step + 1, cause == CAUSE_TIMED_OUT ? CAUSE_NOT_ASKED : cause,
		    why);
}

/* Returns the end of its pipe, or -1 if there is nothing to wait for. */
static int start(struct child *child)
{
	int ends[2] = { -1, -1 };

	if (!child->steps) {
		if (child->blocked)
			cut_short(child->worker, child->blocked, NULL);
		return -1;
	}
	child->pid = pipe(ends) ?: fork_mortal();
	if (!child->pid)
		run_child(child->worker, child->steps, ends[1]);
	if (child->pid < 0)
		cut_short(child->worker, CAUSE_OTHER, strerror(errno));
	if (ends[1] >= 0)
		close(ends[1]);
	if (child->pid < 0 && ends[0] >= 0)
		close(ends[0]);
	if (child->pid < 0)
		return -1;
	child->inbox = memory_open(&child->bytes, &child->size);
	return ends[0];
}

/* Takes each reading that has arrived in full. */
static void take_readings(struct child *child)
{
	struct worker *worker = child->worker;
	size_t size;

	if (fflush(child->inbox))
		out_of_memory();
	while (worker->done < child->steps && child->size - child->taken >= sizeof(size)) {
		const struct worker_step *step = worker->steps + worker->done;
		const char *bytes = child->bytes + child->taken;

		memcpy(&size, bytes, sizeof(size));
		if (child->size - child->taken - sizeof(size) < size)
			break;
		record_unpack(step->record, cleared(worker->subject, step), bytes + sizeof(size));
		child->taken += sizeof(size) + size;
		worker->done++;
	}
}

static void finish(struct child *child, struct pollfd *end, enum cause if_early)
{
	enum cause cause = child->worker->done < child->steps ? if_early : child->blocked;

	close(end->fd);
	end->fd = -1;
	fclose(child->inbox);
	free(child->bytes);
	child->bytes = NULL;
	if (cause)
		cut_short(child->worker, cause, NULL);
}

/* After its last step a child may still wait for the NIC, to destroy what it has made there. */
static const char *awaited_by(const struct child *child)
{
	const struct worker *worker = child->worker;

	if (worker->done == child->steps)
		return waits_for(worker, &(struct worker_step){});
	return waits_for(worker, worker->steps + worker->done);
}

/* SIGKILL takes effect when the system call returns, before the child can send more. */
static void leave_behind(const struct child *child, bool timed_out)
{
	struct stuck_worker stuck = {
		child->pid, .timed_out = timed_out, .time = monotonic_time(),
				      .sleeps = child->sleeps,
		.irqs = child->activity.own
	};

	snprintf(stuck.nic, sizeof(stuck.nic), "%s", child->worker->nic ?: "");
	snprintf(stuck.waits_for, sizeof(stuck.waits_for), "%s", awaited_by(child));
	kill(child->pid, SIGKILL);
	stuck_add(stuck);
}

static bool has_exited(pid_t pid)
{
	for (int ms = 0; ms < WORKER_TIMEOUT * 1000; ms++) {
		if (waitpid(pid, NULL, WNOHANG))
			return true;
		usleep(1000);
	}
	return false;
}

static void receive(struct child *child, struct pollfd *end)
{
	char bytes[READ_SIZE];
	ssize_t size = read(end->fd, bytes, sizeof(bytes));

	child->awake = monotonic_time();
	if (size > 0) {
		fwrite(bytes, size, 1, child->inbox);
		take_readings(child);
		return;
	}
	if (!has_exited(child->pid))
		leave_behind(child, false);
	finish(child, end, CAUSE_DIED);
}

static bool nic_is_busy(const struct child *child, struct nic_activity now)
{
	return strcmp(awaited_by(child), WAITS_FOR_RTNL) != 0 &&
	       (now.own != child->activity.own ||
		now.shared - child->activity.shared >= FLOOD_COMMANDS);
}

static void check_progress(struct child *child, const struct nic_irqs *irqs)
{
	struct nic_activity activity = nic_activity_of(irqs, child->worker->nic);
	bool asleep = is_asleep(child->pid);
	u64 sleeps = sleeps_of(child->pid);

	if (!asleep || sleeps != child->sleeps || nic_is_busy(child, activity))
		child->awake = monotonic_time();
	child->sleeps = sleeps;
	child->activity = activity;
}

static void run_some(struct worker *workers, size_t count, double timeout, double deadline)
{
	struct stuck_workers blockers = find_blockers();
	struct child children[MAX_AT_ONCE];
	struct pollfd ends[MAX_AT_ONCE];
	bool waiting = false, silent = false;
	struct nic_irqs irqs = {};
	double checked;

	for (size_t i = 0; i < count; i++) {
		children[i] = plan(&workers[i], &blockers);
		if (children[i].steps && monotonic_time() >= deadline)
			children[i] = (struct child){ &workers[i], .blocked = CAUSE_DEADLINE };
		ends[i] = (struct pollfd){ start(&children[i]), POLLIN };
		waiting |= ends[i].fd >= 0;
	}
	checked = monotonic_time();
	while (waiting) {
		double awake = 0;
		bool is_due;

		poll(ends, count, POLL_SECONDS * 1000);
		is_due = monotonic_time() - checked >= POLL_SECONDS;
		if (is_due) {
			checked = monotonic_time();
			nic_irqs_read(&irqs);
		}
		for (size_t i = 0; i < count; i++) {
			if (ends[i].fd >= 0 && ends[i].revents)
				receive(&children[i], &ends[i]);
			else if (ends[i].fd >= 0 && is_due)
				check_progress(&children[i], &irqs);
			if (ends[i].fd >= 0)
				awake = MAX(awake, children[i].awake);
		}
		silent = checked - awake >= timeout;
		waiting = awake && !silent && checked < deadline;
	}
	for (size_t i = 0; i < count; i++) {
		if (ends[i].fd < 0)
			continue;
		leave_behind(&children[i], silent);
		finish(&children[i], &ends[i], silent ? CAUSE_TIMED_OUT : CAUSE_DEADLINE);
	}
	nic_irqs_free(&irqs);
	free(blockers.items);
}

void workers_run(struct workers *workers, double deadline)
{
	for (size_t first = 0; first < workers->count; first += MAX_AT_ONCE)
		run_some(workers->items + first, MIN(workers->count - first, MAX_AT_ONCE),
			 MAX(workers->timeout, WORKER_TIMEOUT), deadline);
}

void worker_run(struct worker worker, double deadline)
{
	workers_run(&(struct workers){ &worker, 1 }, deadline);
}

bool worker_is_stuck(const struct worker *worker)
{
	return worker->cause == CAUSE_TIMED_OUT || worker->cause == CAUSE_DEADLINE;
}

bool worker_found_hung(const struct worker *worker)
{
	return worker->cause == CAUSE_TIMED_OUT &&
	       same_string(worker->steps[worker->done].waits_for, WAITS_FOR_NIC);
}
