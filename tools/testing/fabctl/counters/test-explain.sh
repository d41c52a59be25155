# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fabctl explain takes what people have in hand.

# means NAME ARGUMENT...: the first entry is that one
means()
{
	exits 0 fabctl explain --json "${@:2}"
	expect "${*:2}" "$(jq -rs '.[0].name' out)" "$1"
}

# The lines have the shapes of those in NCCL's, UCX's and Open MPI's public reports.
test_statuses()
{
	local name text

	while IFS='|' read -r name text; do
		means "IBV_WC_$name" "$text"
		# shellcheck disable=SC2086
		(set -f && means "IBV_WC_$name" $text)
	done <<-EOF
	RETRY_EXC_ERR|12
	RETRY_EXC_ERR|ibv_wc_retry_exc_err
	RETRY_EXC_ERR|IB_WC_RETRY_EXC_ERR
	RETRY_EXC_ERR|status=12
	RETRY_EXC_ERR|error 12
	RNR_RETRY_EXC_ERR|RNR_RETRY_EXC_ERR
	FATAL_ERR|fatal error
	LOC_PROT_ERR|n1:7:9 [1] transport/net_ib.cc:1295 NCCL WARN NET/IB : Got completion from peer fe80::1%ib0<53249> with error 4, opcode 12, len 5, vendor err 81 (Send)
	WR_FLUSH_ERR|NCCL WARN NET/IB : Got completion from peer 192.0.2.9<44206> with status=5 opcode=129 len=0 vendor err 249 (Recv)
	RETRY_EXC_ERR|NET/IB: Got completion from peer 192.0.2.9<1> with status=IBV_WC_RETRY_EXC_ERR(12) opcode=IBV_WC_SEND(0) vendor_err=129 hca mlx5_0
	RETRY_EXC_ERR|[n1:19:0:19] ib_mlx5_log.c:177  Transport retry count exceeded on mlx5_0:1/IB (synd 0x15 vend 0x81 hw_synd 0/0)
	RETRY_EXC_ERR|Transport retry count exceeded on mlx5_0:1/RoCE
	REM_ACCESS_ERR|ib_mlx5_log.c:179  Remote access on mlx5_0:1/IB (synd 0x13 vend 0x88 hw_synd 0/0)
	REM_ACCESS_ERR|error polling LP CQ with status REMOTE ACCESS ERROR status number 10 for wr_id 70ec78 opcode 2  vendor error 136
	RNR_RETRY_EXC_ERR|Failed status RNR retry counter exceeded (13) for wr_id 2
	WR_FLUSH_ERR|nvme nvme0: RECV for CQE 0x00000000a1b2c3d4 failed with status WR flushed (5)
	WR_FLUSH_ERR|WR flushed
	MW_BIND_ERR|nvme nvme0: MEMREG for CQE 0x1 failed with status memory management operation error (6)
	REM_ABORT_ERR|iser: command failure: operation aborted (16) vend_err 0x0
	GENERAL_ERR|nvme nvme0: SEND for CQE 0x1 failed with status general error (21)
	SUCCESS|0
	EOF
}

test_statuses_are_those_of_libibverbs()
{
	sed -n '/^enum ibv_wc_status {/,/}/s/^\t\(IBV_WC_\w*\).*/\1/p' /usr/include/infiniband/verbs.h >names
	has names IBV_WC_RETRY_EXC_ERR
	fabctl explain --json {0..23} >statuses
	jq -r .name statuses | diff <(head -n 24 names) -
	jq -r '.counters | values' statuses | xargs fabctl explain >/dev/null
}

test_other_text_is_refused()
{
	local text

	for text in 129 -1 12x '' 'exit status 1' 'gcc: fatal error: no input' 'vendor err 12' \
		    'Got completion with status=77' IBV_WC_SEND 'Job completion: exit status 1' \
		    'GPU vendor: NVIDIA status: 1' 'Got completion with status=0' 'wc is IBV_WC_SUCCESS' \
		    'make: fatal error (2)' 'API: invalid request error' $'\xff\e[2J'; do
		exits 2 fabctl explain -- "$text"
		expect "the output for '$text'" "$(<out)" ""
	done
	lacks err $'\e'
	exits 2 fabctl explain vendor err 5
	expect "the output, and the lines of complaint" "$(<out)$(wc -l <err)" 1
	exits 2 fabctl explain out_of_buffer out_of_sequense
	has out 'Likely cause'
	has err 'did you mean out_of_sequence?'
}

