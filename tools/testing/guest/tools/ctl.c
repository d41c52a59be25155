// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ctl.h"

#define PCI_IDS		0	/* the vendor, then the device */

static int config_fd = -1;

uint32_t ctl_read(unsigned int control)
{
	uint32_t val;

	if (pread(config_fd, &val, sizeof(val), control) != sizeof(val))
		err(EXIT_FAILURE, "cannot read configuration space at %#x", control);
	return val;
}

void ctl_write(unsigned int control, uint32_t val)
{
	if (pwrite(config_fd, &val, sizeof(val), control) != sizeof(val))
		err(EXIT_FAILURE, "cannot write configuration space at %#x", control);
}

uint32_t ctl_number(const char *text, uint32_t max)
{
	unsigned long long val;
	char *end;

	val = strtoull(text, &end, 0);
	if (end == text || *end || val > max)
		errx(EXIT_USAGE, "'%s' is not a number from 0 to %#x", text, max);
	return val;
}

static void open_nic(uint16_t vendor, uint16_t device)
{
	const char *nic = getenv("CARD") ?: "*";
	glob_t found = { 0 };
	char *pattern;
	size_t i;

	if (asprintf(&pattern, "/sys/bus/pci/devices/%s/config", nic) < 0)
		err(EXIT_FAILURE, "asprintf");
	glob(pattern, 0, NULL, &found);
	free(pattern);

	for (i = 0; i < found.gl_pathc; i++) {
		config_fd = open(found.gl_pathv[i], O_RDWR);
		if (config_fd < 0)
			err(EXIT_FAILURE, "%s", found.gl_pathv[i]);
		if (ctl_read(PCI_IDS) == ((uint32_t)device << 16 | vendor)) {
			globfree(&found);
			return;
		}
		close(config_fd);
	}
	errx(EXIT_FAILURE, "no NIC %04x:%04x at PCI address %s", vendor, device, nic);
}

int ctl_main(char **argv, const struct ctl_command *commands, uint16_t vendor, uint16_t device)
{
	const struct ctl_command *cmd;
	int num_args = 0;

	while (argv[1] && argv[2 + num_args])
		num_args++;

	for (cmd = commands; argv[1] && cmd->name; cmd++) {
		if (strcmp(cmd->name, argv[1]) != 0)
			continue;
		if (num_args < cmd->min_args || num_args > cmd->max_args)
			errx(EXIT_USAGE, "usage: %s %s", cmd->name, cmd->args);

		open_nic(vendor, device);
		cmd->run(argv + 2);
		return EXIT_SUCCESS;
	}

	for (cmd = commands; cmd->name; cmd++)
		fprintf(stderr, "%s %s %s\n\t%s\n", argv[0], cmd->name, cmd->args, cmd->help);
	return EXIT_USAGE;
}
