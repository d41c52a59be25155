// SPDX-License-Identifier: GPL-2.0
/* Checks the doctor's table of rules, and prints their names in order for test-doctor.sh. */

#include "doctor/doctor.h"
#include "unit.h"

int main(void)
{
	for_each_rule(rule, doctor_rules) {
		CHECK(rule->check);
		CHECK(rule->base.advice || rule->base.severity == SEVERITY_NOTE);
		for (const struct doctor_rule *other = doctor_rules; other < rule; other++)
			CHECK(strcmp(other->base.name, rule->base.name) != 0);
		puts(rule->base.name);
	}
	return 0;
}
