# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fabctl counters, with and without an interval

. "$TOP/tools/testing/fabctl/counters/fake-kernel.sh"

test_totals()
{
	cat >kernel <<-EOF
	mlx5_0 0 mlx5_core 1 ok rx_read_requests=18446744073709551615 future=2 cq_overflow=0
	sf0 1 mlx5_core.sf 1 ok rx_read_requests=0 out_of_buffer=7
	erdma_00 2 erdma 1 ok out_of_buffer=5
	qedr0 3 qede 1 none
	EOF
	counters 0
	expect_out <<-EOF
	qedr0/1 has no hardware counters
	PORT        KIND        COUNTER                    TOTAL
	sf0/1       error       out_of_buffer                  7
	    An application here posts receive buffers more slowly than messages come.
	mlx5_0/1    activity    rx_read_requests 18446744073709551615
	    Peers read memory here.
	mlx5_0/1    unknown     future                         2
	erdma_00/1  unknown     out_of_buffer                  5
	EOF

	counters 0 --all --json
	has out '"value":18446744073709551615'
	expect_json '.counters[0]' \
		'{"device":"mlx5_0","port":1,"kind":"error","name":"cq_overflow","value":0}'
	expect_json '[.counters[] | has("cause")]' '[false,true,true,false,false,false]'
	expect_json '.ports[3]' '{"device":"qedr0","port":1,"status":"no_counters"}'
}

test_changes()
{
	cat >kernel <<-EOF
	a 0 mlx5_core 1 ok rx_read_requests=10 packet_seq_err=4294967290 np_cnp_sent=1
	b 1 mlx5_core 1 ok rx_read_requests=10 out_of_buffer=1
	--
	a 0 mlx5_core 1 ok rx_read_requests=1010 packet_seq_err=3 np_cnp_sent=1
	b 1 mlx5_core 1 ok rx_read_requests=10 out_of_buffer=2
	--
	a 0 mlx5_core 1 ok rx_read_requests=1010 packet_seq_err=3 np_cnp_sent=1
	b 1 mlx5_core 1 ok rx_read_requests=10 out_of_buffer=2
	EOF
	counters 0 -i 40 -n 2
	expect_out <<-EOF
	TIME
	PORT  KIND        COUNTER              CHANGE   PER SECOND
	b/1   error       out_of_buffer             1     0.025000
	    An application here posts receive buffers more slowly than messages come.
	a/1   warning     packet_seq_err        reset            -
	    It fell from 4294967290 to 3.
	a/1   activity    rx_read_requests       1000         25.0
	    Peers read memory here.

	TIME
	nothing moved on 2 ports
	EOF

	counters 0 -i 0.5 -n 2 --json --all a
	expect_json '[.ports[0].seconds, (.counters[] | [.value, .change, .rate, .reset])]' \
		'[0.5,[3,null,null,true],[1,0,0,false],[1010,1000,2000,false]]
[0.5,[3,0,0,false],[1,0,0,false],[1010,0,0,false]]'
}

# It dips and returns, dips and returns with 2 more, and then starts again from 0.
test_a_fall_is_no_new_failure()
{
	printf 'a 0 mlx5_core 1 ok req_transport_retries_exceeded=%s\n--\n' 50 43 50 43 52 0 1 >kernel
	counters 0 -i 1 -n 6 --json
	expect "the changes" "$(jq -c '[.counters[] | .change, has("cause")]' out | xargs)" \
	       '[null,false] [] [null,false] [2,true] [null,false] [1,true]'
}

# The doctor and the report of counters take a dip that lasts several samples alike.
test_a_long_dip_is_no_new_failure()
{
	printf 'a 0 mlx5_core 1 ok req_transport_retries_exceeded=%s\n--\n' 100 40 40 100 >kernel
	counters 0 -i 1 -n 3 --json
	expect "the changes" "$(jq -c '[.counters[].change]' out | xargs)" '[null] [] []'
}

# The list (command 1) and each port (17). Only once is it asked why one has none (24, 1).
test_requests()
{
	for _ in 1 2 3; do
		printf '%s\n' 'a 0 x 1 ok n=1' 'a 0 x 2 ok n=1' 'q 1 qede 1 none' --
	done >kernel
	counters 0 -i 1 -n 2
	expect "the requests" "$(sort -n kernel.log | xargs)" '1 1 1 1 17 17 17 17 17 17 17 24'
	expect "the notes" "$(grep -c 'q/1 has no hardware counters' out)" 1
}

