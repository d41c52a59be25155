# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What fabctl's tests, fuzzing, demo and benchmarks share. Source common.sh first.

. "$TOP/tools/testing/lib/assert.sh"

FABCTL_TESTS=$TOP/tools/testing/fabctl
FABCTL_BUILD=$BUILD/objects/fabctl-tests
VECTORS=$TOP/tools/testing/vectors

# A sanitizer's report must not pass for one of fabctl's exit codes.
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1

# In each test's own directory, and not in the host's /run
export FABCTL_STUCK_DIR=stuck

PATH=$FABCTL_BUILD/objects:$PATH

# limited KIB ARGUMENT...: fabctl in that much memory, and without sanitizers, which need more
limited()
(
	ulimit -v "$1"
	exec "$BUILD/fabctl" "${@:2}"
)

BENCH_RUNS=5

# milliseconds COMMAND...: how long it takes. It must succeed.
milliseconds()
{
	local start=${EPOCHREALTIME/./}

	"$@" >/dev/null 2>err || die "'$*' failed." "$(tail -n 5 err)"
	echo $(((${EPOCHREALTIME/./} - start) / 1000))
}

# median FILE: of its BENCH_RUNS lines
median()
{
	sort -n "$1" | sed -n "$((BENCH_RUNS / 2 + 1))p"
}
