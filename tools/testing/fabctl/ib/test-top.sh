# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What top makes of odd counters and links, and where its results go

. "$FABCTL_TESTS/ib/lib.sh"
. "$FABCTL_TESTS/ib/traffic.sh"

PATH=$CACHE/prometheus/usr/bin:$PATH
INCAST=$'flow host2 host1 0.6\nflow host4 host1 0.6\nflow host5 host1 0.2'

# counters NODE/PORT COUNTER=VALUE...: set them now
counters()
{
	local word

	for word in "${@:2}"; do
		[[ $word == *Data=* ]] && word=PortCountersExtended.$word || word=PortCounters.$word
		echo "PerformanceSet \"${1%/*}\"[${1#*/}] $word"
	done >some
	load_counters some
}

jammed_fabric()
{
	start_fabric 2 2 3
	flows 1 1 <<<"$INCAST" >jam
}

test_a_quiet_fabric_gets_one_line()
{
	start_fabric 2 2 3
	ib 0 top -n 2 -i 0.1
	expect "the report" "$(cut -d' ' -f2- out | uniq -c | xargs)" "2 quiet; 0 of 20 ports wait"
	ib 0 top -n 1 -i 0.1 --json
	expect_json '[.roots, .cycles, .complete]' '[[],[],true]'
}

test_the_text_of_a_tree()
{
	jammed_fabric
	top_over jam 0
	has out ': 1 root; ' 'root: "leaf1" port 1 to "host1" port 1: incast' "assumes Tick 0" \
	    "8.0 of 8 Gb/s, no wait; 4 ports wait behind it" "M ticks/s"
	lacks out % $'\033'
	fits_80_columns
	top_over jam 0 --tick 0
	has out '"host2" port 1 to "leaf1" port 2: 4.0 of 8 Gb/s, waits about 50% of the time'
	lacks out "Tick 0"
	top_over jam 0 --tick 31
	lacks out %
}

test_no_counter_is_reset()
{
	start_fabric 2 2 3
	counters leaf1/2 SymbolErrorCounter=7 PortXmitWait=9 PortXmitData=5000000000
	ib 0 top -n 1 -i 0.01
	exits 0 diag perfquery 7 2
	expect "the counters" "$(sed -En 's/^(SymbolErrorCounter|PortXmitWait):\.*//p' out | xargs)" "7 9"
	exits 0 diag perfquery -x 7 2
	has out ..500000
}

test_errors_and_what_gives_no_rate()
{
	start_fabric 2 2 3
	counters leaf2/1 SymbolErrorCounter=65535
	counters leaf2/2 PortXmitWait=4294967295 PortXmitData=900000000
	counters host5/1 PortRcvData=900000000
	counters leaf1/2 PortXmitData=900000000 PortRcvErrors=3
	start_top fabctl ib top -n 1 -o result.json
	counters leaf2/2 PortXmitData=0
	counters host5/1 PortRcvData=1025000000
	counters leaf1/2 PortRcvErrors=8 LinkDownedCounter=255
	last_sweep 0
	sed 1d out | diff - <(cat <<-EOF
	new errors:
	  "leaf1" port 2 to "host2" port 1: LinkDownedCounter +255 or more,
	      PortRcvErrors +5
	errors since the counters were last cleared:
	  "leaf2" port 1 to "host4" port 1: SymbolErrorCounter=65535 or more
	  "leaf1" port 2 to "host2" port 1: LinkDownedCounter=255 or more,
	      PortRcvErrors=8
	saturated counters, which give no rate until they are cleared:
	  "leaf1" port 2 to "host2" port 1: LinkDownedCounter
	  "leaf2" port 1 to "host4" port 1: SymbolErrorCounter
	  "leaf2" port 2 to "host5" port 1: PortXmitWait
	counters that another reader cleared:
	  "leaf2" port 2 to "host5" port 1: PortXmitData
	busiest:
	  "leaf2" port 2 to "host5" port 1: 4.0 of 8 Gb/s, wait saturated
	EOF
	)
	has out "no root seen"
	mv result.json out
	expect_json '[.complete, .busiest[0].wait_ticks, .errors[0].counters.PortRcvErrors]' '[false,null,5]'
}

