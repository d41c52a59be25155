/* SPDX-License-Identifier: GPL-2.0 */
/* The times that fabctl itself has taken a link down, which are no fault of the link. */
#ifndef FABCTL_KERNEL_LINK_RESETS_H
#define FABCTL_KERNEL_LINK_RESETS_H

#include "kernel/link.h"

/*
 * Call this before and again after a write that takes down the link of the physical function
 * at @pci, which may be NULL. Whenever a sample is taken, the interval in which the link
 * goes down then has at least one of the two notes.
 */
void link_reset_note(const char *pci);

/* Returns the number of those notes since the boot, of that function or of its bond's members. */
u64 link_reset_notes(const char *pci, const struct lower_netdevs *lowers);

/* Is fabctl-roce@.service running for that function? */
bool link_is_being_set_up(const char *pci);

#endif
