/* SPDX-License-Identifier: GPL-2.0 */
/* The interrupts by which NICs complete firmware commands. */
#ifndef FABCTL_KERNEL_NIC_IRQS_H
#define FABCTL_KERNEL_NIC_IRQS_H

#include "lib/util.h"

struct nic_irq {
	char *number;
	char *pci;
	char *slot;		/* the same for all physical and virtual functions of a NIC */
	u64 count;
};

struct nic_irqs {
	bool listed;
	struct nic_irq *items;
	size_t count;
};

/* Both are 0 if the driver's interrupt is not known. */
struct nic_activity {
	u64 own;		/* of one PCI function */
	u64 shared;		/* of all the functions that share its firmware */
};

/* Updates the counts of @irqs, which starts as zeros. It asks no NIC and needs no privilege. */
void nic_irqs_read(struct nic_irqs *irqs);
struct nic_activity nic_activity_of(const struct nic_irqs *irqs, const char *pci);
void nic_irqs_free(struct nic_irqs *irqs);

#endif
