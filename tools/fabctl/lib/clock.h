/* SPDX-License-Identifier: GPL-2.0 */
/* Clocks and sleeping. */
#ifndef FABCTL_LIB_CLOCK_H
#define FABCTL_LIB_CLOCK_H

/* Returns the seconds on the monotonic clock. */
double monotonic_time(void);

/* Returns the current time as a new string, such as "2026-01-31T12:00:00Z". */
char *time_text(void);

/*
 * Sleep until the monotonic time @last + @interval, and return that time. If it has
 * passed already, the interval starts now, so that no burst of samples follows a delay.
 */
double sleep_interval(double last, double interval);

#endif
