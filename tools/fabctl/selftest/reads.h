/* SPDX-License-Identifier: GPL-2.0 */
/* What a report tells beside its trials: versions, a cost, and which doubtful reads work. */
#ifndef FABCTL_SELFTEST_READS_H
#define FABCTL_SELFTEST_READS_H

#include "kernel/verbs.h"
#include "selftest/result.h"

struct doubtful_read {
	const char *name;
	const char *what;
	bool needs_mlx5, needs_ethernet;
	/* Gives NULL, or why it failed. The @loopback is NULL if the port could not be opened. */
	char *(*attempt)(const struct port *port, const struct loopback *loopback);
};

extern const struct doubtful_read doubtful_reads[READS];

bool read_applies(const struct doubtful_read *read, const struct port *port);

struct versions versions_read(const struct selftest *test);
struct sweep_cost sweep_cost_read(const struct port *port);

/* A copy of @text in which the @host's name is "HOST" */
char *without_host(const char *text, const char *host);

#endif
