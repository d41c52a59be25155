/* SPDX-License-Identifier: GPL-2.0 */
/* Two RC QPs on one port, which know only each other, and the failures between them. */
#ifndef FABCTL_SELFTEST_PAIR_H
#define FABCTL_SELFTEST_PAIR_H

#include "kernel/verbs.h"
#include "selftest/result.h"

#define PAIR_BYTES		1024
#define PAIR_RNR_MICROSECONDS	163840

struct pair {
	const struct loopback *loopback;
	enum test_case_id trial;
	struct ibv_pd *pd;
	struct ibv_mr *mr;	/* NULL for the control, whose message is empty */
	struct ibv_cq *sends, *receives;
	struct ibv_qp *requester, *responder;
	struct ibv_mw *window;
	bool is_silent;		/* the responder is not ready to receive, and drops all */
	u8 bytes[PAIR_BYTES];
};

/* Connected as the @trial needs it. Gives NULL, or why it failed. Close it either way. */
char *pair_open(struct pair *pair, const struct loopback *loopback, enum test_case_id trial);
void pair_close(struct pair *pair);

/* Carry its trial out, and note the completions. Gives NULL, or why that could not be done. */
char *pair_provoke(struct pair *pair, struct outcome *outcome);

#endif
