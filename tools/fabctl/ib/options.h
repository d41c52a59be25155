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
	bool no_fold;		/* long lines of text are not to be folded */
};

extern struct ib_options ib_options;

#define IB_CONFIG_OPTION(help, ...) \
	{ "config", 'c', OPT_FILE, &ib_options.path, "FILE", help, __VA_ARGS__ }
#define IB_KEYS_OPTION \
	IB_CONFIG_OPTION("take the keys and timeouts from this opensm.conf")
#define IB_TARGET_OPTIONS \
	{ "exclude", 'x', OPT_STRINGS, &ib_options.target.excluded, "NODE", \
	  "leave out this name, pattern or GUID; may be repeated" }, \
	{ "port-guid", 0, OPT_GUID, &ib_options.target.port.guid, "GUID", \
	  "use the local port that has this GUID", .min = 1 }
#define IB_ONLY_OPTION \
	{ "only", 0, OPT_WORDS, &ib_options.target.only, "NODE...", \
	  "take just these names, patterns or GUIDs" }
#define IB_WRITE_OPTIONS \
	{ "dry-run", 'n', OPT_FLAG, &ib_options.mode.dry_run, NULL, \
	  "only say what would be written" }, \
	{ "running-limit", 0, OPT_FLAG, &ib_options.mode.running_limit, NULL, \
	  "send tables as the qib driver takes them" }

/* A problem of that file as a line, to be freed */
char *ib_finding_text(const struct finding *finding);

/*
 * Add -C and -P to the target, read the file, and complain of its problems. If it is
 * @to_compare with, it must turn congestion control on. If not, only its keys and
 * timeouts count. Returns a status. Free @conf whatever that is.
 */
int ib_prepare(const struct args *args, struct opensm_conf *conf, bool to_compare);

void ib_fabric_warn(const struct ib_fabric *fabric);

/* Prepare, and open the fabric. Returns the status of @use. */
int ib_with_fabric(const struct args *args, int (*use)(struct ib_fabric *fabric));

#endif
