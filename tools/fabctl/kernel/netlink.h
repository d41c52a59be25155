/* SPDX-License-Identifier: GPL-2.0 */
/* Requests to the kernel over netlink, for every family. */
#ifndef FABCTL_KERNEL_NETLINK_H
#define FABCTL_KERNEL_NETLINK_H

#include <errno.h>
#include <libmnl/libmnl.h>

#include "kernel/uapi.h"
#include "lib/cause.h"

/* The most that the kernel puts in one datagram */
#define NETLINK_BUFFER_SIZE	32768
#define NETLINK_REASON_SIZE	128

/* For a request that the kernel does not know. Netlink never gives this errno itself. */
#define EOLDKERNEL		ENOPKG

struct netlink {
	struct mnl_socket *socket;
	u32 sequence;
	char reason[NETLINK_REASON_SIZE];	/* the kernel's words for the last error, or "" */
	union {
		struct nlmsghdr request;
		char buffer[NETLINK_BUFFER_SIZE];
	};
};

/* It takes one message of a reply. This and the others that return an int give 0 or -errno. */
typedef int netlink_fn(const struct nlmsghdr *message, void *context);

int netlink_open(struct netlink *nl, int bus);
void netlink_close(struct netlink *nl);

/* Start a request, to which the caller adds its attributes. @flags may be NLM_F_DUMP. */
struct nlmsghdr *netlink_request(struct netlink *nl, u16 type, u16 flags);
/* Send it, and give the reply to @fn, if there is one. A dump may fail part of the way. */
int netlink_exchange(struct netlink *nl, netlink_fn *fn, void *context);
/* For a request that is no dump, but is answered in parts, whose end has no error number */
int netlink_exchange_parts(struct netlink *nl, netlink_fn *fn, void *context);

/* Do a @job on a socket of its own. Gives NULL, or why it failed. */
typedef int netlink_job(struct netlink *nl, void *context);
char *netlink_with(int bus, netlink_job *job, void *context);
/* The same for a job that reads, whose EOPNOTSUPP is NOT_SHOWN */
char *netlink_reading(int bus, netlink_job *job, void *context);

/* The last @error in words, to be freed */
char *netlink_error(const struct netlink *nl, int error);

/* The attribute of that @type if it is well formed, or NULL. They start at @offset. */
const struct nlattr *netlink_find(const struct nlmsghdr *message, size_t offset, u16 type,
				  enum mnl_attr_data_type data_type);
/* The @nest may be NULL. */
const struct nlattr *netlink_find_nested(const struct nlattr *nest, u16 type,
					 enum mnl_attr_data_type data_type);
/* Of any width; NONE for a NULL */
u64 netlink_number(const struct nlattr *attr);

#endif
