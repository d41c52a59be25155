// SPDX-License-Identifier: GPL-2.0
/* /dev/kmsg, where each read gives "LEVEL,NUMBER,TIME,FLAGS;TEXT". */

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/kernel-log.h"
#include "host/netlink.h"

#define MESSAGE_SIZE	8192
#define MAX_EVENTS	256

/* From mlx5_core's cmd.c, health.c and events.c */
static const struct {
	const char *text, *meaning;
	bool is_fatal;
} known[] = {
	{ "timeout. Will cause a leak", "a firmware command timed out", true },
	{ "health compromised", "the firmware stopped its heartbeat", true },
	{ "Fatal error", "the firmware failed", true },
	{ "recovered after timeout", "a firmware command was answered late" },
	{ "High temperature", "the card is too hot" },
	{ "High Temperature", "its optics are too hot" },
	{ "Cable unplugged", "its cable was unplugged" },
	{ "insufficient power", "its PCIe slot gives too little power" },
};

static void take(struct kernel_log *log, const char *text)
{
	for (size_t i = 0; i < ARRAY_SIZE(known) && log->count < MAX_EVENTS; i++)
		if (strstr(text, "mlx5_core ") && strstr(text, known[i].text))
			list_add(log, xstrdup(text), known[i].meaning, known[i].is_fatal);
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

		if (!comma)
			continue;
		message[size] = '\0';
		log.end = strtoull(comma + 1, NULL, 10) + 1;
		if (log.end > start)
			take(&log, message);
	}
	close(fd);
	return log;
}

void kernel_log_free(struct kernel_log *log)
{
	for_each(event, log)
		free(event->line);
	free(log->items);
	free(log->unknown);
}
