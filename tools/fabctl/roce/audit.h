/* SPDX-License-Identifier: GPL-2.0 */
/* Checking a RoCE port against its config. */
#ifndef FABCTL_ROCE_AUDIT_H
#define FABCTL_ROCE_AUDIT_H

#include "lib/finding.h"
#include "roce/path.h"

enum roce_verdict {
	VERDICT_LOSSLESS,
	VERDICT_LOSSY,		/* as intended */
	VERDICT_PAUSE,		/* as intended */
	VERDICT_UNPROVEN,	/* no error, but a part of the path is unknown */
	VERDICT_BROKEN,
	VERDICT_UNREAD,		/* the port's flow control could not be read */
};

struct roce_report {
	const struct roce_port *port;
	struct roce_target target;
	struct findings findings;	/* the errors first */
	size_t count[SEVERITY_UNKNOWN + 1];
	enum roce_verdict verdict;
	bool breaches;			/* an error contradicts what the config states */
	bool lacks_reading;		/* flow control, or a stated setting, is unknown */
};

/* @profile is the path of the file that @config is from, or NULL. The caller frees the findings. */
struct roce_report roce_judge(const struct roce_host *host, const struct roce_port *port,
			      const struct roce_config *config, const char *profile);

static inline bool roce_passes(const struct roce_report *report)
{
	return report->verdict < VERDICT_BROKEN;
}

#endif
