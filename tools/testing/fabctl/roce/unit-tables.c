// SPDX-License-Identifier: GPL-2.0
/* Checks RoCE's tables, and prints "rule NAME" and "key NAME" for the tests of the manual. */

#include "roce/rules.h"
#include "unit.h"

static void print_rules(const struct roce_rule *rules)
{
	for_each_rule(entry, rules) {
		CHECK(entry->check && entry->rule.cost);
		printf("rule %s\n", entry->rule.name);
	}
}

int main(void)
{
	/* Since no member is NONE, this config states every key. */
	__autofree_strings struct strings lines = roce_config_lines(&(struct roce_config){});

	for (int i = 0; i < SETTINGS; i++) {
		CHECK(roce_settings[i].name && roce_settings[i].text);
		CHECK_EQ(!!roce_settings[i].write, i < WRITABLE_SETTINGS);
	}

	print_rules(roce_path_rules);
	print_rules(roce_queue_rules);
	print_rules(roce_live_rules);
	print_rules(roce_port_rules);
	printf("rule %s\n", roce_unread_rule.name);
	for_each(line, &lines)
		printf("key %.*s\n", (int)strcspn(*line, " "), *line);
	return 0;
}
