# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The manual says what the tables in the code and the tests say.

test_counter_table()
{
	diff <(grep '^[^#]' tools/testing/vectors/mlx5-q-counters.txt) \
	     <(awk -F' *[|] *' '$3 ~ /^0x/ { print $2, $3, $4 }' Documentation/mlx5-counters.md |
	       tr -d '`')
}

test_make_targets()
{
	diff <(make -s help | grep -o '^make [a-z-]*' | sort) \
	     <(grep -ohE '(^|`)make [a-z][a-z-]*' README.md Documentation/* | tr -d '`' | sort -u)
}
