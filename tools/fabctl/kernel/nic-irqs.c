// SPDX-License-Identifier: GPL-2.0
/*
 * The interrupts by which NICs complete firmware commands. A command that waits in the
 * driver's queue behind a flood of others does not wake its caller, just as on a hung NIC.
 * Only these interrupts tell the two apart. Those of the data path say nothing, since
 * traffic goes on without the firmware.
 */

#include <stdlib.h>
#include <string.h>

#include "kernel/nic-irqs.h"
#include "kernel/port.h"
#include "kernel/sysfs.h"

#define IRQS		"/sys/kernel/irq"
#define BEFORE_ADDRESS	"@pci:"

static const char * const command_irqs[] = { "mlx5_async", "efa-mgmnt", "bnxt_re-creq" };

static const char *address_in(const char *action)
{
	const char *mark = action ? strstr(action, BEFORE_ADDRESS) : NULL;

	for (size_t i = 0; mark && i < ARRAY_SIZE(command_irqs); i++)
		if (starts_with(action, command_irqs[i]))
			return mark + strlen(BEFORE_ADDRESS);
	return NULL;
}

static char *slot_of(const char *pci)
{
	__autofree char *parent = link_at("/sys/bus/pci/devices/%s/physfn", pci);

	return pci_slot(parent ? basename(parent) : pci);
}

static void list_irqs(struct nic_irqs *irqs)
{
	__autofree_strings struct strings numbers = names_at(IRQS);

	for_each(number, &numbers) {
		__autofree char *action = line_at(IRQS "/%s/actions", *number);
		const char *pci = address_in(action);

		if (pci)
			list_add(irqs, xstrdup(*number), xstrdup(pci), slot_of(pci));
	}
	irqs->listed = true;
}

void nic_irqs_read(struct nic_irqs *irqs)
{
	if (!irqs->listed)
		list_irqs(irqs);
	for_each(irq, irqs) {
		char *line = field_at("", IRQS "/%s/per_cpu_count", irq->number), *rest = line;

		if (line)
			irq->count = 0;
		while (rest)
			irq->count += strtoull(strsep(&rest, ","), NULL, 10);
		free(line);
	}
}

struct nic_activity nic_activity_of(const struct nic_irqs *irqs, const char *pci)
{
	struct nic_activity activity = {};
	const char *slot = NULL;

	for_each(irq, irqs) {
		if (same_string(irq->pci, pci)) {
			activity.own += irq->count;
			slot = irq->slot;
		}
	}
	for_each(irq, irqs)
		if (same_string(irq->slot, slot))
			activity.shared += irq->count;
	return activity;
}

void nic_irqs_free(struct nic_irqs *irqs)
{
	for_each(irq, irqs) {
		free(irq->number);
		free(irq->pci);
		free(irq->slot);
	}
	free(irqs->items);
}
