/* SPDX-License-Identifier: GPL-2.0 */
/* The commands that main.c lists. */
#ifndef FABCTL_CMD_COMMANDS_H
#define FABCTL_CMD_COMMANDS_H

#include "cli/command.h"

extern const struct command counters_command;
extern const struct command diff_command;
extern const struct command doctor_command;
extern const struct command explain_command;
extern const struct command health_command;
extern const struct command ib_apply_command;
extern const struct command ib_check_command;
extern const struct command ib_log_command;
extern const struct command ib_restore_command;
extern const struct command ib_show_command;
extern const struct command ib_snapshot_command;
extern const struct command ib_top_command;
extern const struct command ib_verify_command;
extern const struct command opa_congestion_command;
extern const struct command opa_decode_command;
extern const struct command opa_query_command;
extern const struct command opa_snapshot_command;
extern const struct command opa_types_command;
extern const struct command roce_apply_command;
extern const struct command roce_check_command;
extern const struct command roce_show_command;
extern const struct command selftest_command;
extern const struct command snapshot_command;

#endif
