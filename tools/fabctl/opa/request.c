// SPDX-License-Identifier: GPL-2.0
/* Building an SA request from a record type and its filters */

#include <endian.h>

#include "opa/mad.h"

const char *const opa_filter_names[OPA_FILTERS] = {
	[OPA_BY_LID] = "lid", [OPA_BY_PORT] = "port", [OPA_BY_GUID] = "guid", [OPA_BY_NAME] = "name"
};

static struct opa_field_ref request_field(const struct opa_type *type, const char *path)
{
	return opa_locate(type->request ?: type->layout, path);
}

/* Returns a text such as "--lid or --port", which the next call overwrites. */
static const char *filters_of(const struct opa_type *type)
{
	static char list[64];
	int length = 0;

	for (int id = 0; id < OPA_FILTERS; id++)
		if (type->filters[id].path)
			length += snprintf(list + length, sizeof(list) - length, "%s--%s",
					   length ? " or " : "", opa_filter_names[id]);
	return length ? list : "no filter";
}

static int check_filter(const struct opa_query *query, enum opa_filter_id id, char **why)
{
	const struct opa_type *type = query->type;
	unsigned int bits;

	if (!type->filters[id].path)
		return fail_why(why, STATUS_USAGE,
				"%s records cannot be chosen by --%s; they take %s", type->name,
				opa_filter_names[id], filters_of(type));

	bits = request_field(type, type->filters[id].path).field->bits;
	if (id == OPA_BY_NAME && strlen(query->name) > bits / 8)
		return fail_why(why, STATUS_USAGE,
				"--name has %zu bytes, and a %s record holds at most %u",
				strlen(query->name), type->name, bits / 8);
	if (bits < 64 && query->numbers[id] >> bits)
		return fail_why(why, STATUS_USAGE,
				"--%s is %llu, and a %s record holds at most %llu",
				opa_filter_names[id], query->numbers[id], type->name,
				(1ULL << bits) - 1);
	return STATUS_OK;
}

int opa_query_check(const struct opa_query *query, char **why)
{
	const struct opa_type *type = query->type;
	bool needs_destination = false;
	int given = 0;

	if (!type->layout)
		return fail_why(why, STATUS_USAGE,
			    "%s (%s, attribute %#x) has no record layout, and no manager serves it",
			    type->name, type->title, type->attribute);

	for (int id = 0; id < OPA_FILTERS; id++) {
		if (query->given[id] && check_filter(query, id, why))
			return STATUS_USAGE;
		given += query->given[id];
		if (type->filters[id].source)
			needs_destination = true;
	}
	if (needs_destination && given != 1)
		return fail_why(why, STATUS_USAGE, "%s needs one destination: give %s", type->name,
			    filters_of(type));
	return STATUS_OK;
}

struct builder {
	struct opa_request *request;
	const struct opa_type *type;
	const struct opa_address *self;
};

/* Extends the request to cover a field, and sets the field's component bit. */
static struct opa_field_ref claim(const struct builder *builder, const char *path, u64 component)
{
	struct opa_field_ref ref = request_field(builder->type, path);
	struct opa_request *request = builder->request;
	size_t end = OPA_HEADER_SIZE + (ref.bit + ref.field->bits) / 8;

	if (request->size < end)
		request->size = end;
	request->header.comp_mask |= htobe64(component);
	return ref;
}

/* For a GID, @value is the GUID of a port in the local subnet. */
static void set_number(const struct builder *builder, const char *path, u64 component, u64 value)
{
	struct opa_field_ref ref = claim(builder, path, component);
	u8 *record = builder->request->bytes + OPA_HEADER_SIZE;
	__be64 gid[] = { htobe64(builder->self->prefix), htobe64(value) };

	if (ref.field->form == OPA_GID)
		memcpy(record + ref.bit / 8, gid, sizeof(gid));
	else
		opa_write(ref, record, value);
}

static void set_name(const struct builder *builder, const struct opa_filter *filter,
		     const char *name)
{
	struct opa_field_ref ref = claim(builder, filter->path, filter->component);

	memcpy(builder->request->bytes + OPA_HEADER_SIZE + ref.bit / 8, name,
	       strnlen(name, ref.field->bits / 8));
}

static void set_filter(const struct builder *builder, const struct opa_query *query,
		       enum opa_filter_id id)
{
	const struct opa_filter *filter = &query->type->filters[id];

	if (id == OPA_BY_NAME)
		set_name(builder, filter, query->name);
	else
		set_number(builder, filter->path, filter->component, query->numbers[id]);
	if (filter->source)
		set_number(builder, filter->source, filter->source_component,
			   id == OPA_BY_LID ? builder->self->lid : builder->self->guid);
}

static u64 preset_value(const struct opa_preset *preset, const struct opa_address *self)
{
	if (preset->value == OPA_OWN_PORT)
		return self->guid;
	return preset->value == OPA_OWN_PREFIX ? self->prefix : preset->value;
}

void opa_request_build(struct opa_request *request, const struct opa_query *query,
		       const struct opa_address *self)
{
	const struct opa_type *type = query->type;
	struct builder builder = { request, type, self };

	memset(request, 0, sizeof(*request));
	request->header.mad_hdr = (struct umad_hdr) {
		.base_version = type->infiniband ? UMAD_BASE_VERSION : OPA_VERSION,
		.mgmt_class = UMAD_CLASS_SUBN_ADM,
		.class_version = type->infiniband ? UMAD_SA_CLASS_VERSION : OPA_VERSION,
		.method = type->method ?: OPA_GET_TABLE,
		.attr_id = htobe16(type->attribute),
	};
	/* The manager refuses a request that is shorter than its record. */
	request->size = OPA_HEADER_SIZE + opa_layout_size(type->request ?: type->layout);

	for (const struct opa_preset *preset = type->presets; preset && preset->path; preset++)
		set_number(&builder, preset->path, preset->component, preset_value(preset, self));
	for (int id = 0; id < OPA_FILTERS; id++)
		if (query->given[id] && type->filters[id].component)
			set_filter(&builder, query, id);
	request->size = (request->size + 7) / 8 * 8;
}

static bool matches(const struct opa_query *query, enum opa_filter_id id, const u8 *record)
{
	struct opa_field_ref ref = opa_locate(query->type->layout, query->type->filters[id].path);

	if (id == OPA_BY_NAME)
		return !strncmp((const char *)record + ref.bit / 8, query->name,
				ref.field->bits / 8);
	return opa_read(ref, record) == query->numbers[id];
}

/* Applies the filters that the SA does not support. */
bool opa_query_selects(const struct opa_query *query, const u8 *record)
{
	for (int id = 0; id < OPA_FILTERS; id++)
		if (query->given[id] && !query->type->filters[id].component &&
		    !matches(query, id, record))
			return false;
	return true;
}