test_earlier_errors_are_listed()
{
	start_fabric 2 2 3
	counters leaf1/1 PortXmitDiscards=9000
	counters leaf2/4 SymbolErrorCounter=5000 LinkDownedCounter=37
	ib 0 top -n 1 -i 0.01 -o result.json
	has out "no root; 0 of 20 ports wait"
	sed 1d out | diff - <(cat <<-EOF
	errors since the counters were last cleared:
	  "leaf2" port 4 to "spine1" port 2: SymbolErrorCounter=5000,
	      LinkDownedCounter=37
	  "leaf1" port 1 to "host1" port 1: PortXmitDiscards=9000
	EOF
	)
	mv result.json out
	expect_json '[.errors, .errors_unread, .error_totals[0].counters]' \
		    '[[],[],{"SymbolErrorCounter":5000,"LinkDownedCounter":37}]'
}

test_error_totals_are_compared()
{
	start_fabric 2 2 3
	counters leaf2/4 LinkDownedCounter=2 PortRcvErrors=9
	ib 0 top -i 0.01 -o friday.json
	counters leaf2/4 SymbolErrorCounter=5000 LinkDownedCounter=37
	counters host1/1 PortRcvErrors=1
	ib 0 top -i 0.01 --compare friday.json -o monday.json
	fits_80_columns
	sed -n '/^since/,$p' out >live
	exits 1 fabctl diff friday.json monday.json
	diff live out
	has out 'more errors: "leaf2" port 4: SymbolErrorCounter 0, now 5000;' "2, now 37" \
	    'more errors: "host1" port 1: PortRcvErrors 0, now 1'
	exits 1 fabctl diff friday.json monday.json --json
	expect_json '[.identical, .error_totals[0].counters]' \
		    '[false,{"SymbolErrorCounter":{"from":0,"to":5000},"LinkDownedCounter":{"from":2,"to":37}}]'
	exits 0 fabctl diff monday.json monday.json

	counters leaf2/4 SymbolErrorCounter=3 LinkDownedCounter=0 PortRcvErrors=0
	ib 0 top -i 0.01 --strict --compare monday.json -o cleared.json
	exits 0 fabctl diff monday.json cleared.json
	lacks out errors
}

test_an_unknown_total_is_not_taken_for_0()
{
	start_fabric 2 2 3
	counters leaf1/1 SymbolErrorCounter=7
	ib 0 top -i 0.01 -o all.json
	ib 0 top -i 0.01 -x leaf1 -o excluded.json
	jq '.ports = 20' excluded.json >unread.json
	exits 0 fabctl diff unread.json all.json
	has out 'errors of unknown age: "leaf1" port 1: SymbolErrorCounter 7'
	jq '.ports = 18 | .error_totals = []' all.json >unlinked.json
	ib 0 top -i 0.01 --strict --compare unlinked.json --json
	expect_json '.comparison.error_totals[].counters[]' '{"from":null,"to":7}'

	jq 'del(.error_totals, .errors_unread)' all.json >old.json
	exits 0 fabctl diff old.json all.json
	has out "error totals: not compared"
	ib 0 top -i 0.01 --strict --compare "$VECTORS/ib-top-v1.json" --json
	expect_json .comparison.error_totals null
	jq '.error_totals[0].counters.SymbolErrorCounter = "7"' all.json >bad.json
	exits 2 fabctl diff all.json bad.json
	has err '"SymbolErrorCounter" is missing or malformed'
}

test_strict_fails_slow_and_missing_links()
{
	start_fabric 2 2 3
	ib 0 top -i 0.01 --strict --ports 20 -o good.json
	ib 2 top --ports 20
	diag ibportstate 7 4 width 1 >/dev/null
	ib 0 top -i 0.01 -n 1
	ib 1 top -i 0.01 --strict
	has err "links below their rate: 1"
	diag ibportstate 7 4 width 2 >/dev/null
	simulator_command 'Unlink "leaf2"'
	ib 0 top -i 0.01 -n 1 --compare good.json
	ib 1 top -i 0.01 --strict --compare good.json
	has err "missing ports: 10"
	ib 1 top -i 0.01 --strict --ports 20 --json
	has err "missing ports: 10"
	ib 0 top -i 0.01 --strict --ports 10 --compare good.json
}

