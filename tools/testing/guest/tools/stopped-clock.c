// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded into dcb. That of iproute2 6.1 numbers its requests by the second, and
 * leaves the acknowledgment of a read in its socket. So a write that falls into the
 * next second finds the wrong number there, and says "Protocol error".
 */
#include <time.h>

time_t time(time_t *timer)
{
	if (timer)
		*timer = 1;
	return 1;
}
