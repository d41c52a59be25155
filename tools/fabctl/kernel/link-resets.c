// SPDX-License-Identifier: GPL-2.0
/*
 * Notes of the link resets that fabctl causes. A note is one byte of a file under /run, which
 * only root can write and a reboot removes.
 */

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "kernel/port.h"
#include "kernel/sysfs.h"

static char *notes_path(const char *pci)
{
	return xasprintf("/run/fabctl-link-resets.%s", pci);
}

/* Without its note a reset still shows as a change of the settings, so a failure is ignored. */
void link_reset_note(const char *pci)
{
	__autofree char *path = pci ? notes_path(pci) : NULL;
	int fd = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644) : -1;

	if (fd >= 0) {
		dprintf(fd, "\n");
		close(fd);
	}
}

static u64 count_notes(const char *pci)
{
	__autofree char *path = notes_path(pci);
	struct stat file;

	return stat(path, &file) ? 0 : file.st_size;
}

u64 link_reset_notes(const struct port *port)
{
	u64 notes = 0;

	if (port->link.lowers.count <= 1)
		return port->pci ? count_notes(port->pci) : 0;
	for_each(lower, &port->link.lowers) {
		__autofree char *function = link_at("/sys/class/net/%s/device", lower->name);

		notes += function ? count_notes(basename(function)) : 0;
	}
	return notes;
}

/* systemd keeps the unit's RuntimeDirectory for as long as the unit runs. */
bool link_is_being_set_up(const char *pci)
{
	__autofree char *path = xasprintf("/run/fabctl-roce/%s", pci);

	return !access(path, F_OK);
}
