/* SPDX-License-Identifier: GPL-2.0 */
/* The times that fabctl itself has taken a link down, which are no fault of the link. */
#ifndef FABCTL_HOST_LINK_RESETS_H
#define FABCTL_HOST_LINK_RESETS_H

#include "lib/util.h"

/* Tests point it at a directory of their own. */
extern const char *run_directory;

/*
 * Call this before and again after a write that takes down the link of the physical function
 * at @pci, which may be NULL. Whenever a sample is taken, the interval in which the link
 * goes down then has at least one of the two notes.
 */
void link_reset_note(const char *pci);

/* Returns the number of those notes since the boot. */
u64 link_reset_notes(const char *pci);

/* Is fabctl-roce@.service running for that function? */
bool link_is_being_set_up(const char *pci);

#endif
