// SPDX-License-Identifier: GPL-2.0
/*
 * DCQCN on mlx5. DEVX can read all of it, without root and under Secure Boot. If firmware
 * refuses DEVX, debugfs has the parameters, and the vendor's driver has the priorities in
 * sysfs. Only debugfs can write. The layouts are those of mlx5_ifc.h.
 */

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "kernel/roce.h"
#include "kernel/sysfs.h"

#define QUERY_CONG_STATUS	0x822
#define QUERY_CONG_PARAMS	0x824
#define STATUS_PRIORITY_SHIFT	4
#define STATUS_ENABLE		0x60
#define PARAMS_SIZE		256
#define VENDOR_FILE		"/sys/class/net/%s/ecn/roce_%s/enable/%d"

enum protocol { SENDER = 1, RECEIVER, PROTOCOLS };
enum { CNP_DSCP, CNP_COPIES, CNP_PRIORITY, FIRST_TUNING };

/* The names are those in debugfs. */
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

static char *query_priorities(int fd, struct roce_dcqcn *dcqcn)
{
	u8 answer[MLX5_HEADER_SIZE];
	char *why = NULL;

	for (int side = SENDER; side < PROTOCOLS; side++) {
		u64 *priorities = side == SENDER ? &dcqcn->sender : &dcqcn->receiver;

		*priorities = 0;
		for (int i = 0; i < PRIORITIES && !why; i++) {
			why = devx_query(fd, QUERY_CONG_STATUS, i << STATUS_PRIORITY_SHIFT | side,
					 answer, sizeof(answer));
			*priorities |= get_bits(answer, STATUS_ENABLE, 1) << i;
		}
	}
	return why;
}

static char *query_parameters(int fd, u64 *values)
{
	u8 answers[PROTOCOLS][MLX5_HEADER_SIZE + PARAMS_SIZE];
	char *why = NULL;

	for (int side = SENDER; !why && side < PROTOCOLS; side++)
		why = devx_query(fd, QUERY_CONG_PARAMS, side, answers[side], sizeof(*answers));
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

static bool vendor_side(const char *netdev, const char *side, u64 *priorities)
{
	u64 enabled;

	*priorities = 0;
	for (int i = 0; i < PRIORITIES; i++) {
		if (!number_at(&enabled, VENDOR_FILE, netdev, side, i))
			return false;
		*priorities |= enabled ? BIT(i) : 0;
	}
	return true;
}

static bool vendor_priorities(const char *netdev, struct roce_dcqcn *dcqcn)
{
	return netdev && vendor_side(netdev, "rp", &dcqcn->sender) &&
	       vendor_side(netdev, "np", &dcqcn->receiver);
}

static void read_priorities(struct roce_link *link, int fd, const char *no_devx)
{
	__autofree char *why = copy_string(no_devx) ?: query_priorities(fd, &link->dcqcn);

	if (why && !vendor_priorities(link->netdev, &link->dcqcn))
		link->dcqcn.unknown = xstrdup(why);
}

static void read_parameters(struct roce_link *link, int fd, const char *no_devx)
{
	u64 values[ARRAY_SIZE(parameters)] = {};
	__autofree char *why = copy_string(no_devx) ?: query_parameters(fd, values);

	if (why && !debugfs_parameters(link, values)) {
		link->cnp.unknown = xstrdup(why);
		link->tuning.unknown = xstrdup(why);
		return;
	}
	link->cnp.dscp = values[CNP_DSCP] % DSCPS;
	link->cnp.priority = values[CNP_COPIES] ? NONE : values[CNP_PRIORITY] % PRIORITIES;
	for (size_t i = FIRST_TUNING; i < ARRAY_SIZE(parameters); i++)
		list_add(&link->tuning, xstrdup(parameters[i].name), values[i]);
}

void congestion_read(struct roce_link *link)
{
	__autofree char *no_devx = NULL;
	int fd = -1;

	if (!roce_link_driven_by(link, DRIVER_MLX5)) {
		link->dcqcn.unknown = xstrdup(NOT_SHOWN);
		link->cnp.unknown = xstrdup(NOT_SHOWN);
		link->tuning.unknown = xstrdup(NOT_SHOWN);
		return;
	}
	no_devx = link->device ? devx_open(link->device, &fd) :
		  xstrdup("the link has no RDMA device of its own");
	read_priorities(link, fd, no_devx);
	read_parameters(link, fd, no_devx);
	if (fd >= 0)
		close(fd);
}

static char *try_devx(const char *device, bool priorities)
{
	u64 values[ARRAY_SIZE(parameters)];
	struct roce_dcqcn dcqcn;
	int fd;
	char *why = devx_open(device, &fd);

	if (!why)
		why = priorities ? query_priorities(fd, &dcqcn) : query_parameters(fd, values);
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
	return vendor_priorities(netdev, &(struct roce_dcqcn){}) ? NULL : xstrdup(NOT_SHOWN);
}

static char *write_parameter(const struct roce_link *link, const char *name, u64 value)
{
	__autofree char *text = xasprintf("%llu", value);
	char *why = write_at(text, CC_DIR "/%s", link->pci ?: "", name);

	if (why && errno == EPERM)
		append(&why, ", as under Secure Boot");
	return why;
}

/* The priority and the "copy the priority" mode share one command; setting one zeroes the other. */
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
