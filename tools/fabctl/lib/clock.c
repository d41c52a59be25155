// SPDX-License-Identifier: GPL-2.0
/* Clocks and sleeping. */

#include <errno.h>
#include <time.h>

#include "lib/clock.h"
#include "lib/util.h"

double monotonic_time(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

char *time_text(void)
{
	char text[sizeof("YYYY-MM-DDThh:mm:ssZ")] = "";
	time_t now = time(NULL);

	strftime(text, sizeof(text), "%FT%TZ", gmtime(&now));
	return xstrdup(text);
}

double sleep_interval(double last, double interval)
{
	double deadline = last + interval, now = monotonic_time();
	struct timespec until;

	if (deadline <= now)
		deadline = now + interval;
	until.tv_sec = deadline;
	until.tv_nsec = (deadline - until.tv_sec) * 1e9;
	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
		;
	return deadline;
}
