// SPDX-License-Identifier: GPL-2.0
/* The input is an LLDP message from a switch, and a raw dump of a QP from firmware. */

#include "kernel/qp.h"
#include "kernel/roce.h"
#include "unit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const u8 *context = qp_context(data, size, 0);
	struct roce_peer peer;

	CHECK(!context || (context > data && context + QP_CONTEXT_SIZE <= data + size));
	if (!lldp_parse(data, size, &peer))
		return 0;
	CHECK(peer.pfc == NONE || peer.pfc < BIT(PRIORITIES));
	for (int i = 0; i < DSCPS; i++)
		CHECK(peer.app.dscp[i] == NONE || peer.app.dscp[i] < PRIORITIES);
	CHECK(!peer.name || memmem(data, size, peer.name, strlen(peer.name)));
	free(peer.name);
	return 0;
}
