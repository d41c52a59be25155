# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Making a race certain: hold the kernel at a call, and send requests meanwhile

INTERCEPT=/sys/module/intercept/parameters

# intercept hold|fail [MODULE:]FUNCTION [SKIP]: its next call, or the one after SKIP more
intercept()
{
	[[ -e $INTERCEPT ]] || modprobe intercept
	echo "${3:-0}" >"$INTERCEPT/skip"
	echo "$2" >"$INTERCEPT/$1"
}

intercepted()
{
	[[ $(<"$INTERCEPT/caught") == Y ]]
}

stop_intercepting()
{
	echo >"$INTERCEPT/hold"
}

# Has that process ended, or is it blocked inside its request?
has_arrived()
{
	local stat stack

	read -r stat <"/proc/$1/stat" && mapfile stack <"/proc/$1/stack" || return 0
	[[ $stat == *') D '* && ${stack[*]} == *@(netlink_|_ioctl|_show|_store|qede_)* ]]
}

# send COMMAND...: each is a line of shell. Start all, and return when they have arrived.
send()
{
	local i

	sent=("$@")
	senders=()
	for i in "${!sent[@]}"; do
		if [[ ${sent[i]} == echo* ]]; then
			eval "${sent[i]}" || exit &
		else
			eval "exec ${sent[i]}" &
		fi &>"/tmp/answer.$i"
		senders+=($!)
	done
	for i in "${senders[@]}"; do
		wait_for "a request to block" has_arrived "$i"
	done
}

# Wait for those commands. $refusals then has "COMMAND: MESSAGE" for each that failed.
collect()
{
	local i

	refusals=
	for i in "${!sent[@]}"; do
		wait "${senders[i]}" || refusals+="${sent[i]}: $(<"/tmp/answer.$i")"$'\n'
	done
}
