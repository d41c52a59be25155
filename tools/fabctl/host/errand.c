// SPDX-License-Identifier: GPL-2.0
/*
 * Child processes that read, and the parent that gives up on them.
 *
 * A slow reading is told from a hung one by whether the child ever wakes: ten thousand
 * firmware commands, or a busy host, take long but are no fault. One child may also wait
 * for a lock that the others hold in turn, so none is given up while any gets on.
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

#include "host/errand.h"
#include "host/sysfs.h"
#include "lib/clock.h"

#define DIED		"the process that was to read it died"
#define MAX_AT_ONCE	256	/* each takes a file descriptor */
#define LOOK_SECONDS	0.25
#define READ_SIZE	65536

struct child {
	struct errand *errand;
	pid_t pid;
	FILE *inbox;		/* that writes to @bytes */
	char *bytes;
	size_t size;
	u64 sleeps;
	double awake;		/* when it was last seen so */
};

static void *reading_of(void *subject, const struct errand_step *step)
{
	return (char *)subject + step->offset;
}

static bool is_due(const struct errand *errand, const struct errand_step *step)
{
	return step->record && step != errand->end;
}

static void *cleared(void *subject, const struct errand_step *step)
{
	record_free(step->record, reading_of(subject, step));
	return memset(reading_of(subject, step), 0, step->record->size);
}

void errand_skip(void *subject, const struct errand_step *steps, const char *why)
{
	for (; steps->record; steps++)
		*(char **)cleared(subject, steps) = xstrdup(why);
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

/* Each reading goes after its size, so that half of one is not taken for it. */
static _Noreturn void run_child(const struct errand *errand, int fd)
{
	FILE *parent = fdopen(fd, "w");

	close_all_but(fd);
	for (const struct errand_step *step = errand->steps; parent && is_due(errand, step);
	     step++) {
		char *bytes;
		size_t size;
		FILE *packed = open_memstream(&bytes, &size);

		if (!packed)
			break;
		cleared(errand->subject, step);
		step->read(errand->subject, errand->context);
		record_pack(step->record, reading_of(errand->subject, step), packed);
		if (fclose(packed))
			break;
		fwrite(&size, sizeof(size), 1, parent);
		fwrite(bytes, size, 1, parent);
		fflush(parent);
		free(bytes);
	}
	_exit(STATUS_OK);
}

/* Gives the end of its pipe, or -1. */
static int start(struct child *child, struct errand *errand)
{
	int ends[2] = { -1, -1 };

	*child = (struct child){ errand, pipe(ends) ?: fork_mortal(), .awake = monotonic_time() };
	if (!child->pid)
		run_child(errand, ends[1]);
	if (child->pid < 0)
		errand_skip(errand->subject, errand->steps, strerror(errno));
	if (ends[1] >= 0)
		close(ends[1]);
	if (child->pid < 0 && ends[0] >= 0)
		close(ends[0]);
	if (child->pid < 0)
		return -1;
	child->inbox = open_memstream(&child->bytes, &child->size);
	if (!child->inbox)
		out_of_memory();
	return ends[0];
}

static void take_readings(struct child *child, const char *why_no_more)
{
	struct errand *errand = child->errand;
	const struct errand_step *step = errand->steps;
	size_t at = 0, size;

	if (fclose(child->inbox))
		out_of_memory();
	for (; is_due(errand, step) && child->size - at >= sizeof(size); step++, at += size) {
		memcpy(&size, child->bytes + at, sizeof(size));
		at += sizeof(size);
		if (child->size - at < size)
			break;
		record_unpack(step->record, cleared(errand->subject, step), child->bytes + at);
	}
	free(child->bytes);
	errand->done = step - errand->steps;
	if (!is_due(errand, step))
		return;
	errand_skip(errand->subject, step + 1, errand->held_up ? NOT_ASKED : why_no_more);
	*(char **)cleared(errand->subject, step) = xstrdup(why_no_more);
}

static void receive(struct child *child, struct pollfd *end)
{
	char bytes[READ_SIZE];
	ssize_t size = read(end->fd, bytes, sizeof(bytes));

	child->awake = monotonic_time();
	if (size > 0) {
		fwrite(bytes, size, 1, child->inbox);
		return;
	}
	close(end->fd);
	end->fd = -1;
	waitpid(child->pid, NULL, 0);
	take_readings(child, DIED);
}

static void look_at(struct child *child)
{
	char *state = field_at("State:\t", "/proc/%d/status", child->pid);
	char *field = field_at("voluntary_ctxt_switches:", "/proc/%d/status", child->pid);
	u64 sleeps = field ? strtoull(field, NULL, 10) : 0;

	if (sleeps != child->sleeps || !state || !strchr("DS", *state))
		child->awake = monotonic_time();
	child->sleeps = sleeps;
	free(state);
	free(field);
}

/* The signal takes effect when the kernel lets go of it, before it can ask for more. */
static void give_up(struct child *child, int fd, double now)
{
	kill(child->pid, SIGKILL);
	close(fd);
	child->errand->left_behind = child->pid;
	child->errand->held_up = now - child->awake >= ERRAND_PATIENCE;
	take_readings(child, child->errand->held_up ? HELD_UP : OUT_OF_TIME);
}

static void run_some(struct errand *errands, size_t count, double deadline)
{
	struct child children[MAX_AT_ONCE];
	struct pollfd ends[MAX_AT_ONCE];
	double looked, awake;

	for (size_t i = 0; i < count; i++)
		ends[i] = (struct pollfd){ start(&children[i], &errands[i]), POLLIN };
	looked = monotonic_time();
	for (bool waiting = true; waiting;) {
		bool look;

		poll(ends, count, LOOK_SECONDS * 1000);
		look = monotonic_time() - looked >= LOOK_SECONDS;
		if (look)
			looked = monotonic_time();
		awake = 0;
		for (size_t i = 0; i < count; i++) {
			if (ends[i].fd >= 0 && ends[i].revents)
				receive(&children[i], &ends[i]);
			else if (ends[i].fd >= 0 && look)
				look_at(&children[i]);
			if (ends[i].fd >= 0)
				awake = MAX(awake, children[i].awake);
		}
		waiting = awake && looked - awake < ERRAND_PATIENCE && looked < deadline;
	}
	for (size_t i = 0; i < count; i++)
		if (ends[i].fd >= 0)
			give_up(&children[i], ends[i].fd, looked);
}

void errands_run(struct errands *errands, double deadline)
{
	for (size_t first = 0; first < errands->count; first += MAX_AT_ONCE) {
		size_t count = MIN(errands->count - first, MAX_AT_ONCE);
		struct errand *some = errands->items + first;

		if (monotonic_time() < deadline) {
			run_some(some, count, deadline);
			continue;
		}
		for (size_t i = 0; i < count; i++)
			errand_skip(some[i].subject, some[i].steps, OUT_OF_TIME);
	}
}

bool errand_failed(const char *why)
{
	return same_string(why, HELD_UP) || same_string(why, OUT_OF_TIME) ||
	       same_string(why, NOT_ASKED) || same_string(why, DIED);
}

bool errand_lingers(pid_t child)
{
	while (waitpid(-1, NULL, WNOHANG) > 0)
		;
	return child && !waitpid(child, NULL, WNOHANG);
}
