/* SPDX-License-Identifier: GPL-2.0 */
/* The output that the roce commands share. */
#ifndef FABCTL_ROCE_REPORT_H
#define FABCTL_ROCE_REPORT_H

#include "roce/job.h"

#define ROCE_WIDTH	79

/* Returns "mlx5_0/1 (eth0)", to be freed. */
char *roce_port_title(const struct roce_port *port);
/* Prints the port's device, number and netdev, in JSON only. */
void roce_print_identity(const struct roce_port *port);

/* The path of @tos as one line of text, to be freed; and the same as a JSON object */
char *roce_path_text(const struct roce_port *port, const struct roce_link *link, u64 tos);
void roce_print_path(const struct roce_port *port, const struct roce_link *link, u64 tos);

/* The caller must have opened an array. */
void roce_print_finding(const struct finding *finding);
/* Prints @head and wrapped text, whose further lines are indented by @hang. */
__printf(3, 4) void roce_print_wrapped(const char *head, int hang, const char *format, ...);

/* "roce show --conf" */
void roce_print_conf(const struct roce_job *job);
/* "roce check --prometheus". Writes @output even if the check fails. Returns a status. */
int roce_export(const struct args *args, const char *output);

#endif
