/* SPDX-License-Identifier: GPL-2.0 */
/* What the commands of "fabctl ib" share. */
#ifndef FABCTL_IB_OPTIONS_H
#define FABCTL_IB_OPTIONS_H

#include "cli/command.h"
#include "ib/opensm/conf.h"
#include "ib/sweep.h"

struct ib_options {
	const char *path;	/* of an opensm.conf, or NULL */
	struct ib_target target;
	struct ib_sweep_mode mode;
	bool no_fold;		/* do not wrap long lines of text */
};

extern struct ib_options ib_options;

#define IB_CONFIG_OPTION(help, ...) \
	{ "config", 'c', OPT_FILE, &ib_options.path, "FILE", help, __VA_ARGS__ }
#define IB_KEYS_OPTION \
	IB_CONFIG_OPTION("opensm.conf with the keys and timeouts (default: OpenSM's defaults)")
#define IB_TARGET_OPTIONS \
	{ "exclude", 'x', OPT_STRINGS, &ib_options.target.excluded, "NODE", \
	  "skip this name, pattern or GUID; repeatable (default: none)" }, \
	{ "port-guid", 0, OPT_GUID, &ib_options.target.port.guid, "GUID", \
	  "GUID of the local port (default: by the file's guid, or the first)", .min = 1 }
#define IB_ONLY_OPTION \
	{ "only", 0, OPT_WORDS, &ib_options.target.only, "NODE...", \
	  "use only these names, patterns or GUIDs (default: all)" }
#define IB_WRITE_OPTIONS \
	{ "dry-run", 'n', OPT_FLAG, &ib_options.mode.dry_run, NULL, \
	  "show what would be written, but write nothing" }, \
	{ "running-limit", 0, OPT_FLAG, &ib_options.mode.running_limit, NULL, \
	  "send tables in the form that the qib driver needs" }

/* Returns a finding about the opensm.conf as one allocated line. */
char *ib_finding_text(const struct finding *finding);

/*
 * Adds -C and -P to the target, reads the opensm.conf, and prints its findings. With
 * @to_compare the file must enable congestion control; without, only its keys and timeouts
 * matter. Returns a status. The caller frees @conf in either case.
 */
int ib_prepare(const struct args *args, struct opensm_conf *conf, bool to_compare);

void ib_fabric_warn(const struct ib_fabric *fabric);

/* Calls ib_prepare(), opens the fabric, and returns the status of @use. */
int ib_with_fabric(const struct args *args, int (*use)(struct ib_fabric *fabric));

#endif
