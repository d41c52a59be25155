/* SPDX-License-Identifier: GPL-2.0 */
/* The part of an "ib top" result that is compared. See Documentation/fabctl-ib-top.md. */
#ifndef FABCTL_IB_TOP_SAVED_H
#define FABCTL_IB_TOP_SAVED_H

#include "ib/top/rules.h"
#include "survey/snapshot.h"

struct ib_saved_root {
	struct identity id;
	char *kind;
	u64 victims;
};

#define IB_KEY_ERROR_TOTALS	"error_totals"
#define IB_KEY_ERRORS_UNREAD	"errors_unread"

/* A port that has counted errors, or whose counters were not read */
struct ib_saved_port {
	struct identity id;
	bool unread;
	u64 totals[IB_COUNTERS];
};

enum ib_total { IB_PORTS, IB_WAITING, IB_CYCLES, IB_WITH_ERRORS, IB_SLOW_LINKS, IB_TOTALS };

/* In a file, each total is either a number or an array of that length. */
extern const struct ib_total_name {
	const char *key, *words;
} ib_total_names[IB_TOTALS];

struct ib_saved_top {
	char *time;
	bool complete;
	double gbps;		/* or NAN */
	u64 totals[IB_TOTALS];
	struct {
		struct ib_saved_root *items;
		size_t count;
	} roots;
	bool has_error_totals;	/* older files have none */
	struct {
		struct ib_saved_port *items;	/* sorted by identity */
		size_t count;
	} ports;
};

extern const struct document_format ib_top_format;

void ib_saved_top_free(void *top);

/* Returns what loading the file of @top would give, but without a time. */
struct ib_saved_top ib_saved_top_of(const struct ib_top *top);

#endif
