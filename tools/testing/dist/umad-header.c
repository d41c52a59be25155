// SPDX-License-Identifier: GPL-2.0
/*
 * ibsim's stand-in for the kernel asks the shared libibumad how long the header of a MAD is.
 * That does not know that the copy inside fabctl has opened the port, and chosen the long one.
 */

#include <infiniband/umad.h>

size_t umad_size(void)
{
	return sizeof(struct ib_user_mad);
}

void *umad_get_mad(void *umad)
{
	return ((struct ib_user_mad *)umad)->data;
}
