/* SPDX-License-Identifier: GPL-2.0 */
/* The output that the roce commands share. */
#ifndef FABCTL_ROCE_REPORT_H
#define FABCTL_ROCE_REPORT_H

#include "roce/audit.h"

/* "mlx5_0/1 (eth0)", to be freed */
char *roce_port_title(const struct roce_port *port);
/* Its device, number and netdev; nothing in text */
void roce_print_identity(const struct roce_port *port);

/* The path of a @tos as one line of text, to be freed, and as a JSON object */
char *roce_path_text(const struct roce_port *port, const struct roce_link *link, u64 tos);
void roce_print_path(const struct roce_port *port, const struct roce_link *link, u64 tos);

/* Into an object or array that is open */
void roce_print_finding(const struct finding *finding);

/* @text from a @head on, wrapped under its own start */
void roce_print_paragraph(const char *head, const char *text);

#endif
