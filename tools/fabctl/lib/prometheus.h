/* SPDX-License-Identifier: GPL-2.0 */
/* Prometheus's text format, and the metrics that are no hardware counter. */
#ifndef FABCTL_LIB_PROMETHEUS_H
#define FABCTL_LIB_PROMETHEUS_H

#include <stdio.h>

#include "lib/util.h"

#define METRIC_PREFIX "rdma_hw_"
#define METRIC_SUFFIX "_total"

enum metric_id {
	METRIC_READ_SUCCESS,
	METRIC_LINK_READ_SUCCESS,
	METRIC_INFO,
	METRIC_UP,
	METRIC_STATE,
	METRIC_PHYSICAL_STATE,
	METRIC_RATE,
	METRIC_CARRIER_DOWNS,
	METRIC_AUDIT_SUCCESS,
	METRIC_AUDIT_STATED_SUCCESS,
	METRIC_AUDIT_PASSED,
	METRIC_AUDIT_BREACHED,
	METRIC_AUDIT_FINDINGS,
	METRICS
};

struct metric {
	const char *name;	/* that of a counter ends with METRIC_SUFFIX */
	const char *help;
	const char *like;	/* node_exporter's for the same, or NULL */
};

extern const struct metric metrics[METRICS];

/* The one that @text starts with, under either name; or NULL */
const struct metric *metric_named(const char *text);

/* Its HELP and TYPE */
void put_head(FILE *stream, const char *name, const char *help);
/* A line about a port is one call of put_port(), any of put_label(), and one of put_value(). */
void put_port(FILE *stream, const char *name, const char *device, u32 number);
/* The @value may be untrusted bytes, or NULL. */
void put_label(FILE *stream, const char *label, const char *value);
void put_value(FILE *stream, u64 value);

#endif
