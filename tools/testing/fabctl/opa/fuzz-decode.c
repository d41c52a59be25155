// SPDX-License-Identifier: GPL-2.0
/* A reply is refused, or gives valid JSON and text without control characters. */

#include <json-c/json.h>

#include "opa/options.h"
#include "unit.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct opa_reply reply = { memcpy(xcalloc(size, 1), data, size), .size = size };
	struct json_object *json;
	char *why = NULL;

	reply.mad = reply.buffer;
	if (!opa_reply_parse(&reply, "the input", &why)) {
		capture_begin(true);
		opa_print_reply(&reply, NULL);
		json = json_tokener_parse(capture_end());
		CHECK(json);
		json_object_put(json);

		capture_begin(false);
		opa_print_reply(&reply, NULL);
		for (const char *c = capture_end(); *c; c++)
			CHECK(*c == '\n' || (u8)*c >= ' ');
	}
	free(reply.buffer);
	free(why);
	return 0;
}
