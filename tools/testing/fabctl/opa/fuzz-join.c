// SPDX-License-Identifier: GPL-2.0
/*
 * The input is the SA's tables: for each a count, and for each record its first
 * bytes and a byte for the rest. However they fit together, the survey is valid JSON.
 */

#include <endian.h>
#include <infiniband/umad.h>
#include <json-c/json.h>

#include "opa/survey.h"
#include "survey/report.h"
#include "unit.h"

#define MAX_RECORDS	4
#define MAX_STRIDE	448
#define CHOSEN_BYTES	12

static const u8 *input, *input_end;
static union {
	struct umad_sa_packet header;
	u8 bytes[OPA_MAD_SIZE];
} reply;
static int reply_size;

static u8 next_byte(void)
{
	return input < input_end ? *input++ : 0;
}

/* Few LIDs, so that records meet */
static void fill_record(u8 *record, size_t stride)
{
	memset(record, next_byte(), stride);
	memset(record, 0, 3);
	record[3] = next_byte() % MAX_RECORDS;
	for (size_t i = 4; i < CHOSEN_BYTES; i++)
		record[i] = next_byte();
}

int umad_send(int fd, int agent, void *umad, int size, int timeout, int retries)
{
	size_t count = next_byte() % (MAX_RECORDS + 1), stride;
	const struct opa_type *type;

	memcpy(&reply, umad_get_mad(umad), OPA_HEADER_SIZE);
	type = opa_type_of(be16toh(reply.header.mad_hdr.attr_id), false);
	stride = (opa_layout_size(type->layout) + 7) / 8 * 8;
	CHECK(stride >= CHOSEN_BYTES && stride <= MAX_STRIDE);
	reply.header.mad_hdr.method |= UMAD_METHOD_RESP_MASK;
	reply.header.attr_offset = htobe16(stride / 8);
	for (size_t i = 0; i < count; i++)
		fill_record(reply.bytes + OPA_HEADER_SIZE + i * stride, stride);
	reply_size = OPA_HEADER_SIZE + count * stride;
	return 0;
}

int umad_recv(int fd, void *umad, int *size, int timeout)
{
	memcpy(umad_get_mad(umad), &reply, reply_size);
	*size = reply_size;
	return 0;
}

static void check_survey(struct survey *survey)
{
	struct json_object *json;

	capture_begin(true);
	open_object(NULL, NULL);
	survey_print(survey);
	print_close();
	json = json_tokener_parse(capture_end());
	CHECK(json);
	json_object_put(json);

	capture_begin(false);
	survey_print(survey);
	for (const char *c = capture_end(); *c; c++)
		CHECK(*c == '\n' || (u8)*c >= ' ');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct opa_sa sa = { .timeout_ms = 60000 };
	struct survey survey = {};
	char *why = NULL;
	bool empty;
	int status;

	input = data;
	input_end = data + size;
	status = opa_survey(&sa, &survey, true, &empty, &why);
	CHECK_EQ(status, why ? STATUS_NO_FABRIC : STATUS_OK);
	if (!status)
		check_survey(&survey);
	survey_free(&survey);
	free(why);
	return 0;
}
