# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The assertions of every shell test, on the host, in a root and in a guest.
#
# From here on a command that fails ends the test, even inside $(...) or <(...),
# where bash would drop its status. Only a condition may fail.
# lint/assertions refuses the forms in which bash cannot tell.

set -Eeuo pipefail
shopt -s inherit_errexit

# A subshell tells the test by a signal, since its exit status may be ignored.
end_test()
{
	((BASHPID == $$)) || kill -USR1 $$
	exit 1
}

# command_failed STATUS PLACE COMMAND
command_failed()
{
	[[ $- == *e* ]] || return 0	# as in step(), which takes the status itself
	# SIGPIPE: a reader such as "head" has seen all that it wants.
	(($1 != 141 || BASHPID == $$)) || exit 141
	echo "FAIL: status $1 at $2: $3" >&2
	end_test
}

trap 'exit 1' USR1
trap 'command_failed $? "${BASH_SOURCE[0]-}:$LINENO" "$BASH_COMMAND"' ERR

# fail CAUSE [DETAIL...]
fail()
{
	echo "FAIL: $1" >&2
	(($# == 1)) || printf '      %s\n' "${@:2}" >&2
	end_test
}

# The scripts' libraries call this to fail.
die()
{
	fail "$@"
}

# at_exit COMMAND: run it when the script ends, before those that were added earlier
at_exit()
{
	exit_commands="{ $1; } || true; ${exit_commands-}"
	# A child that is killed just after its fork still has the trap.
	# shellcheck disable=SC2064
	trap "trap : USR1; if ((BASHPID == $BASHPID)); then $exit_commands fi" EXIT
}

# Work in an empty directory, $scratch, that is removed when the script ends.
enter_scratch()
{
	scratch=$(mktemp -d)
	at_exit "rm -rf '$scratch'"
	cd "$scratch" || exit
}

# exits STATUS COMMAND...: COMMAND must exit with STATUS.
# Its stdout is then in ./out and its stderr in ./err.
exits()
{
	local status=0

	echo "\$ ${*:2}" >&2
	"${@:2}" >out 2>err || status=$?
	head -n 40 out err | cut -c1-300 >&2
	((status == $1)) || fail "'${*:2}' exited with $status, not $1."
}

# refused TEXT... -- COMMAND...: it must fail, and say each TEXT on either stream
refused()
{
	local texts=() output text

	while [[ $1 != -- ]]; do
		texts+=("$1")
		shift
	done
	needs_texts refused "${texts[@]}"
	! output=$("${@:2}" 2>&1) || fail "'${*:2}' succeeded: $output"
	for text in "${texts[@]}"; do
		[[ $output == *"$text"* ]] || fail "'${*:2}' did not say '$text' but: $output"
	done
}

# needs_texts ASSERTION TEXT...: everything contains the empty text
needs_texts()
{
	local text

	for text in "${2-}" "${@:3}"; do
		[[ $text ]] || fail "'$1' needs a text that is not empty."
	done
}

# contains FILE TEXT: for use as a condition. TEXT may span lines.
contains()
{
	[[ -f $1 && -r $1 ]] || fail "there is no file $1."
	if [[ $2 == *$'\n'* ]]; then
		[[ $(<"$1")$'\n' == *"$2"* ]]
	else
		grep -qF -- "$2" "$1"
	fi
}

# has FILE TEXT...
has()
{
	local text

	needs_texts has "${@:2}"
	for text in "${@:2}"; do
		contains "$1" "$text" || fail "$1 lacks '$text'."
	done
}

# lacks FILE TEXT...
lacks()
{
	local text

	needs_texts lacks "${@:2}"
	for text in "${@:2}"; do
		! contains "$1" "$text" || fail "$1 has '$text'."
	done
}

# matches GREP-ARGUMENT...: grep, but it also succeeds if nothing matches
matches()
{
	grep "$@" || (($? == 1))
}

# check WHAT FOUND WANTED: note a difference, and go on. So one run on the stock
# drivers shows each fault that they have.
check()
{
	(($# == 3)) || fail "the check of '$1' has $# arguments, not 3."
	[[ $2 != "$3" ]] || return 0
	diff -U0 -L "$1: wanted" -L found <(echo "$3") <(echo "$2") >&2 || true
	failed_checks+=${failed_checks:+; }$1
	((BASHPID == $$)) || checks_hold
}

checks_hold()
{
	[[ -z ${failed_checks-} ]] || fail "$failed_checks"
}

# expect WHAT FOUND WANTED: the same, but stop at a difference
expect()
{
	check "$@"
	[[ $2 == "$3" ]] || checks_hold
}

# expect_json FILTER WANTED: of ./out, as "jq -c" prints it
expect_json()
{
	expect "$1" "$(jq -c "$1" out)" "$2"
}

WAIT_SECONDS=60

pause()
{
	sleep 0.05
}

# note_wait begin|end WHAT: a guest passes this on to the host, which enforces its timeout
note_wait()
{
	:
}

# wait_for WHAT COMMAND...: repeats COMMAND until it succeeds
wait_for()
{
	local end=$((SECONDS + WAIT_SECONDS))

	(($# > 1)) || fail "usage: wait_for WHAT COMMAND..."
	note_wait begin "$1"
	until "${@:2}"; do
		((SECONDS < end)) || fail "gave up waiting for $1."
		pause
	done
	note_wait end "$1"
}
