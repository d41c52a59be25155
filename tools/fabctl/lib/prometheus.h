/* SPDX-License-Identifier: GPL-2.0 */
/* A writer for Prometheus's text format. */
#ifndef FABCTL_LIB_PROMETHEUS_H
#define FABCTL_LIB_PROMETHEUS_H

#include "lib/util.h"

/* A metric whose name ends with this is a counter. Any other is a gauge. */
#define PROMETHEUS_COUNTER_SUFFIX "_total"

/*
 * The writer of one metric. Set the first three members, then write each sample as any
 * number of labels followed by a value. HELP and TYPE are written before the first sample.
 */
struct prometheus {
	FILE *stream;
	const char *name;
	const char *help;
	bool described;		/* HELP and TYPE have been written */
	bool has_labels;	/* the current sample has a label */
};

/* Writes HELP and TYPE now, for a metric that must appear even if it has no samples. */
void prometheus_describe(struct prometheus *writer);

/* @value may be untrusted bytes. NULL is written as the empty string. */
void prometheus_label(struct prometheus *writer, const char *label, const char *value);
void prometheus_label_number(struct prometheus *writer, const char *label, u32 value);
void prometheus_value(struct prometheus *writer, u64 value);
/* Rounds @value to a whole number. */
void prometheus_value_rounded(struct prometheus *writer, double value);

#endif
