/* SPDX-License-Identifier: GPL-2.0 */
/* <search.h>, plus twalk_r() for glibc before 2.30. */
#ifndef FABCTL_LIB_SEARCH_H
#define FABCTL_LIB_SEARCH_H

#include <search.h>

#include "lib/util.h"

/* Adds @item unless the tree has an equal one. Returns whichever of the two is in the tree. */
static inline void *tree_add(void **root, void *item, int (*order)(const void *, const void *))
{
	void **node = tsearch(item, root, order);

	if (!node)
		out_of_memory();
	return *node;
}

#if __GLIBC__ == 2 && __GLIBC_MINOR__ < 30
static void (*twalk_action)(const void *node, VISIT visit, void *context);
static void *twalk_context;

static inline void twalk_step(const void *node, VISIT visit, int depth)
{
	twalk_action(node, visit, twalk_context);
}

/* Unlike glibc's twalk_r(), this cannot be nested. */
static inline void twalk_r(const void *root, typeof(twalk_action) action, void *context)
{
	twalk_action = action;
	twalk_context = context;
	twalk(root, twalk_step);
}
#endif

#endif
