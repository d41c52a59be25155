# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The shape that Documentation/contributing.md describes

# Each include as "DIRECTORY/USER DIRECTORY/USED", without suffixes
uses()
{
	grep -roP --include='*.[ch]' '^#include "\K[^"]+' "$TOP/tools/fabctl" |
		sed "s|^$TOP/tools/fabctl/||; s/\.[ch]:/ /; s/\.h\$//"
}

test_a_folder_uses_only_those_below_it()
{
	sed -En '/^## fabctl/,/^## Adding/s/^[|] (`[^|]*) [|].*/\1/p' "$TOP/Documentation/contributing.md" |
		sed 's/[`,/]//g; s/\.c//' >layers
	has layers cmd lib
	uses | awk 'NR == FNR { for (i = 1; i <= NF; i++) depth[$i] = NR; next }
		    { split($1, user, "/"); split($2, used, "/") }
		    !depth[user[1]] || (user[1] != used[1] && depth[user[1]] >= depth[used[1]])' layers - |
		diff /dev/null -
}

test_there_is_no_cycle()
{
	uses | tsort >order
	has order lib/util
}

test_readers_and_rules_print_nothing()
{
	uses | matches -E '^(check|host|ib|opa|roce|selftest)/.* lib/(complain|print|table)' | diff /dev/null -
}

test_each_file_starts_with_its_job()
{
	find "$TOP/tools/fabctl" -name '*.[ch]' -exec awk 'FNR == 2 && !/^\/\*/ { print FILENAME }' {} + |
		diff /dev/null -
}
