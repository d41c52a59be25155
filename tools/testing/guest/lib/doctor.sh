# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# fabctl, one sample at a time

has_stopped()
{
	[[ -e /proc/$stepped ]] || fail "fabctl has ended: $(cat out err)"
	[[ $(<"/proc/$stepped/stat") == *') T '* ]]
}

# first_look ARGUMENT...: start fabctl, and wait until it has its first sample
first_look()
{
	LD_PRELOAD=/lib/stepping.so fabctl "$@" >out 2>err &
	stepped=$!
	wait_for "the first sample" has_stopped
}

next_look()
{
	kill -CONT "$stepped"
	wait_for "the next sample" has_stopped
}

# last_look STATUS
last_look()
{
	local status=0

	kill -CONT "$stepped"
	wait "$stepped" || status=$?
	((status == $1)) || fail "fabctl exited with $status, not $1: $(cat out err)"
}

end_watch()
{
	kill -KILL "$stepped"
	wait "$stepped" 2>/dev/null || true
}

# The lines of a watch since the last call, as "begin link-down rxe_a/1", or "none"
news()
{
	sed -En 's/^[0-9TZ:-]{20} ([a-z]+) [a-z]+ \[([a-z-]+)\] ([^:]+):.*/\1 \2 \3/p' out >all-news
	touch old-news
	tail -n "+$(($(wc -l <old-news) + 1))" all-news | paste -sd, >latest
	grep . latest || echo none
	mv all-news old-news
}
