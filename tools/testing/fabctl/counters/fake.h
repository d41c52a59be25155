/* SPDX-License-Identifier: GPL-2.0 */
/* What the two halves of the fake kernel share. */
#ifndef FABCTL_FAKE_H
#define FABCTL_FAKE_H

#include <dlfcn.h>
#include <net/if.h>
#include <stdatomic.h>
#include <sys/types.h>

#define EXIT_SCRIPT	99
#define MAX_NETDEVS	16
#define MAX_STUCK	64
#define NS_PER_SECOND	1000000000LL
#define NEXT(function)	((typeof(function) *)dlsym(RTLD_NEXT, #function))

struct netdev {
	char name[IFNAMSIZ];
	int reads;
};

/* The program's workers see the same state as the program. */
struct shared {
	atomic_llong now;		/* in nanoseconds */
	atomic_int nr_stuck, nr_killed;
	pid_t stuck[MAX_STUCK];
	atomic_flag netdevs_lock;
	struct netdev netdevs[MAX_NETDEVS];
	size_t nr_netdevs;
};

extern struct shared *shared;

const char *in_fake_sysfs(const char *path);
_Noreturn void hang(void);

#endif
