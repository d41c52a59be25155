/* SPDX-License-Identifier: GPL-2.0 */
/* Telling the user of a configuration's problems. */
#ifndef FABCTL_CMD_IB_CHECK_H
#define FABCTL_CMD_IB_CHECK_H

#include "opensm/config.h"

#define IB_CONFIG_OPTION(path, help, ...) \
	{ "config", 'c', OPT_FILE, path, "FILE", help, __VA_ARGS__ }
#define IB_KEYS_OPTION(path) \
	IB_CONFIG_OPTION(path, "take the keys and timeouts from this opensm.conf")

/*
 * Read @path, which may be NULL, and complain of its problems. If it is @to_compare
 * with, it must turn congestion control on. If not, only its keys and timeouts count.
 * Returns a status. Free @config whatever that is.
 */
int ib_config_load(struct ib_config *config, const char *path, bool to_compare);

#endif
