# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Does top find the root that was planted? The counters come from flows.c.
# Each leaf has as many uplinks as hosts, DOWN. Here hosts and leaves count from 0.

. "$FABCTL_TESTS/ib/lib.sh"
. "$FABCTL_TESTS/ib/traffic.sh"

DOWN=4
SEEDS=${SEEDS-3}

# tree LEVELS [SED-SCRIPT]
tree()
{
	if (($1 == 2)); then
		topology $DOWN 12 $DOWN
	else
		three_levels $((2 * DOWN))
	fi | sed "${2-}" >fabric.net
	leaves=$(grep -c '^Switch.*"leaf' fabric.net)
	start_routed
}

# flow FROM TO SHARE
flow()
{
	echo "flow host$(($1 + 1)) host$(($2 + 1)) $3"
}

# senders COUNT TARGET SHARE: from other leaves than its own and any $spared
senders()
{
	local left=$1 host

	while ((left)); do
		host=$((RANDOM % (leaves * DOWN)))
		((host / DOWN != $2 / DOWN && host / DOWN != ${spared--1})) || continue
		flow $host "$2" "$3"
		left=$((left - 1))
	done
}

# want LEAF PORT KIND
want()
{
	echo "leaf$(($1 + 1)) $2 $3" >>wanted
}

# Each of these is given a host, and prints traffic.
incast()
{
	senders 8 "$1" 0.5
	flow $(($1 ^ 1)) "$1" 0.3
	flow $(($1 ^ 2)) "$1" 0.3
	want $(($1 / DOWN)) $(($1 % DOWN + 1)) incast
}

slow_host()
{
	senders 4 "$1" 0.2
	flow $(($1 ^ 1)) "$1" 0.4
	echo "drain host$(($1 + 1)) 0.3"
	want $(($1 / DOWN)) $(($1 % DOWN + 1)) "slow host"
}

stalled_host()
{
	senders 2 "$1" 0.2
	echo "drain host$(($1 + 1)) 0"
	want $(($1 / DOWN)) $(($1 % DOWN + 1)) "stalled host"
}

# The hosts of its leaf send to others that are all routed over one uplink.
oversubscribed_uplink()
{
	local leaf=$(($1 / DOWN)) i

	for ((i = 0; i < DOWN; i++)); do
		flow $((leaf * DOWN + i)) $(((leaf + 1 + i) % leaves * DOWN + $1 % DOWN)) 0.5
	done
	want $leaf $((DOWN + $1 % DOWN + 1)) "oversubscribed uplink"
}

# Host 5 is reached over the link from spine2 to leaf2, which would carry this at 4X.
DEGRADED='/^\[6\] "spine2"\[2\]/s/$/ w=1/; /^\[2\] "leaf2"\[6\]/s/$/ w=1/'

degraded_link()
{
	senders 4 5 0.15
	echo "spine2 2 degraded link" >>wanted
}

# A host that sent to both would be held back by one root, and might not feed the other.
two_roots()
{
	local other=$((($1 + DOWN + RANDOM % ((leaves - 2) * DOWN)) % (leaves * DOWN)))

	spared=$((other / DOWN)) incast "$1"
	spared=$(($1 / DOWN)) slow_host $other
}

# Every port is nearly full, and no two flows share one.
busy()
{
	local hosts=$((leaves * DOWN)) i

	for ((i = 0; i < hosts; i++)); do
		flow $i $(((i + $1 / DOWN * DOWN + 1) % hosts)) 0.93
	done
}

# plant SCENARIO SEED: with background traffic, as ./counters
plant()
{
	local share=0.08

	RANDOM=$2
	: >wanted
	[[ $1 != busy ]] || share=0.005
	{
		"$1" $((RANDOM % (leaves * DOWN)))
		printf 'mix %s\n' $share $share $share
	} >traffic
	flows 1 "$2" <traffic >counters
}

