// SPDX-License-Identifier: GPL-2.0
/* Reading a process's name, job and pod from /proc. */

#include <errno.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "kernel/qp.h"
#include "kernel/sysfs.h"

#define SLURM_JOB	"/job_"
#define SLURM_STEP	"/step_"
#define UID_LETTERS	"0123456789abcdef-_"

static bool status_number(u64 pid, const char *key, int base, u64 *number)
{
	__autofree char *field = field_at(key, "/proc/%llu/status", pid);

	if (!field)
		return false;
	*number = strtoull(field, NULL, base);
	return true;
}

u64 process_of_thread(u64 thread)
{
	u64 pid;

	return status_number(thread, "Tgid:", 10, &pid) && pid ? pid : thread;
}

char *process_name(u64 pid)
{
	return line_at("/proc/%llu/comm", pid);
}

static int stat_entry(u64 pid, const char *name, struct stat *status)
{
	__autofree char *path = xasprintf("/proc/%llu/%s", pid, name);

	return stat(path, status) ? errno : 0;
}

/*
 * Any user can choose a process's name, and have every capability in a user namespace.
 * The real UID that /proc shows us is beyond their reach, unless they start a setuid
 * program such as sudo through a link of that name. Only root can see the program and
 * the network namespace.
 */
static bool administers_network(u64 pid)
{
	struct stat program, theirs, ours;
	u64 uid, capabilities;
	int error;

	if (!status_number(pid, "Uid:", 10, &uid) || uid ||
	    !status_number(pid, "CapEff:", 16, &capabilities) ||
	    !(capabilities & BIT(CAP_NET_ADMIN)))
		return false;
	error = stat_entry(pid, "exe", &program) ?: stat_entry(pid, "ns/net", &theirs);
	if (error)
		return error != ENOENT;
	return !(program.st_mode & S_ISUID) &&
	       (stat("/proc/self/ns/net", &ours) || ours.st_ino == theirs.st_ino);
}

bool network_daemon_runs(const char *name)
{
	__autofree_strings struct strings entries = names_at("/proc");
	bool runs = false;
	u64 pid;

	for_each(entry, &entries) {
		__autofree char *found = parse_u64(*entry, 10, &pid) ? process_name(pid) : NULL;

		runs |= same_string(found, name) && administers_network(pid);
	}
	return runs;
}

/* In cgroups v1 and v2, the job's directory is the one above the step's. */
static char *job_in(const char *cgroup)
{
	const char *slurm = strstr(cgroup, "slurm");
	const char *step = slurm ? strstr(slurm, SLURM_STEP) : NULL;
	const char *job = step ? memrchr(slurm, '/', step - slurm) : NULL;

	if (!job)
		return NULL;
	job += starts_with(job, SLURM_JOB) ? strlen(SLURM_JOB) : 1;
	return xasprintf("%.*s", (int)(step - job), job);
}

/* systemd's names have "_" where the UID has "-". */
static char *pod_in(const char *cgroup)
{
	const char *pods = strstr(cgroup, "kubepods");
	const char *pod = pods ? strstr(pods, "/pod") ?: strstr(pods, "-pod") : NULL;
	char *uid;

	if (!pod)
		return NULL;
	pod += strlen("/pod");
	uid = xasprintf("%.*s", (int)strspn(pod, UID_LETTERS), pod);
	for (char *mark = uid; (mark = strchr(mark, '_'));)
		*mark = '-';
	return uid;
}

void process_place(struct process *process, const char *cgroup)
{
	process->job = process->job ?: job_in(cgroup);
	process->pod = process->pod ?: pod_in(cgroup);
}

struct process process_read(u64 pid)
{
	__autofree char *path = xasprintf("/proc/%llu/cgroup", pid);
	__autofree char *line = NULL;
	struct process process = { pid, process_name(pid) };
	FILE *file = fopen(path, "r");
	size_t room;

	while (file && getline(&line, &room, file) > 0)
		process_place(&process, line);
	if (file)
		fclose(file);
	return process;
}
