/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The attributes of the subnet administrator (SA): their layouts, and how each is requested.
 *
 * A layout is a table of fields in the order in which they are sent, most
 * significant bit first, and ends with an empty entry. Reserved bits are listed
 * too, so every offset and size follows from the widths.
 */
#ifndef FABCTL_OPA_TYPES_H
#define FABCTL_OPA_TYPES_H

#include "lib/util.h"

enum opa_form {
	OPA_END,
	OPA_RESERVED,
	OPA_DEC,
	OPA_HEX,
	OPA_ENUM,	/* .names by value */
	OPA_FLAGS,	/* .names by mask */
	OPA_TEXT,	/* NUL-padded, and not terminated when full */
	OPA_GID,
	OPA_IP,		/* version 4 or 6, by its width */
	OPA_PORTS,	/* bit 0 is port .first_port, plus 64 times the control value */
	OPA_STRUCT,
	OPA_UNION,	/* member 0 if the control value is .first_if, else member 1 */
};

/* Values of .count for a list that ends its record, and is not part of the record's size */
#define OPA_COUNT_CONTROL	(-1)	/* the control value */
#define OPA_COUNT_REST		(-2)	/* as many as there is room for */

struct opa_name {
	u32 value;
	const char *name;
};

struct opa_field {
	const char *key;
	const struct opa_field *members;
	const struct opa_name *names;	/* ends with an empty entry */
	enum opa_form form;
	unsigned int bits;		/* of one element; 0 if it has members */
	int count;			/* 0 if the field is not a list */
	u32 scrambled;		/* the sender XORs the value with this */
	u8 unused_bits;		/* reserved, at the top of each element */
	u8 first_port;
	u8 first_if;
	bool little_endian;
	bool secret;		/* may hold a key that guards the fabric */
};

/* The position of a field, or of one of its elements, in a record */
struct opa_field_ref {
	const struct opa_field *field;
	size_t bit;
};

#define FIELDS(...)	((const struct opa_field[]) { __VA_ARGS__, {} })

#define FIELD(k, type, n, ...)	{ .key = (k), .form = (type), .bits = (n), __VA_ARGS__ }
#define RESERVED(n)		FIELD(NULL, OPA_RESERVED, n)
#define DEC(k, n, ...)		FIELD(k, OPA_DEC, n, __VA_ARGS__)
#define HEX(k, n, ...)		FIELD(k, OPA_HEX, n, __VA_ARGS__)
#define ENUM(k, n, list)	FIELD(k, OPA_ENUM, n, .names = (list))
#define FLAGS(k, n, list)	FIELD(k, OPA_FLAGS, n, .names = (list))
#define TEXT(k, bytes)		FIELD(k, OPA_TEXT, 8 * (bytes))
#define GID(k, ...)		FIELD(k, OPA_GID, 128, __VA_ARGS__)
#define IP(k, n)		FIELD(k, OPA_IP, n)
#define PORTS(k, n, ...)	FIELD(k, OPA_PORTS, n, __VA_ARGS__)
#define NESTED(k, layout)	FIELD(k, OPA_STRUCT, 0, .members = (layout))
#define STRUCT(k, ...)		NESTED(k, FIELDS(__VA_ARGS__))
#define STRUCTS(k, n, ...)	FIELD(k, OPA_STRUCT, 0, .count = (n), \
				      .members = FIELDS(__VA_ARGS__))
#define UNION(k, value, ...)	FIELD(k, OPA_UNION, 0, .first_if = (value), \
				      .members = FIELDS(__VA_ARGS__))

size_t opa_element_bits(const struct opa_field *field);
size_t opa_field_bits(const struct opa_field *field);
size_t opa_layout_size(const struct opa_field *layout);
bool opa_has_secret(const struct opa_field *layout);
/* Returns NULL if @value has no name. */
const char *opa_name_of(const struct opa_name *names, u64 value);

struct opa_field_ref opa_locate(const struct opa_field *layout, const char *path);
u64 opa_read(struct opa_field_ref ref, const u8 *record);
void opa_write(struct opa_field_ref ref, u8 *record, u64 value);
u64 opa_get(const struct opa_field *layout, const char *path, const u8 *record);

#define OPA_GET			0x01
#define OPA_GET_TABLE		0x12
#define OPA_GET_TRACE_TABLE	0x13
#define OPA_GET_MULTI		0x14

#define OPA_PATH_RECORD		0x35
#define OPA_CABLE_INFO_RECORD	0x88

#define COMPONENT(n)		(1ULL << (n))

enum opa_filter_id { OPA_BY_LID, OPA_BY_PORT, OPA_BY_GUID, OPA_BY_NAME, OPA_FILTERS };

struct opa_filter {
	const char *path;
	u64 component;		/* 0 if the SA cannot filter by it, so fabctl does */
	const char *source;		/* a field that must then name the local port */
	u64 source_component;
};

/* Preset values that depend on the local port */
#define OPA_OWN_PORT		(~0ULL)	/* as a GID */
#define OPA_OWN_PREFIX		(~1ULL)

/* A field that every request sets */
struct opa_preset {
	const char *path;
	u64 component;
	u64 value;
};

#define PRESETS(...)	((const struct opa_preset[]) { __VA_ARGS__, {} })

struct opa_type {
	const char *name;
	const char *title;
	const struct opa_field *layout;		/* NULL if no layout is defined */
	const struct opa_field *request;	/* NULL if it is the same as @layout */
	const struct opa_preset *presets;
	struct opa_filter filters[OPA_FILTERS];
	const char *control[2];			/* these fields sum to the control value */
	u16 attribute;
	u8 method;				/* 0 for GetTable */
	bool for_limited;			/* the SA serves it to limited members too */
	bool infiniband;			/* has InfiniBand's versions and layout */
};

/* Each ends with an empty entry. */
extern const struct opa_type opa_congestion_types[];
extern const struct opa_type opa_node_types[];
extern const struct opa_type opa_path_types[];
extern const struct opa_type opa_port_types[];
extern const struct opa_type opa_service_types[];
extern const struct opa_type opa_table_types[];

extern const struct opa_name opa_mtu_names[];
extern const struct opa_name opa_node_type_names[];

const struct opa_type *opa_type_at(unsigned int index);
/* Returns type number @index among those that can be requested, or NULL. */
const struct opa_type *opa_usable_type(size_t index);
const struct opa_type *opa_type_named(const char *name);
const struct opa_type *opa_type_of(u16 attribute, bool infiniband);
u64 opa_control(const struct opa_type *type, const u8 *record);

#endif
