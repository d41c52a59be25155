// SPDX-License-Identifier: GPL-2.0
/* Reading /dev/kmsg. Each read returns "LEVEL,NUMBER,TIME,FLAGS;TEXT" and lines of metadata. */

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel/log.h"
#include "kernel/netlink.h"

#define MESSAGE_SIZE	8192

/* From mlx5_core's cmd.c, health.c and events.c. The first that matches is taken. */
static const struct {
	const char *pattern, *meaning;
	bool is_fatal;
} known[] = {
	{ "*timeout. Will cause a leak*", "a firmware command timed out", true },
	{ "*health compromised*", "the firmware stopped its heartbeat", true },
	{ "*Fatal error [0-9]* detected*", "the firmware failed", true },
	{ "*recovered after timeout*", "a firmware command was answered late" },
	{ "*High temperature*", "the NIC is too hot" },
	{ "*Health issue observed, *severity([0-3])*", "the firmware reported an error", true },
	{ "*High Temperature*", "its optics are too hot" },
	{ "*Cable unplugged*", "its cable was unplugged" },
	{ "*insufficient power*", "its PCIe slot gives too little power" },
};

static void add_once(struct kernel_log *log, const char *pci, size_t row)
{
	for_each(event, log)
		if (event->meaning == known[row].meaning && !strcmp(event->pci, pci))
			return;
	list_add(log, xstrdup(pci), known[row].meaning, known[row].is_fatal);
}

/*
 * Any user can have a file's name logged, by letting it crash. But such a message starts with
 * at most 15 characters of that user's choice, which cannot hold the driver and an address.
 */
void kernel_log_add(struct kernel_log *log, const char *text)
{
	char pci[20];
	int end = 0;

	if (sscanf(text, "mlx5_core %19[0-9a-f:.]%n", pci, &end) != 1 ||
	    fnmatch("*:??:??.?:", pci, 0))
		return;
	pci[strlen(pci) - 1] = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (!fnmatch(known[i].pattern, text + end, 0)) {
			add_once(log, pci, i);
			return;
		}
	}
}

/* EPIPE says that messages were overwritten meanwhile, and the next read goes on. */
struct kernel_log kernel_log_read(u64 start)
{
	int fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	struct kernel_log log = { .end = NONE };
	char message[MESSAGE_SIZE];
	ssize_t size;

	if (fd < 0) {
		log.unknown = xstrdup(errno == EPERM || errno == EACCES ? NEEDS_ROOT :
									  strerror(errno));
		return log;
	}
	log.end = start == NONE ? 0 : start;
	while ((size = read(fd, message, sizeof(message) - 1)) > 0 || (size && errno == EPIPE)) {
		const char *comma = size > 0 ? memchr(message, ',', size) : NULL;
		const char *text = comma ? memchr(message, ';', size) : NULL;
		u64 number;

		if (!text)
			continue;
		message[size] = '\0';
		number = strtoull(comma + 1, NULL, 10);
		if (number >= start) {
			log.has_gap |= number > log.end;
			kernel_log_add(&log, text + 1);
		}
		if (number >= log.end)
			log.end = number + 1;
	}
	close(fd);
	return log;
}

void kernel_log_free(struct kernel_log *log)
{
	for_each(event, log)
		free(event->pci);
	free(log->items);
	free(log->unknown);
}
