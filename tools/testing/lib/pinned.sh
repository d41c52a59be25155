# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Each release of a linter finds other things, and of jq prints numbers otherwise. So every
# host tests with those of Debian 12. Its own packages of them bring the other libraries.

. "$TOP/scripts/lib/apt.sh"

unpack_pinned()
{
	local program

	unpack_debs bookworm clang-tidy-14 libclang-common-14-dev libclang-cpp14 libllvm14 \
		    jq libjq1 libonig5 shellcheck
	mkdir bin
	for program in bin/jq bin/shellcheck lib/llvm-14/bin/clang-tidy; do
		printf '#!/bin/sh\nLD_LIBRARY_PATH=%s exec %s "$@"\n' \
		       "$PWD/usr/lib/$triplet" "$PWD/usr/$program" >"bin/${program##*/}"
	done
	chmod +x bin/*
}

use_pinned_tools()
{
	local release dir

	release=$(host_release)
	[[ $release != 'debian 12' ]] || return 0
	dir=$CACHE/pinned-$(declare -f unpack_pinned | digest)
	cached "$dir" "Fetching Debian 12's linters and jq" unpack_pinned
	PATH=$dir/bin:$PATH
}
