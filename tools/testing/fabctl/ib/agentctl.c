// SPDX-License-Identifier: GPL-2.0
/*
 * usage: agentctl LID[-LID] { reset | heal | FAULT=NUMBER | log=HEX }...
 *
 * Change simulated nodes. agent.h lists the faults; "heal" ends them all.
 */

#include <stddef.h>
#include <string.h>

#include "agent.h"

#define FAULT(name) { #name "=", offsetof(struct agent_node, faults.name) }

static const struct {
	const char *prefix;
	size_t offset;
} faults[] = {
	FAULT(busy), FAULT(lose), FAULT(silent), FAULT(stray), FAULT(unsupported),
	FAULT(reject), FAULT(forget), FAULT(clamp), FAULT(key), FAULT(protect),
	FAULT(capacity), FAULT(running), FAULT(portless), FAULT(stall),
	{}
};

static bool set_fault(struct agent_node *node, const char *word)
{
	for (size_t i = 0; faults[i].prefix; i++) {
		size_t length = strlen(faults[i].prefix);
		uint64_t value;
		char *end;

		if (strncmp(word, faults[i].prefix, length) != 0)
			continue;
		value = strtoull(word + length, &end, 0);
		memcpy((char *)node + faults[i].offset, &value, sizeof(value));
		return !*end;
	}
	return false;
}

static bool set_log(struct agent_node *node, const char *hex)
{
	for (size_t i = 0; i < AGENT_LOG_SIZE && *hex; i++, hex += 2)
		if (!hex[1] || sscanf(hex, "%2hhx", &node->state.log[i]) != 1)
			return false;
	return !*hex;
}

static bool change(struct agent_node *node, const char *word)
{
	if (!strcmp(word, "reset"))
		memset(&node->state, 0, sizeof(node->state));
	else if (!strcmp(word, "heal"))
		memset(&node->faults, 0, sizeof(node->faults));
	else if (!strncmp(word, "log=", 4))
		return set_log(node, word + 4);
	else
		return set_fault(node, word);
	return true;
}

static int bad_words(void)
{
	fputs("usage: agentctl LID[-LID] { reset | heal | FAULT=NUMBER | log=HEX }...\n", stderr);
	return 2;
}

int main(int argc, char **argv)
{
	struct agent_node *nodes = agent_map();
	unsigned long first, last;
	char *end;

	if (argc < 3)
		return bad_words();
	first = strtoul(argv[1], &end, 0);
	last = *end == '-' ? strtoul(end + 1, &end, 0) : first;
	if (*end || !first || last < first || last >= AGENT_LIDS)
		return bad_words();

	for (unsigned long lid = first; lid <= last; lid++)
		for (int i = 2; i < argc; i++)
			if (!change(&nodes[lid], argv[i]))
				return bad_words();
	return 0;
}
