# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What the developers' scripts share: the paths, long steps and the cache.

. "${BASH_SOURCE[0]%/*}/../../dkms/lib/base.sh"
. "$TOP/dkms/lib/kernels.sh"
. "$TOP/scripts/lib/platforms.sh"

BUILD=$TOP/build
CACHE=$(realpath -m "${XDG_CACHE_HOME:-${HOME-}/.cache}/rdma-lossless")

# The series is written against this kernel.
MAINLINE=${KERNELS[-1]}

# is_fresh FILE: was it written in the last day?
is_fresh()
{
	[[ -e $1 && -n $(find "$1" -mtime -1) ]]
}

show_progress()
{
	local owner=$1 log=$2 start=$SECONDS next=15 line

	while sleep 0.2 && kill -0 "$owner" 2>/dev/null; do
		((SECONDS - start >= next)) || continue
		line=$(tail -n 1 "$log" | tr -cd '[:print:]')
		printf '  %3d s  %.68s\n' "$((SECONDS - start))" "$line" >&2
		next=$((next + 15))
	done
}

# step TITLE LOG COMMAND...: run a long command quietly, with a line of
# progress now and then, and show the end of its output if it fails.
# Do not call it in a condition, where bash would turn off "set -e".
step()
{
	local step_owner=$BASHPID step_progress step_status

	say "$1"
	mkdir -p "${2%/*}"
	: >"$2"
	show_progress "$step_owner" "$2" >/dev/null &
	step_progress=$!
	set +e
	(set -e; "${@:3}") >>"$2" 2>&1 </dev/null
	step_status=$?
	set -e
	kill "$step_progress"
	wait "$step_progress" || true
	((step_status)) || return 0

	tail -n 25 "$2" >&2
	die "this step failed: $1" \
	    "Fix the cause above and run the command again. The whole log is $2."
}

# cached DIR TITLE COMMAND...: fill DIR once, by running COMMAND in it.
# Only the stamp, which is written last, makes DIR count. Whatever an
# interrupted run left is thrown away by the next.
cached()
(
	[[ ! -e $1/.complete ]] || return 0
	lock "$1.lock"
	[[ ! -e $1/.complete ]] || return 0

	rm -rf "$1"
	mkdir "$1"
	cd "$1"
	step "$2" "$1.log" "${@:3}"
	sync -f .
	touch .complete
)

use_arch "${ARCH:-$HOST_ARCH}"

[[ $TOP$CACHE != *[[:space:]:]* ]] ||
	die "kbuild cannot work in a path with a space or a colon: '$TOP', '$CACHE'." \
	    "Move the checkout, or set XDG_CACHE_HOME."
