/* SPDX-License-Identifier: GPL-2.0 */
/* The attributes of the subnet administrator (SA), and how each is asked for */
#ifndef FABCTL_OPA_TYPES_H
#define FABCTL_OPA_TYPES_H

#include "opa/layout.h"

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
	u64 component;		/* 0: the SA cannot filter by it, so we do */
	const char *source;		/* a field that must then name our own port */
	u64 source_component;
};

/* Values of a preset that only the port can tell */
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
	const struct opa_field *layout;		/* NULL if nobody has defined one */
	const struct opa_field *request;	/* NULL if it is the same */
	const struct opa_preset *presets;
	struct opa_filter filters[OPA_FILTERS];
	const char *control[2];			/* their sum is the control value */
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
/* The same, of those that can be asked for */
const struct opa_type *opa_usable_type(size_t index);
const struct opa_type *opa_type_named(const char *name);
const struct opa_type *opa_type_of(u16 attribute, bool infiniband);
u64 opa_control(const struct opa_type *type, const u8 *record);

#endif
