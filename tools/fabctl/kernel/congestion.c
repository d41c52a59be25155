// SPDX-License-Identifier: GPL-2.0
/*
 * DCQCN on mlx5. DEVX reads all of it, without root and under Secure Boot. Where
 * firmware refuses that, debugfs has the parameters, and the vendor's driver has
 * the priorities in sysfs. Only debugfs can write. The layouts are mlx5_ifc.h's.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "kernel/congestion.h"
#include "kernel/devx.h"
#include "kernel/sysfs.h"

#define QUERY_CONG_STATUS	0x822
#define QUERY_CONG_PARAMS	0x824
#define STATUS_PRIORITY_SHIFT	4
#define STATUS_ENABLE		0x60
#define PARAMS_SIZE		256

enum protocol { SENDER = 1, RECEIVER, PROTOCOLS };
enum { CNP_DSCP, CNP_COPIES, CNP_PRIORITY, FIRST_TUNING };

/* By their names in debugfs */
static const struct parameter {
	const char *name;
	enum protocol protocol;
	unsigned int offset, width;
} parameters[] = {
	[CNP_DSCP] = { CC_CNP_DSCP, RECEIVER, 0xd2, 6 },
	[CNP_COPIES] = { CC_CNP_COPIES, RECEIVER, 0xdc, 1 },
	[CNP_PRIORITY] = { CC_CNP_PRIORITY, RECEIVER, 0xdd, 3 },
	{ "np_min_time_between_cnps", RECEIVER, 0xa0, 32 },
	{ "rp_clamp_tgt_rate", SENDER, 0x64, 1 },
	{ "rp_clamp_tgt_rate_ati", SENDER, 0x68, 1 },
	{ "rp_time_reset", SENDER, 0xa0, 32 },
	{ "rp_byte_reset", SENDER, 0xc0, 32 },
	{ "rp_threshold", SENDER, 0xe0, 32 },
	{ "rp_max_rate", SENDER, 0x100, 32 },
	{ "rp_ai_rate", SENDER, 0x120, 32 },
	{ "rp_hai_rate", SENDER, 0x140, 32 },
	{ "rp_gd", SENDER, 0x160, 32 },
	{ "rp_min_dec_fac", SENDER, 0x180, 32 },
	{ "rp_min_rate", SENDER, 0x1a0, 32 },
	{ "rp_rate_to_set_on_first_cnp", SENDER, 0x2a0, 32 },
	{ "rp_dce_tcp_g", SENDER, 0x2c0, 32 },
	{ "rp_dce_tcp_rtt", SENDER, 0x2e0, 32 },
	{ "rp_rate_reduce_monitor_period", SENDER, 0x300, 32 },
	{ "rp_initial_alpha_value", SENDER, 0x340, 32 },
};

static char *query_priorities(int fd, enum protocol protocol, u64 *priorities)
{
	u8 answer[MLX5_HEADER_SIZE];
	char *why = NULL;

	*priorities = 0;
	for (int i = 0; i < PRIORITIES && !why; i++) {
		why = devx_query(fd, QUERY_CONG_STATUS, i << STATUS_PRIORITY_SHIFT | protocol,
				 answer, sizeof(answer));
		*priorities |= get_bits(answer, STATUS_ENABLE, 1) << i;
	}
	return why;
}

static char *query_parameters(int fd, u64 *values)
{
	u8 answers[PROTOCOLS][MLX5_HEADER_SIZE + PARAMS_SIZE];
	char *why = devx_query(fd, QUERY_CONG_PARAMS, SENDER, answers[SENDER], sizeof(*answers)) ?:
			    devx_query(fd, QUERY_CONG_PARAMS, RECEIVER, answers[RECEIVER],
				       sizeof(*answers));

	for (size_t i = 0; !why && i < ARRAY_SIZE(parameters); i++)
		values[i] = get_bits(answers[parameters[i].protocol] + MLX5_HEADER_SIZE,
				     parameters[i].offset, parameters[i].width);
	return why;
}

static bool debugfs_parameters(const struct roce_link *link, u64 *values)
{
	for (size_t i = 0; i < ARRAY_SIZE(parameters); i++)
		if (!link->pci || !number_at(&values[i], CC_DIR "/%s", link->pci,
					     parameters[i].name))
			return false;
	return true;
}

