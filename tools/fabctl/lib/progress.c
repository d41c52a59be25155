// SPDX-License-Identifier: GPL-2.0
/* A line of progress on a terminal. */

#include <unistd.h>

#include "lib/clock.h"
#include "lib/progress.h"
#include "lib/util.h"

#define QUIET_SECONDS	0.5
#define REDRAW_SECONDS	0.1

static double next_draw;
static int drawn;

void progress(const char *what, size_t done, size_t total)
{
	double now = monotonic_time();
	int length;

	if (!next_draw)
		next_draw = now + QUIET_SECONDS;
	if (now < next_draw)
		return;
	next_draw = now + REDRAW_SECONDS;
	if (!isatty(STDERR_FILENO))
		return;

	length = fprintf(stderr, "\r%s: %zu", what, done);
	if (total)
		length += fprintf(stderr, " of %zu", total);
	if (length < drawn)
		fprintf(stderr, "%*s", drawn - length, "");
	drawn = length;
}

void progress_end(void)
{
	if (drawn)
		fprintf(stderr, "\r%*s\r", drawn, "");
	drawn = 0;
	next_draw = 0;
}