test_strict_fails_links_that_are_not_set_up()
{
	start_fabric 2 2 3
	simulator_command 'Unlink "leaf2"[5]'
	simulator_command 'ReLink "leaf2"[5]'
	ib 1 top -i 0.01 --strict
	has err "links that the subnet manager has not set up: 1"
}

test_strict_fails_link_errors_but_not_congestion()
{
	jammed_fabric
	counters leaf2/4 LinkDownedCounter=37
	echo 'PerformanceSet "leaf1"[1] PortCounters.PortXmitDiscards=5' >>jam
	top_over jam 0 --strict -o before.json
	start_top fabctl ib top --strict -n 2
	counters leaf2/4 SymbolErrorCounter=1
	next_sweep
	last_sweep 1
	has err "ports with new link errors: 1"
	ib 1 top -i 0.01 --strict --compare before.json
	has err "ports with link errors since the saved result: 1"
	counters leaf2/4 SymbolErrorCounter=65535
	ib 1 top -i 0.01 --strict
	has err "ports with a saturated link error counter: 1"
}

test_silent_nodes_are_named_and_tried_again()
{
	start_fabric 2 2 3
	simulator_command 'Error "host6" 100'
	start_top fabctl ib top -n 3 --json
	simulator_command 'Error "host2"[1] 100 29'
	next_sweep
	simulator_command 'Error "host2"[1] 0'
	next_sweep
	last_sweep 1
	jq -r '[.silent[] | "\(.name) \(.cause[:40])"] | join(",")' out | diff - <(cat <<-EOF
	leaf2 the node behind this port does not answe,host2 does not answer a Get of PortCountersExt
	leaf2 the node behind this port does not answe,host2 did not answer at the start of the inter
	leaf2 the node behind this port does not answe
	EOF
	)
}

# No routing of a fat tree makes this loop, so the counters are set by hand.
test_a_cycle_has_no_root()
{
	local port

	start_fabric 2 2 3
	start_top fabctl ib top -n 1 -o result.json
	for port in leaf1/4 spine1/2 leaf2/5 spine2/1 host2/1; do
		counters $port PortXmitWait=250000000
	done
	last_sweep 0
	has out "may be a credit loop: 1 more port waits behind it"
	mv result.json out
	expect_json '[.roots, (.cycles[].ports | map(.name) | sort)]' \
		    '[[],["leaf1","leaf2","spine1","spine2"]]'
}

# Half of the interval is an incast, and the other half is idle.
test_bursts_name_the_switch()
{
	jammed_fabric
	flows 0.5 1 <<<"$INCAST" >burst
	top_over burst 0
	has out 'possible root: "leaf1" port 1 to "host1" port 1: short bursts'
}

test_a_link_below_its_rate_and_its_return()
{
	start_fabric 2 2 3
	diag ibportstate 7 4 width 1 >/dev/null
	start_top fabctl ib top -n 2 -i 60
	diag ibportstate 7 4 width 2 >/dev/null
	next_sweep
	last_sweep 0
	has out '"leaf1" port 4 to "spine1" port 1: 1X SDR, and its neighbours have 4X SDR'
	expect "after a minute" "$(tail -n 1 out | cut -d' ' -f2)" "quiet;"
}

