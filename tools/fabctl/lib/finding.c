// SPDX-License-Identifier: GPL-2.0
/* Running a table of rules, and keeping what they find. */

#include <stdlib.h>

#include "lib/finding.h"

void rules_judge(const struct rule *rules, const void *data, struct findings *findings)
{
	for (; rules->name; rules++)
		rules->judge(rules, data, findings);
}

void findings_add(struct findings *findings, struct finding finding)
{
	findings->items = grow(findings->items, findings->count, sizeof(finding));
	findings->items[findings->count++] = finding;
}

void findings_say(struct findings *findings, const struct rule *rule, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	findings_add(findings, (struct finding){ rule, .message = xvasprintf(format, args) });
	va_end(args);
}

void findings_free(struct findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		struct finding *finding = &findings->items[i];

		free(finding->subject);
		value_free(&finding->wanted);
		value_free(&finding->found);
		free(finding->message);
		strings_free(&finding->commands);
	}
	free(findings->items);
	*findings = (struct findings){};
}

enum severity finding_severity(const struct finding *finding)
{
	return finding->downgraded ? SEVERITY_NOTE : finding->rule->severity;
}

const char *severity_name(enum severity severity)
{
	static const char * const names[] = {
		[SEVERITY_ERROR] = "error",
		[SEVERITY_WARNING] = "warning",
		[SEVERITY_NOTE] = "note",
		[SEVERITY_UNKNOWN] = "unknown",
	};

	return names[severity];
}