test_failed_port_loses_no_counts()
{
	cat >kernel <<-EOF
	a 0 x 1 ok n=100
	b 1 x 1 ok n=0
	--
	a 0 x 1 fails
	b 1 x 1 ok n=1
	--
	errno 24
	--
	a 0 x 1 ok n=160
	b 1 x 1 ok n=3
	EOF
	counters 1 -i 1 -n 3 --json --all
	has err 'a/1: cannot read the counters' 'cannot list the RDMA devices: Too many open files'
	expect_json '[.ports[].status, (.counters[] | [.device, .change, .rate])]' \
		'["failed","ok",["b",1,1]]
["ok","ok",["a",60,20],["b",2,1]]'
}

test_unread_is_not_quiet()
{
	printf '%s\n' 'a 0 x 1 fails' -- 'a 0 x 1 fails' -- 'a 0 x 1 ok n=9' >kernel
	counters 1 -i 1 -n 2
	lacks out 'nothing moved' COUNTER
	has out 'no port has changes to show' 'a/1 is read for the first time'

	printf '%s\n' 'a 0 x 1 ok whole=1 without_value' 'b 1 x 1 ok n=0' >kernel
	counters 1
	has err 'a/1: cannot read the counters: Bad message'
	expect_out <<<'all is zero on 1 port'
}

test_a_list_that_fails_is_no_shorter_list()
{
	printf '%s\n' 'a 0 x 1 ok n=0' 'b 1 x 1 unlisted' >kernel
	counters 1
	has err 'cannot list the RDMA devices: Message too long (no room)'
	[[ ! -s out ]]
}

test_devices_come_and_go()
{
	cat >kernel <<-EOF
	a 0 x 1 ok n=1
	b 1 x 1 ok n=1
	c 2 x 1 ok n=1
	--
	b 1 x 1 vanishes
	c 3 x 1 ok n=500
	d 4 x 1 ok n=500
	--
	c 3 x 1 ok n=502
	d 4 x 1 ok n=501
	--
	errno 93
	EOF
	counters 1 -i 1 -n 3 --json
	expect_json '[.ports[] | .device + " " + .status] + [.counters[].change]' \
		'["b gone","c reset","d new","a gone"]
["c ok","d ok",2,1]
["c gone","d gone"]'
	expect "the messages" "$(cut -d' ' -f2- err | xargs)" \
		'b/1 is gone a/1 is gone c/1 is gone d/1 is gone'
}

test_optional_counter_is_turned_on()
{
	printf '%s\n' 'a 0 x 1 ok two=5' -- 'a 0 x 1 ok one=900 two=6' >kernel
	counters 0 -i 1 -n 1 --json --all
	expect_json '[.counters[] | [.name, .change, .reset]]' '[["one",null,false],["two",1,false]]'
}

# The second answer takes 2 s. The rate is by the clock, and no hasty sample follows.
test_slow_answer()
{
	printf '%s\n' 'a 0 x 1 ok n=0' -- 'a 0 x 1 slow n=30' -- 'a 0 x 1 ok n=40' >kernel
	counters 0 -i 1 -n 2 --json
	expect_json '[.ports[0].seconds, .counters[0].rate]' $'[3,10]\n[1,10]'
}

test_selection()
{
	local case

	printf '%s ok n=1\n' 'a 0 x 1' 'a 0 x 2' 'ab 1 x 1' 'switch 2 x 0' >kernel
	for case in ':a1 a2 ab1 switch0' 'a:a1 a2' 'a/2:a2' 'switch/0:switch0' '-Ca -P1:a1'; do
		# shellcheck disable=SC2086
		counters 0 --json ${case%:*}
		expect_json '[.counters[] | "\(.device)\(.port)"] | join(" ")' "\"${case#*:}\""
	done
	counters 3 b
	has err "no RDMA port belongs to 'b'; the ports are a/1-2, ab/1, switch/0"
	counters 3 a/3 -i 1
	has err "no RDMA port belongs to 'a/3'"
}

