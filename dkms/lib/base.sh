# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What every script starts with: the shell's options, messages, digests and locks.
# Messages go to stderr, because a script's stdout is its result.

set -euo pipefail
shopt -s inherit_errexit nullglob

# The caller's make flags must not reach kbuild, and its locale must not affect our parsers.
unset MAKEFLAGS MFLAGS MAKELEVEL
export LC_ALL=C PATH=$PATH:/usr/sbin:/sbin

TOP=$(realpath "${BASH_SOURCE[0]%/*}/../..")

say()
{
	printf '%s\n' "$*" >&2
}

# die CAUSE [ADVICE...]
die()
{
	say "error: $1"
	shift
	(($# == 0)) || printf '       %s\n' "$@" >&2
	exit 1
}

# digest FILE...: prints a short hash of the contents of these files, or of stdin
digest()
{
	cat "$@" | sha256sum | cut -c1-12
}

# lock FILE: holds the lock until this shell or subshell ends
lock()
{
	local fd

	mkdir -p "${1%/*}"
	exec {fd}>"$1"
	flock -w 1 "$fd" && return
	say "Waiting for another run that holds $1"
	flock "$fd"
}
