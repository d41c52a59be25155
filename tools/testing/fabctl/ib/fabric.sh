# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# A simulated InfiniBand fabric in the current directory. Source ../lib.sh first.

IB_PACKAGES=(ibsim-utils libumad2sim0 opensm libopensm9 libosmcomp5 libosmvendor5 libwrap0
	     infiniband-diags libibnetdisc5)
IB_TOOLS=$CACHE/ib-tools-$(digest <<<"${IB_PACKAGES[*]}")
IB_LIBS=$IB_TOOLS/usr/lib/x86_64-linux-gnu

TOPOLOGY_FUNCTIONS='
	function node(kind, type, ports, name) {
		lid++
		printf "\n%sguid=0x%x\n%s %d \"%s\"\n", kind, 16 * lid, type, ports, name
		printf "0x%016x 0x%04x 0x%04x\n\n", 16 * lid + (kind == "ca"), lid, lid >"guid2lid"
	}
	function link(port, name, far) { printf "[%d] \"%s\"[%d]\n", port, name, far }'

# topology SPINES LEAVES HOSTS_A_LEAF: a fat tree, with a link from each leaf to each
# spine. LIDs count from 1 through the hosts, then the leaves, then the spines,
# and go to ./guid2lid for OpenSM. A node's GUID is its LID times 16.
topology()
{
	awk -v spines="$1" -v leaves="$2" -v down="$3" "$TOPOLOGY_FUNCTIONS"'
	BEGIN {
		for (h = 0; h < leaves * down; h++) {
			node("ca", "Hca", 1, "host" h + 1)
			link(1, "leaf" int(h / down) + 1, h % down + 1)
		}
		for (l = 1; l <= leaves; l++) {
			node("switch", "Switch", down + spines, "leaf" l)
			for (p = 1; p <= down; p++)
				link(p, "host" (l - 1) * down + p, 1)
			for (s = 1; s <= spines; s++)
				link(down + s, "spine" s, l)
		}
		for (s = 1; s <= spines; s++) {
			node("switch", "Switch", leaves, "spine" s)
			for (l = 1; l <= leaves; l++)
				link(l, "leaf" l, down + s)
		}
	}'
}

# start_simulator TOPOLOGY_FILE: no subnet manager has seen its fabric yet.
# The agent logs to ./mads, unless CC_AGENT_LOG is empty.
start_simulator()
{
	local nodes switches

	nodes=$(grep -c guid= "$1")
	switches=$(matches -c ^switchguid= "$1")
	export IBSIM_SOCKNAME=fabctl-$BASHPID-$SRANDOM CC_AGENT_STATE=$PWD/agent-state
	unset IBSIM_SERVER_NAME IBSIM_SERVER_PORT SIM_HOST SIM_SET_ISSM
	mkfifo console
	exec {console}<>console
	CC_AGENT_LOG=${CC_AGENT_LOG-$PWD/mads} LD_PRELOAD=$FABCTL_BUILD/ib/agent.so \
		"$IB_TOOLS/usr/bin/ibsim" -s -N $((nodes + 1)) -S $((switches + 8)) \
		-P $((nodes * 8 + 64)) "$1" <&"$console" &>ibsim.log &
	simulator=$!
	at_exit "kill $simulator && wait $simulator"
	wait_for ibsim grep -qs "@$IBSIM_SOCKNAME:out9" /proc/net/unix
}

prompted_more_than()
{
	(($(grep -o 'sim> ' ibsim.log | wc -l) > $1))
}

# simulator_command LINE: type it at ibsim's console
simulator_command()
{
	local prompts

	prompts=$(grep -o 'sim> ' ibsim.log | wc -l)
	echo "$1" >&"$console"
	wait_for "ibsim's prompt" prompted_more_than "$prompts"
}

# "${ON_FABRIC[@]}" COMMAND... becomes the command, on the first host.
ON_FABRIC=(env "LD_LIBRARY_PATH=$IB_LIBS"
	   "LD_PRELOAD=$IB_LIBS/umad2sim/libumad2sim.so:$FABCTL_BUILD/ib/safe-fork.so")

on_fabric()
{
	: "${IBSIM_SOCKNAME:?no simulator was started}"
	"${ON_FABRIC[@]}" "$@"
}

# diag PROGRAM ARGUMENT...: of infiniband-diags
diag()
{
	on_fabric "$IB_TOOLS/usr/sbin/$1" "${@:2}"
}

# run_opensm CONFIGURATION: for one sweep
run_opensm()
{
	OSM_CACHE_DIR=$PWD OSM_TMP_DIR=$PWD \
		on_fabric "$IB_TOOLS/usr/sbin/opensm" -o -F "$1" -f "$PWD/opensm.log" >opensm.out
}

# start_fabric SPINES LEAVES HOSTS_A_LEAF: routed, and without congestion control
start_fabric()
{
	topology "$@" >fabric.net
	start_simulator fabric.net
	run_opensm /dev/null
}

agentctl()
{
	"$FABCTL_BUILD/ib/agentctl" "$@"
}