test_a_log()
{
	printf '%s\r\n' 'step 3 had status 2' 'Got completion with status='{0,12} 'NUL' \
	       'Got completion with status='{5,12,5} | tr N '\0' >log
	exits 0 fabctl explain --json - <log
	expect_json .status $'12\n5'
	exits 2 fabctl explain - <<<'all went well'
	has err 'reports no failed completion'
}

test_metrics()
{
	means out_of_buffer 'rdma_hw_out_of_buffer_total{device="mlx5_0",port="1"} 7'
	means vport_out_of_buffer rdma_hw_vport_out_of_buffer_total
	means 'RNR sent' RNR sent
	means rx_prio3_pause '     rx_prio3_pause: 12'
	means rx_prio3_pause node_ethtool_received_prio3_pause
	means VL15_dropped node_infiniband_vl15_dropped_total
	means roce_slow_restart_trans node_infiniband_roce_slow_restart_total
	means port_xmit_wait node_infiniband_port_transmit_wait_total
	"$FABCTL_BUILD/catalogue/unit-rows" exported | while read -r name exported; do
		means "$name" "$exported"
	done
}

# Public reports of these errors under GPU-direct were solved by turning ACS off.
test_protection_errors_name_acs()
{
	local name

	for name in req_local_protection req_cqe_error 4; do
		exits 0 fabctl explain $name
		has out ACS
	done
}

# Programs read a line for each name, and take it for mlx5's.
test_one_object_for_each_name()
{
	exits 0 fabctl explain --json out_of_buffer duplicate_request cq_overflow
	expect_json '[.driver, .others[]?.driver]' '["mlx5_ib","bnxt_re"]
["mlx5_ib","bnxt_re","rdma_rxe"]
["mlx5_ib"]'
	fabctl explain --all --json >all
	jq -r .name all | sort | uniq -d | diff /dev/null -
	jq -r '., .others[] | .names[]' all | sort -u >names
	expect "the objects" "$(xargs -d '\n' fabctl explain --json <names | wc -l)" "$(wc -l <names)"
	exits 0 fabctl explain out_of_buffer
	expect "the drivers" "$(sed -n 's/^  Driver  *//p' out | xargs)" 'mlx5_ib bnxt_re'
}

test_a_value_is_no_status()
{
	local text

	for text in 'out_of_buffer 5' 'out_of_buffer: 500' out_of_buffer=5 $'out_of_buffer\t5\r' \
		    'rdma_hw_out_of_buffer_total 5' 'rdma_hw_out_of_buffer_total 1.5e+06' \
		    /sys/class/infiniband/mlx5_0/ports/1/hw_counters/out_of_buffer{,:5} \
		    /sys/devices/pci0000:00/0000:00:02.0/infiniband/a/hw_counters/out_of_buffer; do
		# shellcheck disable=SC2086
		exits 0 fabctl explain --json $text
		expect_json .name '"out_of_buffer"'
		means out_of_buffer "$text"
	done
	exits 0 fabctl explain --json 12 5 out_of_buffer: 500 packet_seq_err 7
	expect_json '.status // .name' $'12\n5\n"out_of_buffer"\n"packet_seq_err"'
}

test_names_of_other_tools()
{
	means symbol_error 'SymbolErrorCounter:..............3'
	means link_downed '[LinkDownedCounter == 2]'
	exits 0 fabctl explain LinkErrorRecoveryCounter PortRcvErrors PortXmitDiscards VL15Dropped \
	      Port{,Unicast,Multicast}{Xmit,Rcv}Pkts
	means IBV_EVENT_CQ_ERR IB_EVENT_CQ_ERR
	sed -n '/^enum ibv_event_type {/,/}/s/^\t\(IBV_EVENT_\w*\).*/\1/p' /usr/include/infiniband/verbs.h |
		head -n 20 >names
	has names IBV_EVENT_CQ_ERR
	xargs fabctl explain --json <names >events
	jq -r .name events | diff names -
	jq -r '.counters | values' events | xargs fabctl explain >/dev/null
}

test_the_ethernet_queue_is_not_rdma()
{
	exits 0 fabctl explain --json rx_out_of_buffer rdma_hw_rx_out_of_buffer_total
	expect_json '[.driver, .others[]?.driver]' $'["mlx5_core","bnxt_re"]\n["bnxt_re"]'
}

test_suggestions_fit_the_screen()
{
	exits 2 fabctl explain err
	has err req_remote_access_errors
	(($(wc -L <err) <= 80))
}
