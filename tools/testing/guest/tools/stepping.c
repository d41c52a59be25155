// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into fabctl, so that no test depends on how slow the guest is.
 *
 * Where it would sleep between two samples, it stops until the test lets it go on.
 * With SLOW_CLOCK=N in the environment, its deadlines come N times as late.
 */
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NS_PER_SECOND	1000000000LL

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *until, struct timespec *left)
{
	return raise(SIGSTOP);
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
	const char *factor = getenv("SLOW_CLOCK");
	int error = syscall(SYS_clock_gettime, clock, now);
	long long ns;

	if (error || !factor)
		return error;
	ns = (now->tv_sec * NS_PER_SECOND + now->tv_nsec) / strtol(factor, NULL, 10);
	*now = (struct timespec){ ns / NS_PER_SECOND, ns % NS_PER_SECOND };
	return 0;
}