test_a_saved_result_is_compared_with_a_later_one()
{
	jammed_fabric
	top_over jam 0 -o before.json
	flows 1 1 <<<$'flow host2 host5 0.5\ndrain host5 0.2' >slow
	top_over slow 0 --compare before.json -o after.json
	sed -n '/^since/,$p' out >live
	sed 1d live | diff - <(cat <<-EOF
	  new: "leaf2" port 2: slow host; ports behind it: 3
	  gone: "leaf1" port 1: incast; ports behind it: 4
	  waiting ports: 4, now 4
	  Gb/s to hosts: 8.2, now 1.8
	EOF
	)
	exits 1 fabctl diff before.json after.json
	diff live out
	exits 0 fabctl diff after.json after.json --json
	expect_json '[.identical, .roots[].change]' '[true,"stays"]'
}

test_the_stored_result_opens()
{
	local stored=$VECTORS/ib-top-v1.json

	jq -S '.roots = []' "$stored" | sed '1s/^/\xef\xbb\xbf/; s/$/\r/' >later.json
	exits 1 fabctl diff "$stored" later.json --json
	expect_json '[.roots[] | .change, .name, .port, .kind, .from]' '["gone","leaf1",1,"incast",4]'

	jq 'del(.roots[0].victims)' "$stored" >bad.json
	exits 2 fabctl diff "$stored" bad.json
	has err '"victims" is missing'
	jq '.version = 2' "$stored" >bad.json
	exits 2 fabctl diff bad.json "$stored"
	has err "its version is 2"
	exits 2 fabctl diff "$stored" "$VECTORS/snapshot-v1.json"
	has err "as a result of 'ib top': it was not written by"
	exits 2 fabctl diff - later.json <"$stored"
	has err "must be a file"
}

test_prometheus()
{
	topology 2 2 3 | sed 's/host1/h\\1\xff/' >fabric.net
	start_routed
	flows 1 1 <<<"${INCAST//host1/h\\1$'\xff'}" >jam
	top_over jam 0 --prometheus
	promtool check metrics <out
	has out "rdma_ib_roots 1" 'rdma_ib_root_victims{name="leaf1",peer="h\\1\\xff",kind="incast",guid="0x0000000000000070",port="1"} 4'

	ib 2 top --prometheus -n 2
	ib 2 top --prometheus --json
	echo old >metrics
	ib 3 top --prometheus -o metrics -C nothing0
	expect "the file" "$(grep -v '^#' metrics)" "rdma_ib_sweep_success 0"
}

test_a_terminal_gets_one_screen()
{
	start_fabric 2 2 3
	for port in {1..5}; do
		counters "leaf1/$port" SymbolErrorCounter=65535
	done
	exits 0 script -qec "stty rows 5 cols 80; ${ON_FABRIC[*]} fabctl ib top -n 2 -i 0.05 2>log" /dev/null
	expect "the screens" "$(grep -c $'^\033\\[H\033\\[J' out)" 2
	expect "their lines" "$(wc -l <out)" 8
	has out "more with -n 1"
}

