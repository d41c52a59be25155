// SPDX-License-Identifier: GPL-2.0
/*
 * Decoding a cable from a port's CableInfo records. Two records hold the upper page of the
 * cable's memory, which has one layout for QSFP and another for QSFP-DD.
 */

#include "opa/mad.h"

#define PAGE_START	128
#define HALF_PAGE	64
#define STANDARD_PORT	4
#define QSFP_DD		0x18

/* Addresses in the cable's memory */
enum { IDENTIFIER = 128, POWER = 129, RATE = 140, CC_BASE = 191, HIGH_RATE = 222, CC_EXT = 223 };
enum { DD_POWER = 201 };

struct addresses {
	u8 connector, technology, technology_shift, name, oui, part, revision, serial, date;
};

static const struct addresses qsfp = { 130, 147, 4, 148, 165, 168, 184, 196, 212 };
static const struct addresses qsfp_dd = { 203, 212, 0, 129, 145, 148, 164, 166, 182 };

static const struct opa_name connectors[] = {
	{ 0x0c, "MPO 1x12" }, { 0x0d, "MPO 2x16" }, { 0x23, "not separable" },
	{ 0x24, "MXC 2x16" }, {}
};

static const struct opa_name technologies[] = {
	{ 0, "850 nm VCSEL" }, { 1, "1310 nm VCSEL" }, { 2, "1550 nm VCSEL" }, { 3, "1310 nm FP" },
	{ 4, "1310 nm DFB" }, { 5, "1550 nm DFB" }, { 6, "1310 nm EML" }, { 7, "1550 nm EML" },
	{ 9, "1490 nm DFB" }, { 10, "passive copper" }, { 11, "equalized passive copper" },
	{ 12, "active copper, TX and RX repeaters" }, { 13, "active copper, RX repeaters" },
	{ 14, "active copper, TX repeaters" }, { 15, "linear active copper" }, {}
};

/* Strings are padded with blanks. */
static struct value text_at(const u8 *text, size_t size)
{
	size = strnlen((const char *)text, size);
	while (size && text[size - 1] == ' ')
		size--;
	return value_string("%.*s", (int)size, text);
}

static struct value named(const struct opa_name *names, u8 number)
{
	return value_named(number, opa_name_of(names, number));
}

static void add_qsfp(struct value *fields, const u8 *memory)
{
	static const double watts[] = { 1.5, 2.0, 2.5, 3.5, 4.0, 4.5, 5.0 };
	unsigned int class = memory[POWER] & 3 ? 4 + (memory[POWER] & 3) : 1 + (memory[POWER] >> 6);
	unsigned int mbps = memory[RATE] == 0xff ? memory[HIGH_RATE] * 250 : memory[RATE] * 100;

	value_add(fields, "power_class", value_number(class));
	value_add(fields, "max_watts", value_fraction(watts[class - 1], 2));
	value_add(fields, "nominal_mbps", value_number(mbps));
	value_add(fields, "cc_base", value_hex(memory[CC_BASE], 2));
	value_add(fields, "cc_ext", value_hex(memory[CC_EXT], 2));
}

static struct value decode_memory(const u8 *memory)
{
	const struct addresses *at = memory[IDENTIFIER] == QSFP_DD ? &qsfp_dd : &qsfp;
	struct value fields = value_new(VALUE_OBJECT);

	value_add(&fields, "vendor_name", text_at(memory + at->name, 16));
	value_add(&fields, "vendor_oui", value_hex(get_bits(memory + at->oui, 0, 24), 6));
	value_add(&fields, "vendor_pn", text_at(memory + at->part, 16));
	value_add(&fields, "vendor_rev", text_at(memory + at->revision, 2));
	value_add(&fields, "vendor_sn", text_at(memory + at->serial, 16));
	value_add(&fields, "date_code", text_at(memory + at->date, 8));
	value_add(&fields, "identifier", value_hex(memory[IDENTIFIER], 2));
	value_add(&fields, "connector", named(connectors, memory[at->connector]));
	value_add(&fields, "technology",
		  named(technologies, memory[at->technology] >> at->technology_shift));
	if (at == &qsfp)
		add_qsfp(&fields, memory);
	else
		value_add(&fields, "max_watts", value_fraction(memory[DD_POWER] / 4.0, 2));
	return fields;
}

/* Copies @record's data into @memory, if it is the half page at @address. */
static bool take_half(const struct opa_field *layout, const u8 *record, u8 *memory, size_t address)
{
	if (opa_get(layout, "u1.port_type", record) != STANDARD_PORT ||
	    opa_get(layout, "u1.address", record) != address ||
	    opa_get(layout, "length", record) != HALF_PAGE - 1)
		return false;
	memcpy(memory + address, record + opa_locate(layout, "data").bit / 8, HALF_PAGE);
	return true;
}

/* The SA sends the halves of a page one after the other. */
bool opa_decode_cable(const struct opa_reply *reply, size_t index, struct opa_cable *cable)
{
	const u8 *first = opa_record(reply, index), *second = opa_record(reply, index + 1);
	const struct opa_field *layout = reply->type->layout;
	u8 memory[PAGE_START + 2 * HALF_PAGE];

	cable->lid = opa_get(layout, "lid", first);
	cable->port = opa_get(layout, "port", first);
	if (index + 1 == reply->count || cable->lid != opa_get(layout, "lid", second) ||
	    cable->port != opa_get(layout, "port", second) ||
	    !take_half(layout, first, memory, PAGE_START) ||
	    !take_half(layout, second, memory, PAGE_START + HALF_PAGE))
		return false;
	cable->fields = decode_memory(memory);
	return true;
}
