// SPDX-License-Identifier: GPL-2.0
/* The Prometheus metrics that describe a port or its audit, and are not hardware counters. */

#include "catalogue/metrics.h"

const struct metric metrics[METRICS] = {
	[METRIC_READ_SUCCESS] = {
		METRIC_PREFIX "read_success",
		"Whether the port's counters could be read.",
	},
	[METRIC_LINK_READ_SUCCESS] = {
		METRIC_PREFIX "link_read_success",
		"Whether the port's state, and the counters of its link and its device, could be read.",
	},
	[METRIC_INFO] = {
		"rdma_port_info",
		"The port's netdev, PCI address, driver and firmware, as labels. The value is always 1.",
		"node_infiniband_info",
	},
	[METRIC_UP] = {
		"rdma_port_up",
		"Whether the port is active, and has a carrier.",
	},
	[METRIC_STATE] = {
		"rdma_port_state",
		"The port's state: 1 down, 2 waiting for a subnet manager, 3 armed, 4 active, 5 deferred.",
		"node_infiniband_state_id",
	},
	[METRIC_PHYSICAL_STATE] = {
		"rdma_port_physical_state",
		"The link's state: 1 asleep, 2 polling, 3 disabled, 4 training, 5 up, 6 recovering, 7 testing.",
		"node_infiniband_physical_state_id",
	},
	[METRIC_RATE] = {
		"rdma_port_rate_bytes_per_second",
		"The rate of a port that is up. For a bond, it is the sum over the members that are up.",
		"node_infiniband_rate_bytes_per_second",
	},
	[METRIC_CARRIER_DOWNS] = {
		"rdma_port_carrier_downs" METRIC_SUFFIX,
		"Times that an Ethernet port, or a member of its bond, lost its carrier.",
	},
	[METRIC_AUDIT_SUCCESS] = {
		"rdma_audit_success",
		"Whether 'fabctl roce check' could read its profile, and find and read all its ports.",
	},
	[METRIC_AUDIT_STATED_SUCCESS] = {
		"rdma_audit_stated_success",
		"Whether 'fabctl roce check' could find and read all ports for which settings are stated.",
	},
	[METRIC_AUDIT_PASSED] = {
		"rdma_audit_passed",
		"Whether the port's settings pass 'fabctl roce check'. A port that is down or unreadable has no series.",
	},
	[METRIC_AUDIT_BREACHED] = {
		"rdma_audit_breached",
		"Whether the port fails 'fabctl roce check' on something that the profile or an option states.",
	},
	[METRIC_AUDIT_FINDINGS] = {
		"rdma_audit_findings",
		"The findings of 'fabctl roce check' on the port, by rule and severity.",
	},
};

static bool starts_with_name(const char *text, const char *name)
{
	return name && strcspn(text, "{ ") == strlen(name) &&
	       !strncasecmp(text, name, strlen(name));
}

const struct metric *metric_named(const char *text)
{
	for (size_t i = 0; i < METRICS; i++)
		if (starts_with_name(text, metrics[i].name) ||
		    starts_with_name(text, metrics[i].like))
			return &metrics[i];
	return NULL;
}

struct prometheus metric_writer(FILE *stream, enum metric_id id)
{
	return (struct prometheus){ stream, metrics[id].name, metrics[id].help };
}
