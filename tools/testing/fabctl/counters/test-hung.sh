# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A NIC that hangs, or is only busy, over several runs of several commands

. "$TOP/tools/testing/fabctl/counters/fake-kernel.sh"

TIMED_OUT='timed out waiting for the NIC or a kernel lock'

# host STATE: of the NIC a. The NIC b is sound. Workers hang until release.
host()
{
	printf '%s\n' "a 0 mlx5_core 1 $1 n=1" 'b 1 mlx5_core 1 ok n=2' >sample
	cat sample <(echo --) sample >kernel
	[[ ! -e hanging ]] || return 0
	on_pci a 0000:01:00.0
	on_pci b 0000:02:00.0
	ethernet a eth0 rx_crc_errors_phy=0{,}
	ethernet b eth1 rx_crc_errors_phy=0{,}
	put infiniband/a/ports/1/gids 0=fe80::1
	put infiniband/b/ports/1/gids 0=fe80::2
	exec {lock}>hanging
	flock "$lock"
}

workers_are_gone()
{
	local pid

	for pid in $(<hanging); do
		! grep -qs ') [^Z]' "/proc/$pid/stat" || return 1
	done
}

release()
{
	flock -u "$lock"
	wait_for "the workers to exit" workers_are_gone
}

expect_workers()
{
	expect "the workers that ever hung" "$(wc -l <hanging)" "$1"
}

# expect_states WANTED: of the ports, by the doctor
expect_states()
{
	doctor
	expect_json '[.ports[].state] | join(" ")' "\"$1\""
}

# interrupt NUMBER NAME ADDRESS PER-SECOND
interrupt()
{
	put "../kernel/irq/$1" "actions=$2@pci:$3" "per_cpu_count=$4"
}

test_all_commands_share_one_worker()
{
	local mode

	host hangs
	for mode in --all '-i1 -n1' --no-link --by-process --prometheus; do
		# shellcheck disable=SC2086
		counters 1 $mode
		has err "a/1: cannot read the counters: $TIMED_OUT"
		lacks err b/1
	done
	expect_states 'hung up'
	exits 1 "${ON_KERNEL[@]}" fabctl health --state state
	has out 'a/1' 'does not answer'
	exits 1 "${ON_KERNEL[@]}" fabctl selftest a
	has out 'Nothing could be confirmed: timed out'
	expect_workers 1

	host ok
	expect_states 'hung up'
	release
	expect_states 'up up'
	find stuck -mindepth 1 | diff /dev/null -
}

test_each_mode_gives_up()
{
	local mode

	for mode in --all '-i1 -n1' --no-link; do
		host hangs
		flock "$lock"
		# shellcheck disable=SC2086
		counters 1 $mode
		has err "a/1: cannot read the counters: $TIMED_OUT"
		release
	done
	expect_workers 3
}

test_a_nic_is_its_address()
{
	host hangs
	counters 1
	mv sys/class/infiniband/{a,swap}
	mv sys/class/infiniband/{b,a}
	mv sys/class/infiniband/{swap,b}
	printf '%s\n' 'b 0 mlx5_core 1 hangs' 'a 1 mlx5_core 1 ok n=2' >kernel
	counters 1
	has err b/1
	lacks err a/1
	expect_workers 1
}

test_the_rtnl_lock()
{
	host ok
	touch rtnl
	counters 0 a
	has out "a/1: the link's counters are unknown: timed out"
	counters 0 --prometheus
	has out 'rdma_hw_link_read_success{device="b",port="1"} 0' 'rdma_port_up{device="b",port="1"} 1' \
	    'rdma_hw_n_total{device="b",port="1"} 2'
	expect_states 'up up'
	expect_json '[.findings[].rule] | unique' '["unread"]'

	infiniband b link_downed=4
	counters 0 --prometheus
	has out 'rdma_hw_link_read_success{device="b",port="1"} 1'
	expect_workers 1
}

test_a_flooded_nic_is_not_hung()
{
	host hangs
	interrupt 40 mlx5_async0 0000:01:00.0 8
	expect_states 'unknown up'
	FAKE_TIME=2000 expect_states 'unknown up'
	expect_workers 1
}

test_a_flood_from_a_virtual_function()
{
	host hangs
	interrupt 40 mlx5_async0 0000:01:00.0 0
	interrupt 41 mlx5_async0 0000:01:10.4 1000
	mkdir sys/bus/pci/devices/0000:01:10.4
	ln -s ../0000:01:00.1 sys/bus/pci/devices/0000:01:10.4/physfn
	counters 1
	has err 'a/1: cannot read the counters: there was no time left'

	# Its own function has completed nothing ever since.
	FAKE_TIME=2000 expect_states 'hung up'
	expect_workers 1
}

test_traffic_and_other_nics_hide_no_hang()
{
	host hangs
	interrupt 40 mlx5_async0 0000:01:00.0 0
	interrupt 41 mlx5_comp0 0000:01:00.0 1000
	interrupt 42 mlx5_async0 0000:01:00.1 8
	interrupt 43 mlx5_async0 0000:02:00.0 1000
	expect_states 'hung up'
}

# More ports than there are workers at a time
test_a_great_many_ports()
{
	local i

	host hangs
	for i in {2..300}; do
		echo "vf$i $i mlx5_core 1 ok n=1"
	done >>sample
	cp sample kernel
	counters 1 --no-link --json
	expect_json '[.ports[] | select(.status != "ok").device] + [.ports | length]' '["a",301]'
	expect_workers 1
}

test_a_watch_needs_no_directory()
{
	host hangs
	touch stuck
	counters 1 -i 1 -n 1
	expect_workers 1
}

test_only_a_true_record_counts()
{
	local record text

	host hangs
	counters 1
	host ok
	record=$(echo stuck/*)
	text=$(readlink "$record")

	chmod o+w stuck
	counters 0
	chmod o-w stuck
	mv stuck real
	ln -s real stuck
	counters 0
	rm stuck
	mv real stuck
	counters 1

	# The same pid for a later process, and the same pid and time in an earlier boot
	mv "$record" "${record}0"
	ln -s "other-boot ${text#* }" "$record"
	counters 0
	find stuck -mindepth 1 | diff /dev/null -
}

test_healthy_runs_at_once()
{
	local runs=() run

	host ok
	for run in {1..8}; do
		"${ON_KERNEL[@]}" fabctl counters >"out$run" &
		runs+=($!)
	done
	for run in "${runs[@]}"; do
		wait "$run"
	done
	has out8 a/1 b/1
	[[ ! -e stuck ]]
}
