// SPDX-License-Identifier: GPL-2.0
/*
 * HGX B200 and B300 boards reach their NVSwitches through a ConnectX-7 with up to four
 * InfiniBand functions, which carry no job's traffic. Some of them have "SMDL=SW_MNG" in
 * their VPD, and nothing else tells this NIC from the others.
 *
 * VPD is read four bytes at a time through the firmware. So it is read in a worker, and only
 * from a ConnectX-7 that has several InfiniBand functions, which the usual rail has not.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/port.h"
#include "kernel/sysfs.h"
#include "kernel/worker.h"
#include "lib/clock.h"

#define CONNECTX_7	"0x15b3:0x1021"
#define MARKER		"SMDL=SW_MNG"
#define VPD_SIZE	4096
#define SECONDS		2.5

struct verdict {
	char *unknown;
	bool marked;
};

struct nic {
	struct verdict verdict;
	char *slot;
	struct strings devices;
};

struct nics {
	struct nic *items;
	size_t count;
};

static const struct record verdict_record = READING(verdict,
	{ UNSAVED, OF(verdict, marked), MEMBER_BOOL });

/* The slots whose VPD this process has read, and those of them that have the marker */
static struct strings known_slots, marked_slots;

static void read_vpd(const char *device, struct verdict *verdict)
{
	char *path = sysfs_path(device, "device/vpd"), vpd[VPD_SIZE];
	FILE *file = fopen(path, "r");
	size_t size = file ? fread(vpd, 1, sizeof(vpd), file) : 0;

	if (file && ferror(file) && !verdict->unknown)
		verdict->unknown = xstrdup(strerror(errno));
	verdict->marked = memmem(vpd, size, MARKER, strlen(MARKER));
	if (file)
		fclose(file);
	free(path);
}

static void read_nic(void *subject, const void *context)
{
	struct nic *nic = subject;

	for_each(device, &nic->devices)
		if (!nic->verdict.marked)
			read_vpd(*device, &nic->verdict);
}

static bool is_candidate(const struct port *port)
{
	__autofree char *model = NULL;

	if (!port->is_auxiliary && port->layer == LAYER_INFINIBAND && !port->is_function)
		model = port_model(port);
	return same_string(model, CONNECTX_7);
}

static void add_function(struct nics *nics, const char *slot, const char *device)
{
	struct nic *found = NULL;

	for_each(nic, nics)
		if (!strcmp(nic->slot, slot))
			found = nic;
	found = found ?: list_add(nics, .slot = xstrdup(slot));
	if (!strings_have(&found->devices, device))
		strings_addf(&found->devices, "%s", device);
}

static void read_nics(struct nics *nics)
{
	static const struct worker_step steps[] = { { &verdict_record, 0, read_nic, "vpd" }, {} };
	struct workers workers = {};

	for_each(nic, nics)
		if (nic->devices.count > 1)
			list_add(&workers, nic, steps, .nic = nic->slot);
	workers_run(&workers, monotonic_time() + SECONDS);
	for_each(worker, &workers) {
		const struct nic *nic = worker->subject;

		if (nic->verdict.marked)
			strings_addf(&marked_slots, "%s", nic->slot);
		if (nic->verdict.marked || !nic->verdict.unknown)
			strings_addf(&known_slots, "%s", nic->slot);
	}
	free(workers.items);
}

void nvswitch_mark(struct ports *ports)
{
	struct nics nics = {};

	for_each(port, ports) {
		__autofree char *slot = pci_slot(port->pci ?: "");

		if (port->pci && !strings_have(&known_slots, slot) && is_candidate(port))
			add_function(&nics, slot, port->device);
	}
	read_nics(&nics);
	for_each(port, ports) {
		__autofree char *slot = pci_slot(port->pci ?: "");

		port->manages_nvswitch = strings_have(&marked_slots, slot);
	}
	for_each(nic, &nics) {
		record_free(&verdict_record, &nic->verdict);
		free(nic->slot);
		strings_free(&nic->devices);
	}
	free(nics.items);
}