test_the_manual_has_each_threshold_kind_and_metric()
{
	local manual=$TOP/Documentation/fabctl-ib-top.md texts

	jammed_fabric
	top_over jam 0 --prometheus
	mapfile -t texts < <(
		"$FABCTL_BUILD/ib/list-top"
		sed -n 's/^# TYPE \(.*\) gauge$/\1/p' out)
	((${#texts[@]} > 20))
	has "$manual" "${texts[@]}"
}

# host1 waits for something other than its own port, which is a root already.
test_no_port_is_named_as_two_roots()
{
	jammed_fabric
	echo 'PerformanceSet "host1"[1] PortCounters.PortXmitWait=50000000' >>jam
	sed -i -E '/"leaf1".[45]. .*Wait/s/=.*/=0/' jam
	top_over jam 0 --json
	expect_json '.roots | [map(.kind), .[0].port, .[1].port != 1]' '[["incast","short bursts"],1,true]'
}

test_excluded_ports_are_not_quiet()
{
	start_fabric 2 2 3
	ib 0 top -n 1 -i 0.1 -x leaf1 -o result.json
	has out "no root seen; 0 of 15 ports wait" "ports that -x leaves unread: 5"
	mv result.json out
	expect_json '[.ports, .excluded, .complete]' '[15,5,false]'
	ib 0 top -i 0.1 -x leaf1 --prometheus
	has out "rdma_ib_ports 15" 'rdma_ib_unknown_ports{cause="excluded"} 5'
}

# loads "NODE/PORT USE WAIT"...: as ./loads, in percent of a second at 4X SDR
loads()
{
	local port use wait

	printf '%s\n' "$@" | while read -r port use wait; do
		port="PerformanceSet \"${port%/*}\"[${port#*/}]"
		echo "$port PortCountersExtended.PortXmitData=$((use * 2500000))"
		echo "$port PortCounters.PortXmitWait=$((wait * 2500000))"
	done >loads
}

test_a_full_uplink_that_waits_a_little_is_the_root()
{
	start_fabric 2 2 3
	loads "host3/1 46 54" "leaf1/4 93 7" "spine1/2 93 6" "leaf2/1 46 0" "leaf2/2 47 0"
	top_over loads 0 --json
	expect_json '.roots | map([.name, .port, .kind, .victims])' \
		    '[["spine1",2,"oversubscribed uplink",2]]'
}

test_a_full_host_port_that_waits_a_little_is_no_slow_host()
{
	start_fabric 2 2 3
	loads "leaf1/1 93 6" "host2/1 46 0"
	top_over loads 0 --json
	expect_json .roots '[]'
	loads "leaf1/1 93 6" "host2/1 46 54"
	top_over loads 0 --json
	expect_json '.roots | map([.port, .kind, .victims])' '[[1,"incast",1]]'
}

test_a_host_on_a_spine_makes_no_cycle()
{
	topology 2 2 3 | sed 's/Switch 2 "spine1"/Switch 3 "spine1"\n[3] "ufm"[1]/' >fabric.net
	printf '\ncaguid=0x1000\nHca 1 "ufm"\n[1] "spine1"[3]\n' >>fabric.net
	start_routed
	loads leaf{1,2}"/1 100 0" {leaf1/4,spine1/2,leaf2/5,spine2/1,host{2,3,5,6}/1}" 50 50"
	top_over loads 0 --json
	expect_json '[.cycles, (.roots[] | .kind, .ambiguous)]' '[[],"incast",false,"incast",false]'
}

test_a_leaf_with_one_host_is_still_a_leaf()
{
	start_fabric 2 2 3
	simulator_command 'Unlink "host5"'
	simulator_command 'Unlink "host6"'
	loads "leaf1/4 50 50" "spine1/2 100 0" "leaf2/1 100 0"
	top_over loads 0
	has out 'may be an incast to "host4"'
}

test_what_does_not_answer_is_not_taken_for_a_host()
{
	start_fabric 2 2 3
	simulator_command 'Error "host6" 100'
	loads "leaf2/3 50 50" "host5/1 50 50"
	top_over loads 1 --json
	expect_json '[(.roots[] | .port, .kind, .ambiguous), (.gbps_to_hosts | round)]' \
		    '[3,"silent peer",true,0]'
}

test_an_impossible_rate_is_unknown_and_brings_a_new_walk()
{
	start_fabric 2 2 3
	diag ibportstate 7 4 width 1 >/dev/null
	start_top fabctl ib top -n 2 --json
	diag ibportstate 7 4 width 2 >/dev/null
	counters leaf1/4 PortXmitData=200000000
	next_sweep
	last_sweep 0
	expect "the intervals" \
	       "$(jq -c '[.complete, .impossible[]?.port, (.busiest, .slow_links | length)]' out | xargs)" \
	       "[false,4,0,1] [true,0,0]"
}

test_a_root_of_another_kind_is_a_difference()
{
	jq '.roots[0].kind = "stalled host"' "$VECTORS/ib-top-v1.json" >later.json
	exits 1 fabctl diff "$VECTORS/ib-top-v1.json" later.json
	has out 'stays: "leaf1" port 1: was incast, is stalled host; ports behind it: 4'
	exits 1 fabctl diff "$VECTORS/ib-top-v1.json" later.json --json
	expect_json '[.identical, (.roots[] | .earlier_kind, .kind)]' '[false,"incast","stalled host"]'
}
