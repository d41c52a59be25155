# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What every script shares: the places, the kernels, messages and the cache.
# Messages go to stderr, because a script's stdout is its result.

set -euo pipefail
shopt -s inherit_errexit nullglob

# The caller's make flags must not reach kbuild, nor its language our parsers.
unset MAKEFLAGS MFLAGS MAKELEVEL
export LC_ALL=C PATH=$PATH:/usr/sbin:/sbin

TOP=$(realpath "${BASH_SOURCE[0]%/*}/../..")
BUILD=$TOP/build
CACHE=$(realpath -m "${XDG_CACHE_HOME:-${HOME-}/.cache}/rdma-lossless")

# Oldest first. The series is written against the last one.
KERNELS=(6.1 6.12 7.3)
MAINLINE=${KERNELS[-1]}
# The oldest point release of each that the patches fit
declare -gA FLOORS=([6.1]=6.1.170 [6.12]=6.12.95 [7.3]=7.3.0)

say()
{
	printf '%s\n' "$*" >&2
}

# die CAUSE [REMEDY...]
die()
{
	say "error: $1"
	shift
	(($# == 0)) || printf '       %s\n' "$@" >&2
	exit 1
}

known_kernel()
{
	[[ " ${KERNELS[*]} " == *" $1 "* && $1 != *' '* ]] ||
		die "Linux '$1' is not supported." "Set KERNEL to one of: ${KERNELS[*]}."
}

# check_floor VERSION: as 6.1.195
check_floor()
{
	local floor=${FLOORS[${1%.*}]-0}

	((${1##*.} >= ${floor##*.})) ||
		die "Linux $1 is too old: the patches fit $floor and later." \
		    "Upgrade the kernel, with its headers and source."
}

# source_version DIR: of a kernel source tree, as 6.1.195
source_version()
{
	grep -qs '^SUBLEVEL = ' "$1/Makefile" ||
		die "$1 is not a kernel source tree." \
		    "Name the folder that holds the kernel's top Makefile."
	sed -En 's/^(VERSION|PATCHLEVEL|SUBLEVEL) = //p' "$1/Makefile" | paste -sd.
}

# headers_version DIR: the same of a kernel's build folder
headers_version()
{
	local file=$1/include/generated/uapi/linux/version.h

	[[ -e $file ]] || die "$1 holds no kernel headers." \
			      "Name the build folder of a linux-headers package."
	awk '/VERSION_(MAJOR|PATCHLEVEL|SUBLEVEL) / { print $3 }' "$file" | paste -sd.
}

# digest FILE...: a short name for these files' contents, or for stdin's
digest()
{
	cat "$@" | sha256sum | cut -c1-12
}

# is_fresh FILE: was it written in the last day?
is_fresh()
{
	[[ -e $1 && -n $(find "$1" -mtime -1) ]]
}

# lock FILE: hold it until this shell or subshell ends
lock()
{
	local fd

	mkdir -p "${1%/*}"
	exec {fd}>"$1"
	flock -w 1 "$fd" && return
	say "Waiting for another run that holds $1"
	flock "$fd"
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
	    "Mend the cause above and run the command again. The whole log is $2."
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

[[ $TOP$CACHE != *[[:space:]:]* ]] ||
	die "kbuild cannot work in a path with a space or a colon: '$TOP', '$CACHE'." \
	    "Move the checkout, or set XDG_CACHE_HOME."
