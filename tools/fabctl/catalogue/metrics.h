/* SPDX-License-Identifier: GPL-2.0 */
/* The Prometheus metrics that describe a port or its audit, and are not hardware counters. */
#ifndef FABCTL_CATALOGUE_METRICS_H
#define FABCTL_CATALOGUE_METRICS_H

#include "lib/prometheus.h"

#define METRIC_PREFIX "rdma_hw_"
#define METRIC_SUFFIX PROMETHEUS_COUNTER_SUFFIX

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
	const char *name;	/* a counter's name ends with METRIC_SUFFIX */
	const char *help;
	const char *like;	/* node_exporter's equivalent metric, or NULL */
};

extern const struct metric metrics[METRICS];

/* Returns the metric whose name, or node_exporter name, @text starts with; or NULL. */
const struct metric *metric_named(const char *text);

struct prometheus metric_writer(FILE *stream, enum metric_id id);

/* Adds the labels "device" and "port", which every sample about a port starts with. */
static inline void metric_label_port(struct prometheus *writer, const char *device, u32 number)
{
	prometheus_label(writer, "device", device);
	prometheus_label_number(writer, "port", number);
}

#endif
