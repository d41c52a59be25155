/* SPDX-License-Identifier: GPL-2.0 */
/* Querying the SA through libibumad. These functions return a status, and set @why on failure. */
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

/* A NULL @ca or a @port of 0 matches any. */
int opa_sa_open(struct opa_sa *sa, const char *ca, int port, double timeout, char **why);
void opa_sa_close(struct opa_sa *sa);

/* Fetches the unparsed reply. The caller frees reply->buffer in either case. */
int opa_sa_query(struct opa_sa *sa, const struct opa_query *query, struct opa_reply *reply,
		 char **why);

/* Parses @reply, and checks that it answers @query. */
int opa_sa_check(const struct opa_query *query, struct opa_reply *reply, char **why);

#endif
