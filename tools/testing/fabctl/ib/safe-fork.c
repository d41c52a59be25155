// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded beside ibsim's library, which starts a thread in fabctl. If that thread holds a
 * lock of ASan's allocator at a fork, the worker waits for it for ever. So a fork waits until
 * the other threads sleep. fabctl has no threads of its own.
 */

#include <glob.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

static int threads_awake(void)
{
	glob_t tasks = {};
	int awake = 0;

	glob("/proc/self/task/*/stat", 0, NULL, &tasks);
	for (size_t i = 0; i < tasks.gl_pathc; i++) {
		FILE *file = fopen(tasks.gl_pathv[i], "r");
		char line[64];

		if (!file)
			continue;
		awake += fgets(line, sizeof(line), file) && !strstr(line, ") S ");
		fclose(file);
	}
	globfree(&tasks);
	return awake;
}

static void wait_for_threads(void)
{
	while (threads_awake() > 1)
		sched_yield();
}

static __attribute__((constructor)) void watch_forks(void)
{
	pthread_atfork(wait_for_threads, NULL, NULL);
}