static bool vendor_priorities(const struct roce_link *link, const char *side, u64 *priorities)
{
	u64 enabled;

	*priorities = 0;
	for (int i = 0; i < PRIORITIES; i++) {
		if (!link->netdev || !number_at(&enabled, "/sys/class/net/%s/ecn/roce_%s/enable/%d",
						link->netdev, side, i))
			return false;
		*priorities |= enabled ? BIT(i) : 0;
	}
	return true;
}

static void read_priorities(struct roce_link *link, int fd, const char *no_devx)
{
	struct roce_dcqcn *dcqcn = &link->dcqcn;
	char *why = no_devx ? xstrdup(no_devx) : query_priorities(fd, SENDER, &dcqcn->sender) ?:
		    query_priorities(fd, RECEIVER, &dcqcn->receiver);

	if (why && vendor_priorities(link, "rp", &dcqcn->sender) &&
	    vendor_priorities(link, "np", &dcqcn->receiver))
		free(why);
	else
		dcqcn->unknown = why;
}

static void read_parameters(struct roce_link *link, int fd, const char *no_devx)
{
	u64 values[ARRAY_SIZE(parameters)] = {};
	char *why = no_devx ? xstrdup(no_devx) : query_parameters(fd, values);

	if (why && !debugfs_parameters(link, values)) {
		link->cnp.unknown = why;
		link->tuning.unknown = xstrdup(why);
		return;
	}
	free(why);
	link->cnp.dscp = values[CNP_DSCP] % DSCPS;
	link->cnp.priority = values[CNP_COPIES] ? NONE : values[CNP_PRIORITY] % PRIORITIES;
	for (size_t i = FIRST_TUNING; i < ARRAY_SIZE(parameters); i++)
		list_add(&link->tuning, xstrdup(parameters[i].name), values[i]);
}

void congestion_read(struct roce_link *link)
{
	char *no_devx;
	int fd = -1;

	if (!roce_link_driven_by(link, DRIVER_MLX5)) {
		link->dcqcn.unknown = xstrdup(NOT_SHOWN);
		link->cnp.unknown = xstrdup(NOT_SHOWN);
		link->tuning.unknown = xstrdup(NOT_SHOWN);
		return;
	}
	no_devx = link->device ? devx_open(link->device, &fd) :
		  xstrdup("it has no RDMA device of its own");
	read_priorities(link, fd, no_devx);
	read_parameters(link, fd, no_devx);
	if (fd >= 0)
		close(fd);
	free(no_devx);
}

static char *try_devx(const char *device, bool priorities)
{
	u64 values[ARRAY_SIZE(parameters)];
	int fd;
	char *why = devx_open(device, &fd);

	if (!why && priorities)
		why = query_priorities(fd, SENDER, values) ?:
		      query_priorities(fd, RECEIVER, values);
	else if (!why)
		why = query_parameters(fd, values);
	if (fd >= 0)
		close(fd);
	return why;
}

char *congestion_try_priorities(const char *device)
{
	return try_devx(device, true);
}

char *congestion_try_parameters(const char *device)
{
	return try_devx(device, false);
}

char *congestion_try_vendor(char *netdev)
{
	struct roce_link link = { netdev };
	u64 priorities;

	if (vendor_priorities(&link, "rp", &priorities) &&
	    vendor_priorities(&link, "np", &priorities))
		return NULL;
	return xstrdup(NOT_SHOWN);
}

static char *write_parameter(const struct roce_link *link, const char *name, u64 value)
{
	char *text = xasprintf("%llu", value);
	char *why = write_at(text, CC_DIR "/%s", link->pci ?: "", name);

	if (why && errno == EPERM)
		append(&why, ", as under Secure Boot");
	free(text);
	return why;
}

/* The priority and the choice to copy it share one write, in which each zeroes the other. */
char *congestion_write_cnp(const struct roce_link *link, const struct roce_cnp *cnp)
{
	char *why = NULL;

	if (cnp->dscp != link->cnp.dscp)
		why = write_parameter(link, CC_CNP_DSCP, cnp->dscp);
	if (why || cnp->priority == link->cnp.priority)
		return why;
	return cnp->priority == NONE ? write_parameter(link, CC_CNP_COPIES, 1) :
				       write_parameter(link, CC_CNP_PRIORITY, cnp->priority);
}
