// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into fabctl, so that a test can act between two sweeps, and each interval
 * is exact however busy the machine is. The clock stands still but for a sleep. That
 * writes a line to the pipe ./asleep, and lasts until a byte comes from ./wake.
 */

#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static struct timespec now = { 1000 };

int clock_gettime(clockid_t clock, struct timespec *time)
{
	if (clock != CLOCK_MONOTONIC)
		return syscall(SYS_clock_gettime, clock, time);
	*time = now;
	return 0;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *until, struct timespec *left)
{
	int asleep = open("asleep", O_WRONLY), wake = open("wake", O_RDONLY);
	char byte;

	if (flags != TIMER_ABSTIME || write(asleep, "\n", 1) != 1 || read(wake, &byte, 1) != 1)
		abort();
	close(asleep);
	close(wake);
	now = *until;
	return 0;
}
