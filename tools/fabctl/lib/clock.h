/* SPDX-License-Identifier: GPL-2.0 */
/* Time, and waiting for it. */
#ifndef FABCTL_LIB_CLOCK_H
#define FABCTL_LIB_CLOCK_H

/* Seconds on a clock that never steps */
double monotonic_time(void);

/* The present, as "2026-01-31T12:00:00Z"; to be freed */
char *time_text(void);

/*
 * Sleep until an @interval after the time @last, and return that time. If it has
 * passed, the interval starts now, so that no burst follows a delay.
 */
double sleep_interval(double last, double interval);

#endif
