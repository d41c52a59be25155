/* SPDX-License-Identifier: GPL-2.0 */
/* Is a RoCE port as its operator wants it? */
#ifndef FABCTL_ROCE_AUDIT_H
#define FABCTL_ROCE_AUDIT_H

#include "lib/finding.h"
#include "roce/path.h"

enum roce_verdict {
	VERDICT_LOSSLESS,
	VERDICT_LOSSY,		/* as wanted */
	VERDICT_PAUSE,		/* as wanted */
	VERDICT_UNPROVEN,	/* no error, but a part of the path is unknown */
	VERDICT_BROKEN,
	VERDICT_UNREAD,		/* its flow control is out of reach */
};

struct roce_report {
	const struct roce_port *port;
	struct roce_target target;
	struct findings findings;	/* the errors first */
	size_t count[SEVERITY_UNKNOWN + 1];
	enum roce_verdict verdict;
	bool breaches;			/* an error goes against what the wish states */
	bool lacks_reading;		/* its flow control, or a stated setting, is unknown */
};

/* @profile is the path of the file that the @config is from, or NULL. Free the findings. */
struct roce_report roce_judge(const struct roce_host *host, const struct roce_port *port,
			      const struct roce_config *config, const char *profile);

static inline bool roce_passes(const struct roce_report *report)
{
	return report->verdict < VERDICT_BROKEN;
}

#endif
