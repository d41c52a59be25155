/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The simulated nodes' congestion state. It is a file, named by $CC_AGENT_STATE,
 * that the agent in ibsim and agentctl both map. All zeros is a new, healthy node.
 */
#ifndef CC_AGENT_H
#define CC_AGENT_H

#include <fcntl.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define AGENT_LIDS		0x10000
#define AGENT_BLOCKS		4
#define AGENT_BLOCK_SIZE	128
#define AGENT_SETTING_SIZE	132
#define AGENT_PORTS		256
#define AGENT_LOG_SIZE		224

struct agent_node {
	/* What a value other than 0 does to a node */
	struct {
		uint64_t busy;		/* answers "busy" this many times */
		uint64_t lose;		/* loses this many, with a timeout from the port */
		uint64_t silent;	/* answers nothing, and nothing times out either */
		uint64_t stray;		/* answers this many with zeros, under another id */
		uint64_t unsupported;	/* answers with status 0x0c */
		uint64_t reject;	/* answers Sets with status 0x1c */
		uint64_t forget;	/* confirms Sets, and stores nothing */
		uint64_t clamp;		/* stores no threshold or CCTI_Increase above this */
		uint64_t key;		/* drops Sets that lack this CC key */
		uint64_t protect;	/* drops Gets that lack it too */
		uint64_t capacity;	/* holds only this many blocks */
		uint64_t running;	/* treats its table as Linux's qib driver does */
		uint64_t portless;	/* lacks SwitchPortCongestionSetting */
		uint64_t stall;		/* goes silent at the Set that counts this down to 0 */
	} faults;
	struct {
		uint8_t setting[AGENT_SETTING_SIZE];
		uint8_t staged[AGENT_SETTING_SIZE];
		uint8_t table[AGENT_BLOCKS][AGENT_BLOCK_SIZE];
		uint8_t ports[AGENT_PORTS][4];
		uint16_t limit;
		uint8_t log[AGENT_LOG_SIZE];
	} state;		/* what a reset clears */
};

/* Indexed by LID */
static inline struct agent_node *agent_map(void)
{
	size_t size = AGENT_LIDS * sizeof(struct agent_node);
	int fd = open(getenv("CC_AGENT_STATE") ?: "", O_RDWR | O_CREAT, 0600);
	void *nodes = MAP_FAILED;

	if (fd >= 0 && !ftruncate(fd, size))
		nodes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (nodes == MAP_FAILED) {
		perror("$CC_AGENT_STATE");
		exit(1);
	}
	close(fd);
	return nodes;
}

enum agent_verdict {
	AGENT_REPLY,
	AGENT_TIME_OUT,
	AGENT_SILENCE,
};

/* Turn the request in @mad into its reply, if there is one. */
enum agent_verdict agent_answer(struct agent_node *node, bool is_switch, uint8_t *mad);

#endif
