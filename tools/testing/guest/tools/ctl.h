/* SPDX-License-Identifier: GPL-2.0 */
/* What the guest tools share: the way to a model's controls, and a command line */
#ifndef CTL_H
#define CTL_H

#include <stdint.h>

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define EXIT_USAGE		2

struct ctl_command {
	const char *name;
	const char *args;
	int min_args;
	int max_args;
	void (*run)(char **args);	/* args ends with NULL */
	const char *help;
};

/* These end the program on any error. */
uint32_t ctl_read(unsigned int control);
void ctl_write(unsigned int control, uint32_t val);
uint32_t ctl_number(const char *text, uint32_t max);

/*
 * Run one of the commands, which end with an empty one, on the first NIC with
 * these IDs, or on the one whose PCI address is in $CARD.
 */
int ctl_main(char **argv, const struct ctl_command *commands, uint16_t vendor, uint16_t device);

#endif
