// SPDX-License-Identifier: GPL-2.0
/* fabctl ib verify */

#include "cmd/commands.h"
#include "cmd/ib-rounds.h"

static int run_verify(const struct args *args)
{
	return ib_run_rounds(args, (struct ib_sweep_mode){}, 0);
}

static const struct opt verify_opts[] = {
	IB_CONFIG_OPTION("the opensm.conf to compare with", .required = true),
	IB_TARGET_OPTIONS,
	{}
};

const struct command ib_verify_command = {
	.name = "ib verify",
	.summary = "Compare every node with an opensm.conf, and write nothing",
	.example = "-c /etc/opensm/opensm.conf -C mlx5_0",
	.run = run_verify,
	.opts = verify_opts,
	.uses_port = true,
};
