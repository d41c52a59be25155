/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Requests to the SA, its replies, and decoding their records. A function that returns a
 * status other than 0 also sets @why.
 */
#ifndef FABCTL_OPA_MAD_H
#define FABCTL_OPA_MAD_H

#include <infiniband/umad_sa.h>

#include "lib/value.h"
#include "opa/types.h"

#define OPA_VERSION		0x80	/* both the base and the class version */
#define OPA_MAD_SIZE		2048
#define OPA_HEADER_SIZE		offsetof(struct umad_sa_packet, data)
#define OPA_MAX_REPLY		((size_t)1 << 30)

/* The address of the local port */
struct opa_address {
	u64 prefix;
	u64 guid;
	u32 lid;
};

struct opa_query {
	const struct opa_type *type;
	bool given[OPA_FILTERS];
	u64 numbers[OPA_FILTERS];
	const char *name;
};

struct opa_request {
	union {
		struct umad_sa_packet header;
		u8 bytes[OPA_MAD_SIZE];
	};
	size_t size;
};

struct opa_reply {
	void *buffer;			/* what to free */
	const u8 *mad;			/* aligned */
	size_t size;
	/* Set by opa_reply_parse() */
	const struct opa_type *type;
	size_t stride;
	size_t count;
};

extern const char *const opa_filter_names[OPA_FILTERS];

int opa_query_check(const struct opa_query *query, char **why);
/* These two functions require a query that has passed opa_query_check(). */
void opa_request_build(struct opa_request *request, const struct opa_query *query,
		       const struct opa_address *self);
bool opa_query_selects(const struct opa_query *query, const u8 *record);

/* Returns the MAD's status, or 0 if the reply is too short to have one. */
u16 opa_reply_status(const struct opa_reply *reply);
/* After success, every record can be read in full. @origin names the reply in messages. */
int opa_reply_parse(struct opa_reply *reply, const char *origin, char **why);

static inline const u8 *opa_record(const struct opa_reply *reply, size_t index)
{
	return reply->mad + OPA_HEADER_SIZE + index * reply->stride;
}

/* Sends the fields of one record of a parsed @reply to @sink. */
void opa_decode_record(const struct opa_reply *reply, const u8 *record, struct value_sink *sink);

/* The layout must not depend on a control value. */
struct value opa_decode_fields(const struct opa_field *layout, const u8 *data);
struct value opa_decode_number(struct opa_field_ref ref, const u8 *record);

struct opa_cable {
	u32 lid, port;
	struct value fields;	/* to be freed */
};

/* Fills @cable and returns true if CableInfo records @index and @index + 1 describe one. */
bool opa_decode_cable(const struct opa_reply *reply, size_t index, struct opa_cable *cable);

#endif
