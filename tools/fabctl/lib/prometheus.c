// SPDX-License-Identifier: GPL-2.0
/*
 * A writer for Prometheus's text format. One malformed line makes node_exporter drop the
 * whole file, so every label value is escaped.
 */

#include "lib/prometheus.h"
#include "lib/text.h"

void prometheus_describe(struct prometheus *writer)
{
	bool is_counter = same_string(strrchr(writer->name, '_'), PROMETHEUS_COUNTER_SUFFIX);

	if (!writer->described)
		fprintf(writer->stream, "# HELP %s %s\n# TYPE %s %s\n", writer->name, writer->help,
			writer->name, is_counter ? "counter" : "gauge");
	writer->described = true;
}

static void begin_label(struct prometheus *writer, const char *label)
{
	prometheus_describe(writer);
	if (writer->has_labels)
		fprintf(writer->stream, ",%s=", label);
	else
		fprintf(writer->stream, "%s{%s=", writer->name, label);
	writer->has_labels = true;
}

void prometheus_label(struct prometheus *writer, const char *label, const char *value)
{
	__autofree char *safe = text_escaped(value ?: "", value ? strlen(value) : 0);

	begin_label(writer, label);
	putc('"', writer->stream);
	for (const char *c = safe; *c; c++) {
		if (*c == '"' || *c == '\\')
			putc('\\', writer->stream);
		putc(*c, writer->stream);
	}
	putc('"', writer->stream);
}

void prometheus_label_number(struct prometheus *writer, const char *label, u32 value)
{
	begin_label(writer, label);
	fprintf(writer->stream, "\"%u\"", value);
}

static void begin_value(struct prometheus *writer)
{
	prometheus_describe(writer);
	fputs(writer->has_labels ? "}" : writer->name, writer->stream);
	writer->has_labels = false;
}

void prometheus_value(struct prometheus *writer, u64 value)
{
	begin_value(writer);
	fprintf(writer->stream, " %llu\n", value);
}

void prometheus_value_rounded(struct prometheus *writer, double value)
{
	begin_value(writer);
	fprintf(writer->stream, " %.0f\n", value);
}