# leading COUNT: of the roots. Of two, one may starve the neighbours that take part in an
# incast. The rest of that then meets on a link above, which is a third root and says so.
leading()
{
	jq -r --argjson count "$1" '
		.roots | map(select($count == 1 or (.hint // "" | contains("an incast") | not))) |
		.[:$count][] | "\(.name) \(.port) \(.kind)"' out | sort
}

# finds SCENARIO...
finds()
{
	local scenario seed

	for scenario; do
		for ((seed = 1; seed <= SEEDS; seed++)); do
			plant "$scenario" $seed
			top_over counters 0 --json
			check "$scenario, seed $seed" "$(leading "$(wc -l <wanted)")" "$(sort wanted)"
			check "its cycles" "$(jq -c .cycles out)" '[]'
		done
	done
}

has_no_root_when_busy()
{
	local seed

	for ((seed = 1; seed <= SEEDS; seed++)); do
		plant busy $seed
		top_over counters 0 --json
		expect_json '[.roots, .busiest[-1].gbps > 7.2]' '[[],true]'
	done
}

test_two_levels()
{
	tree 2
	finds incast slow_host stalled_host oversubscribed_uplink two_roots
	has_no_root_when_busy
}

test_three_levels()
{
	tree 3
	finds incast slow_host stalled_host oversubscribed_uplink two_roots
	has_no_root_when_busy
}

test_a_degraded_link_in_two_levels()
{
	tree 2 "$DEGRADED"
	finds degraded_link
}

test_a_degraded_link_in_three_levels()
{
	tree 3 "$DEGRADED"
	finds degraded_link
}

test_the_victims_wait_more_than_the_root()
{
	tree 2 "$AT_HDR"
	incast 0 | flows 0.1 1 >counters
	top_over counters 0 -i 0.1 --json
	expect_json '.roots | map([.peer.name, .link_gbps, (.gbps | round), .wait_ticks, .ambiguous])' \
		    '[["host1",200,200,0,false]]'
	# 5% of the byte times of a lane in the interval
	expect_json '.roots[0].victims' "$(awk -F= '/Wait/ && $2 >= 0.05 * 6.25e8' counters | wc -l)"
}

test_a_harmless_full_port_in_a_tree_is_only_possible()
{
	tree 2
	{ senders 8 0 0.5; flow 1 0 0.5; flow 2 3 0.95; } | flows 1 1 >counters
	top_over counters 0 --json
	expect_json '.roots | map([.port, .ambiguous])' '[[1,true],[4,true]]'
}

test_an_incast_that_meets_above_the_leaf()
{
	tree 2
	senders 6 0 0.5 | flows 1 1 >counters
	top_over counters 0
	has out 'root: "spine1" port 1 to "leaf1" port 5' 'may be an incast to "host1"'
}

test_an_uplink_says_whether_its_siblings_have_room()
{
	tree 2
	oversubscribed_uplink 0 | flows 1 1 >counters
	top_over counters 0
	has out "3 of the 4 uplinks have room, which points at routing"
}

# saturate PATTERN: in ./counters, the wait of those ports was full from the start
saturate()
{
	sed -i -E "/^PerformanceSet $1.*Wait/s/=.*/=4294967295/" counters
	sed '/=4294967295$/!s/=.*/=0/' counters >zeros
	load_counters zeros
	start_top fabctl ib top -n 1 --json
	load_counters counters
	last_sweep 0
}

test_the_adapters_wait_is_not_needed()
{
	local scenario

	tree 2
	for scenario in incast slow_host stalled_host oversubscribed_uplink; do
		plant $scenario 1
		saturate '"host'
		expect "$scenario" "$(leading 1)" "$(<wanted)"
	done
	plant busy 1
	saturate '"host'
	expect_json '[.roots, .complete, (.saturated | length)]' '[[],false,48]'
}

test_a_root_whose_own_wait_is_saturated()
{
	tree 2
	slow_host 0 | flows 1 1 >counters
	saturate '"leaf1".1.'
	expect_json '.roots | map([.name, .port, .kind, .ambiguous, .wait_ticks])' \
		    '[["leaf1",1,"slow host",true,null]]'
	stalled_host 0 | flows 1 1 >counters
	saturate '"leaf1".1.'
	expect_json '.roots | map([.port, .kind, .ambiguous])' '[[1,"stalled host",false]]'
}

# Discovery goes on working, since only the requests for PortCounters are lost.
test_a_tree_that_ends_at_a_silent_switch()
{
	tree 2
	slow_host 4 | flows 1 1 >counters
	simulator_command 'Error "leaf2" 100 18'
	top_over counters 1 --json
	expect_json '.roots | map([.name, .kind, .ambiguous])' '[["leaf2","unread switch",true]]'
	expect_json '.silent | map(.name)' '["leaf2"]'
}

test_a_tree_goes_on_through_a_switch_that_is_not_read()
{
	tree 2
	incast 0 | flows 1 1 >counters
	top_over counters 0 --json
	jq -c '[.roots[0] | .name, .port, .victims]' out >seen
	top_over counters 0 --json -x spine1
	expect_json '[.roots[0] | .name, .port, .victims + 1]' "$(<seen)"
}
