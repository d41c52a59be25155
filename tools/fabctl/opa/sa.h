/* SPDX-License-Identifier: GPL-2.0 */
/* Talking to the SA over libibumad. A status other than 0 comes with a reason @why. */
#ifndef FABCTL_OPA_SA_H
#define FABCTL_OPA_SA_H

#include "kernel/mad-port.h"
#include "opa/mad.h"

#define OPA_DEFAULT_TIMEOUT	2
#define OPA_MAX_TIMEOUT		3600

struct opa_sa {
	struct local_port port;
	int timeout_ms;		/* of one try */
	int fd;
	u32 opa_agent, ib_agent;
	u32 transaction;
};

/* A @ca of NULL and a @port of 0 stand for any. */
int opa_sa_open(struct opa_sa *sa, const char *ca, int port, double timeout, char **why);
void opa_sa_close(struct opa_sa *sa);

/* Get the reply's bytes, still to be parsed. Free its buffer whatever the status is. */
int opa_sa_query(struct opa_sa *sa, const struct opa_query *query, struct opa_reply *reply,
		 char **why);

/* Parse it, and check that it answers the @query. */
int opa_sa_check(const struct opa_query *query, struct opa_reply *reply, char **why);

#endif
