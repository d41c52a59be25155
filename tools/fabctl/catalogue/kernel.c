// SPDX-License-Identifier: GPL-2.0
/*
 * The counters that the kernel and devlink keep for any device. kernel/port-counters.c
 * gives them their names. They only feed signals: no report lists them, so they have no texts.
 */

#include "catalogue/catalogue.h"

static const struct counter_group kernel = { SOURCE_KERNEL };
static const struct counter_group devlink = { SOURCE_DEVLINK };

const struct counter_info kernel_catalogue[] = {
	{ "aer_dev_fatal", KIND_ERROR, .group = &kernel, .signal = SIGNAL_BUS_FATAL },
	{ "carrier_down_count", KIND_WARNING, .group = &kernel, .signal = SIGNAL_CARRIER_LOST },
	{ "carrier_up_count", KIND_ACTIVITY, .group = &kernel, .signal = SIGNAL_CARRIER_FOUND },
	{ "tx_bytes", KIND_ACTIVITY, .group = &kernel, .signal = SIGNAL_NETDEV_SENT },
	{ "rx_bytes", KIND_ACTIVITY, .group = &kernel, .signal = SIGNAL_NETDEV_RECEIVED },
	{ "queue_pairs", KIND_ACTIVITY, .group = &kernel, .signal = SIGNAL_QPS },
	{ "fw_fatal_errors", KIND_ERROR, .group = &devlink, .signal = SIGNAL_FIRMWARE_FATAL },
	{ "fw_fatal_in_error", KIND_ERROR, .group = &devlink, .signal = SIGNAL_FIRMWARE_DOWN },
	{ "fw_errors", KIND_WARNING, .group = &devlink, .signal = SIGNAL_FIRMWARE_REPORTS },
	{ }
};
