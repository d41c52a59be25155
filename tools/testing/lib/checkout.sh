# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# For run-test: a test of the scripts works in a copy of the checkout, which it may modify.

# mock NAME BODY: a program that stands in for the real one
mock()
{
	printf '#!/bin/bash\n%s\n' "$2" >"$scratch/bin/$1"
	chmod +x "$scratch/bin/$1"
}

# with_libraries CODE: run it as a script of the checkout would
with_libraries()
{
	bash -c "for lib in common apt series kbuild; do . scripts/lib/\$lib.sh; done; $1"
}

mkdir "$scratch/bin"
PATH=$scratch/bin:$PATH
rsync -a --exclude=/build --exclude=/.git "$TOP/" "$scratch/checkout"
cd "$scratch/checkout" || exit
