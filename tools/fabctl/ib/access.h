/* SPDX-License-Identifier: GPL-2.0 */
/* How to talk to a fabric: its keys, and how hard it may be pressed. */
#ifndef FABCTL_IB_ACCESS_H
#define FABCTL_IB_ACCESS_H

#include "lib/util.h"

struct ib_access {
	u64 guid;		/* of the subnet manager's port, or 0 */
	u64 cc_key, m_key;
	u64 max_outstanding, max_smps;
	u64 timeout_ms, retries;
};

#endif
