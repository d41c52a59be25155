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

# Only the two lists of releases repeat it, since their formats need a literal.
test_version()
{
	local version

	version=$(sed -n 's/^PACKAGE_VERSION=//p' dkms.conf)
	expect "the newest in CHANGELOG.md" "$(grep -m1 '^## ' CHANGELOG.md)" "## $version"
	expect "the newest in debian/changelog" "$(grep -m1 -oP '^\S+ \(\K[^)]+' debian/changelog)" \
	       "$version"
	exits 1 grep -rIE --exclude={CHANGELOG.md,out,err} "(fabctl|rdma-lossless)[-/_ ]${version//./\\.}" .
}
