/* SPDX-License-Identifier: GPL-2.0 */
/* For unit tests and fuzz targets. The first check that fails ends the program. */
#ifndef FABCTL_UNIT_H
#define FABCTL_UNIT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/print.h"

#define CHECK(condition)		check(condition, __FILE__, __LINE__, #condition)
#define CHECK_EQ(found, wanted)		check_eq(found, wanted, __FILE__, __LINE__, #found)
#define CHECK_STR(found, wanted)	check_str(found, wanted, __FILE__, __LINE__, #found)

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void check(bool holds, const char *file, int line, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
	abort();
}

static inline void check_eq(u64 found, u64 wanted, const char *file, int line, const char *what)
{
	if (found != wanted)
		fprintf(stderr, "found %llu, wanted %llu\n", found, wanted);
	check(found == wanted, file, line, what);
}

static inline void check_str(const char *found, const char *wanted, const char *file, int line,
			     const char *what)
{
	bool same = !strcmp(found, wanted);

	if (!same)
		fprintf(stderr, "found:\n%s\nwanted:\n%s\n", found, wanted);
	check(same, file, line, what);
}

static struct {
	char *text;
	size_t size;
} captured;

static inline FILE *capture_begin(bool json)
{
	FILE *stream;

	free(captured.text);
	stream = open_memstream(&captured.text, &captured.size);
	print_to((struct print_target){ stream, json });
	return stream;
}

/* What was printed since capture_begin(). It lasts until the next. */
static inline const char *capture_end(void)
{
	fclose(print_to((struct print_target){ stdout }).stream);
	return captured.text;
}

#endif
