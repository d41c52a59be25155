# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Traffic on a simulated fabric, and "fabctl ib top" one interval at a time.
# Source fabric.sh first.

# Without the lines' ends, links are 4X SDR.
AT_HDR='/^\[/s/$/ w=3 s=7 e=7/'

# three_levels K: a fat tree of switches with K ports. It has K pods, each of K/2 leaves
# and K/2 spines, and cores above them. LIDs and GUIDs are as in topology().
three_levels()
{
	awk -v k="$1" "$TOPOLOGY_FUNCTIONS"'
	BEGIN {
		half = k / 2
		for (h = 0; h < k * half * half; h++) {
			node("ca", "Hca", 1, "host" h + 1)
			link(1, "leaf" int(h / half) + 1, h % half + 1)
		}
		for (l = 0; l < k * half; l++) {
			node("switch", "Switch", k, "leaf" l + 1)
			for (p = 1; p <= half; p++)
				link(p, "host" l * half + p, 1)
			for (p = 1; p <= half; p++)
				link(half + p, "spine" l - l % half + p, l % half + 1)
		}
		for (s = 0; s < k * half; s++) {
			node("switch", "Switch", k, "spine" s + 1)
			for (p = 1; p <= half; p++)
				link(p, "leaf" s - s % half + p, half + s % half + 1)
			for (p = 1; p <= half; p++)
				link(half + p, "core" s % half * half + p, int(s / half) + 1)
		}
		for (c = 0; c < half * half; c++) {
			node("switch", "Switch", k, "core" c + 1)
			for (p = 0; p < k; p++)
				link(p + 1, "spine" p * half + int(c / half) + 1, half + c % half + 1)
		}
	}'
}

# start_routed: the fabric of ./fabric.net
start_routed()
{
	start_simulator fabric.net
	run_opensm /dev/null
}

# flows SECONDS SEED <TRAFFIC: the counters after that, as commands for ibsim
flows()
{
	"$FABCTL_BUILD/ib/flows" fabric.net "$@"
}

# load_counters FILE
load_counters()
{
	simulator_command "!$1"
}

# zeros_for FILE: the commands that undo it
zeros_for()
{
	sed 's/=.*/=0/' "$1"
}

# start_top COMMAND...: until it has made its first sweep. It writes to ./out and ./err.
start_top()
{
	if [[ ! -p asleep ]]; then
		mkfifo asleep wake
		exec {asleep}<>asleep {wake}<>wake
	fi
	echo "\$ $*" >&2
	{
		top_status=0
		"${ON_FABRIC[@]/#LD_PRELOAD=/LD_PRELOAD=$FABCTL_BUILD/ib/clock.so:}" "$@" \
			>out 2>err {wake}>&- || top_status=$?
		echo "$top_status" >&"$asleep"
	} {wake}>&- &
	await_top
}

# Until it sleeps, or has ended. Only then is $top_status set.
await_top()
{
	read -r -t "$WAIT_SECONDS" -u "$asleep" top_status || fail "fabctl neither slept nor ended."
}

# Let the interval pass, and have it sweep again.
next_sweep()
{
	[[ -z $top_status ]] || fail "fabctl has ended with $top_status." "$(<err)"
	echo >&"$wake"
	await_top
}

# last_sweep STATUS
last_sweep()
{
	next_sweep
	head -n 40 out err | cut -c1-600 >&2
	expect "the status" "$top_status" "$1"
}

# top_over COUNTERS STATUS [OPTION...]: one interval, in which they go from 0 to those
top_over()
{
	zeros_for "$1" >zeros
	load_counters zeros
	start_top "${FABCTL-fabctl}" ib top -n 1 "${@:3}"
	load_counters "$1"
	last_sweep "$2"
}