test_names_and_patterns()
{
	local case words

	printf '%s ok n=1\n' 'a 0 x 1' 'a 0 x 2' 'b 1 x 1' 'c 2 x 1' >kernel
	on_pci b 0000:3b:00.0
	put infiniband/c/ports/1/gid_attrs/ndevs 0=bond0
	put net/bond0 lower_eth2= upper_bond0.7=
	for case in 'a/2 c=a2 c1' '0000:3b:00.0=b1' 'bond0=c1' 'eth2=c1' 'bond0.7=c1' '[ab]=a1 a2 b1' \
		    '*/2=a2' 'a/*=a1 a2' 'b b/1=b1' '-C eth2=c1' '-C [ab] -P 1=a1 b1' '-P 2=a2'; do
		read -ra words <<<"${case%=*}"
		counters 0 --json --no-link "${words[@]}"
		expect_json '[.counters[] | "\(.device)\(.port)"] | join(" ")' "\"${case#*=}\""
	done
	counters 3 a 'd*'
	has err "no RDMA port belongs to 'd*'"
}

# It is renamed, unloaded, and returns under a third name. Another NIC is not taken for it.
test_a_port_is_followed_by_its_hardware()
{
	on_pci a 0000:01:00.0
	on_pci renamed 0000:01:00.0
	on_pci third 0000:01:00.0
	on_pci b 0000:02:00.0
	printf '%s\nb 1 x 1 ok n=0\n--\n' 'a 0 x 1 ok n=1' 'renamed 0 x 1 ok n=3' 'c 5 x 1 ok' 'c 5 x 1 ok' \
	       'third 2 x 1 ok n=0' 'third 2 x 1 ok n=4' 'a 3 x 1 ok n=0' >kernel
	counters 1 a -i 1 -n 6 --json --no-link
	expect_json '[.ports[] | .device + " " + .status] + [.counters[].change]' '["renamed ok",2]
["renamed gone"]
[]
["third new"]
["third ok",4]
["a reset"]'

	printf '%s\n' 'rxe0 0 x 1 ok n=1' -- 'soft 0 x 1 ok n=3' >kernel
	counters 0 rxe0 -i 1 -n 1 --json
	expect_json '[.counters[] | .device, .change]' '["soft",2]'
}

# Two software devices on one netdev
test_a_neighbour_is_no_successor()
{
	put infiniband/rxe0/ports/1/gid_attrs/ndevs 0=eth9
	put infiniband/siw0/ports/1/gid_attrs/ndevs 0=eth9
	printf '%s\n' 'rxe0 0 x 1 ok n=1' -- 'rxe0 0 x 1 ok n=3' 'siw0 1 x 1 ok n=7' >kernel
	counters 0 rxe0 -i 1 -n 1 --json --no-link
	expect_json '[.ports[] | .device + " " + .status]' '["rxe0 ok"]'
	counters 0 -i 1 -n 1 --json --no-link
	expect_json '[.ports[] | .device + " " + .status]' '["rxe0 ok","siw0 new"]'
}

test_no_device()
{
	local script mode

	for script in -- 'errno 93'; do
		echo "$script" >kernel
		for mode in --all --json -i1 --prometheus; do
			counters 3 "$mode"
			expect "the output" "$(cat out err)" 'fabctl: there is no RDMA device'
		done
	done
}

test_bad_usage()
{
	local words message

	while IFS=: read -r words message; do
		# shellcheck disable=SC2086
		counters 2 $words
		has err "$message"
	done <<-EOF
	-n 3:-n needs an interval
	-i 0:--interval takes seconds
	-i 1 -n 0:--count takes a number
	-o file:-o needs --prometheus
	--prometheus -i 1:does not go with
	--prometheus --json:does not go with
	--by-process --prometheus:does not go with
	--by-process --no-link:does not go with
	a/:'a/' is not DEVICE or DEVICE/PORT
	/1:is not DEVICE
	a/1/2:is not DEVICE
	a/-1:is not DEVICE
	a/4294967297:is not DEVICE
	a -C a:give either
	EOF
}

test_names_stay_text()
{
	echo 'a%1b[2J%25s%22 0 x 1 ok n%0a%25n%ff=1' >kernel
	counters 0
	has out 'a\x1b[2J%s"/1' 'n\x0a%n\xff'
	counters 0 --json
	expect_json '.counters[0].device' '"a\u001b[2J%s\""'
}

test_full_disk_ends_a_run()
{
	printf '%s\n' 'a 0 x 1 ok n=1' -- 'a 0 x 1 ok n=2' >kernel
	exits 2 env FAKE_KERNEL=kernel LD_PRELOAD="$FABCTL_BUILD/counters/fake-kernel.so" \
		sh -c 'exec fabctl counters -i 1 >/dev/full'
	has err 'cannot write the output'
}
