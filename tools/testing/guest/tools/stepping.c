// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into fabctl. Where that would sleep between two samples, it stops until a
 * test lets it go on. So a fault falls into the interval however slow the guest is.
 */
#include <signal.h>
#include <time.h>

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *until, struct timespec *left)
{
	return raise(SIGSTOP);
}
