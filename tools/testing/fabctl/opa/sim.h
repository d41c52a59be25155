/* SPDX-License-Identifier: GPL-2.0 */
/* Between the stand-ins for the HFI's driver and for the SA. They share no code with fabctl. */
#ifndef OPA_SIM_H
#define OPA_SIM_H

#include <stddef.h>
#include <stdint.h>

#define SIM_HEADER_SIZE	56

struct sim_mad {
	uint8_t *bytes;
	size_t size;
};

/* The reply, to be freed. It has no bytes if the SA stays silent. */
struct sim_mad sim_answer(const uint8_t *request, size_t size);

/* A file in the directory $OPA_SIM. The next call overwrites it. */
__attribute__((__format__(printf, 1, 2))) const char *sim_path(const char *format, ...);

/* The number in that file, in C's notation, or 0 if there is none */
unsigned long sim_number(const char *path);

#endif
