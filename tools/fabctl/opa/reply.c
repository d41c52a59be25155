// SPDX-License-Identifier: GPL-2.0
/* Checking a reassembled reply, and finding its records. Nothing in it is trusted. */

#include <endian.h>

#include "opa/mad.h"

#define RMPP_FIRST		0x02
/* RMPP counts this last part of the header as payload, once in each segment. */
#define SA_HEADER_SIZE		20
#define IB_MAD_SIZE		sizeof(struct umad_sa_packet)

static const struct {
	u16 mask, value;
	const char *cause;
} errors[] = {
	{ 0x0001, 0x0001, "the SA is busy" },
	{ 0x0002, 0x0002, "the SA redirects the request, which fabctl does not follow" },
	{ 0x001c, 0x0004, "the SA does not support this version; is it an Omni-Path fabric?" },
	{ 0x001c, 0x0008, "the SA does not support the method" },
	{ 0x001c, 0x000c, "the SA does not support this attribute with this method" },
	{ 0x001c, 0x001c, "the SA found an invalid field in the request" },
	{ 0xff00, 0x0100, "the SA is unavailable, or lacks the resources for so many records" },
	{ 0xff00, 0x0200, "the SA found the request invalid" },
	{ 0xff00, 0x0300, "the SA has no records that match" },
	{ 0xff00, 0x0400, "the SA has too many records that match" },
	{ 0xff00, 0x0500, "the SA found an invalid GID in the request" },
	{ 0xff00, 0x0600, "the SA needs more components in the request" },
	{ 0xff00, 0x0700, "the SA denies the request" },
};

/* Only the header is read through this pointer, so the MAD may be short. */
static const struct umad_sa_packet *header_of(const struct opa_reply *reply)
{
	return (const struct umad_sa_packet *)reply->mad;
}

u16 opa_reply_status(const struct opa_reply *reply)
{
	return reply->size < OPA_HEADER_SIZE ? 0 : be16toh(header_of(reply)->mad_hdr.status);
}

static const char *error_text(u16 status)
{
	for (size_t i = 0; i < ARRAY_SIZE(errors); i++)
		if ((status & errors[i].mask) == errors[i].value)
			return errors[i].cause;
	return "the SA reports an unknown error";
}

/* The checks return NULL, or an allocated error that is worded to follow the reply's name. */
static char *check_header(const struct opa_reply *reply)
{
	const struct umad_hdr *header = (const struct umad_hdr *)reply->mad;
	u16 status = opa_reply_status(reply);

	if (reply->size < OPA_HEADER_SIZE)
		return xasprintf("is truncated: it has %zu of the header's %zu bytes", reply->size,
				 OPA_HEADER_SIZE);
	if (header->mgmt_class != UMAD_CLASS_SUBN_ADM ||
	    (header->base_version != OPA_VERSION && header->base_version != UMAD_BASE_VERSION))
		return xasprintf("is not the raw bytes of an SA reply: version %#x, class %#x",
				 header->base_version, header->mgmt_class);
	if (!(header->method & UMAD_METHOD_RESP_MASK))
		return xasprintf("is a request, not a reply: its method is %#x", header->method);
	if (status)
		return xasprintf("has error status 0x%04x: %s", status, error_text(status));
	return NULL;
}

static char *find_type(struct opa_reply *reply)
{
	const struct umad_hdr *header = &header_of(reply)->mad_hdr;
	bool infiniband = header->base_version == UMAD_BASE_VERSION;
	u16 attribute = be16toh(header->attr_id);
	const struct opa_type *type = opa_type_of(attribute, infiniband);

	if (!type)
		return xasprintf("has the unknown attribute 0x%04x", attribute);
	if (!type->layout)
		return xasprintf("is a %s (attribute 0x%04x), which has no layout", type->title,
				 attribute);
	if (infiniband && !type->infiniband)
		return xasprintf("is InfiniBand's %s, whose layout is not Omni-Path's",
				 type->title);
	reply->type = type;
	return NULL;
}

/* Returns the size of the records that the first RMPP segment announced, or else 0. */
static size_t announced_size(const struct umad_sa_packet *header)
{
	size_t mad_size = header->mad_hdr.base_version == OPA_VERSION ? OPA_MAD_SIZE : IB_MAD_SIZE;
	size_t payload = be32toh(header->rmpp_hdr.paylen_newwin);
	size_t segment = mad_size - OPA_HEADER_SIZE + SA_HEADER_SIZE;
	size_t overhead = (payload + segment - 1) / segment * SA_HEADER_SIZE;
	u8 wanted = UMAD_RMPP_FLAG_ACTIVE | RMPP_FIRST;

	if ((header->rmpp_hdr.rmpp_rtime_flags & wanted) != wanted || payload < overhead)
		return 0;
	return payload - overhead;
}

/* The reply to a Get is one record, whatever stride it states. */
static char *find_record(struct opa_reply *reply)
{
	size_t needed = opa_layout_size(reply->type->layout);

	reply->stride = reply->size - OPA_HEADER_SIZE;
	reply->count = 1;
	if (reply->stride < needed)
		return xasprintf("is truncated: its %s record has %zu of %zu bytes",
				 reply->type->name, reply->stride, needed);
	return NULL;
}

static char *find_table(struct opa_reply *reply)
{
	size_t needed = opa_layout_size(reply->type->layout), size = reply->size - OPA_HEADER_SIZE;
	size_t stride = (size_t)be16toh(header_of(reply)->attr_offset) * 8;
	size_t announced = announced_size(header_of(reply));

	reply->stride = stride;
	reply->count = stride ? size / stride : 0;
	if (!stride)
		return NULL;
	if (size && stride < needed)
		return xasprintf("has a stride of %zu bytes, but a %s record takes %zu", stride,
				 reply->type->name, needed);
	if (size % stride)
		return xasprintf("is truncated: %s record %zu has %zu of %zu bytes",
				 reply->type->name, reply->count + 1, size % stride, stride);
	if (announced / stride > reply->count)
		return xasprintf("is truncated: it has %zu of %zu %s records", reply->count,
				 announced / stride, reply->type->name);
	return NULL;
}

/* A list whose length is given in its record must fit in that record. */
static char *check_lists(const struct opa_reply *reply)
{
	const struct opa_field *list = reply->type->layout;
	size_t room;

	while (list->form && list->count != OPA_COUNT_CONTROL)
		list++;
	if (!list->form)
		return NULL;

	room = (reply->stride - opa_layout_size(reply->type->layout)) * 8 / list->bits;
	for (size_t i = 0; i < reply->count; i++) {
		u64 length = opa_control(reply->type, opa_record(reply, i));

		if (length <= room)
			continue;
		return xasprintf("is truncated: the %s of record %zu has %zu of %llu entries",
				 list->key, i + 1, room, length);
	}
	return NULL;
}

int opa_reply_parse(struct opa_reply *reply, const char *origin, char **why)
{
	__autofree char *error = check_header(reply) ?: find_type(reply);

	if (!error && header_of(reply)->mad_hdr.method == UMAD_METHOD_GET_RESP)
		error = find_record(reply) ?: check_lists(reply);
	else if (!error)
		error = find_table(reply) ?: check_lists(reply);
	return error ? fail_why(why, STATUS_FAILED, "%s %s", origin, error) : STATUS_OK;
}
