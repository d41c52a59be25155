# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fabctl counters: the link's and the device's counters, other vendors, and levels

. "$TOP/tools/testing/fabctl/counters/fake-kernel.sh"

# twice LINE...: the same sample, for one interval
twice()
{
	printf '%s\n' "$@" -- "$@" >kernel
}

test_bad_cable()
{
	twice 'a 0 mlx5_core 1 ok out_of_sequence=0'
	infiniband a link_downed=19 port_rcv_errors=31 port_xmit_discards=1900 \
		   port_xmit_wait=9000 symbol_error=0 'VL15_dropped=N/A (no PMA)'
	counters 0
	expect_out <<-EOF
	PORT  KIND        COUNTER                      TOTAL
	a/1   error       link_downed                     19
	    A bad cable or transceiver, a restart of the switch, or a new setting.
	a/1   error       port_rcv_errors                 31
	    The cable, a connector or a transceiver is bad or dirty.
	a/1   warning     port_xmit_discards            1900
	    Packets are lost because the link was down, or blocked for too long.
	a/1   congestion  port_xmit_wait                9000
	    The fabric is congested, and gives this port too few credits.
	EOF
	counters 0 --no-link
	expect_out <<<'all is zero on 1 port'
}

test_a_full_counter_is_not_quiet()
{
	twice 'a 0 mlx5_core 1 ok n=0'
	infiniband a link_downed=255 symbol_error=255
	counters 0 -i 1 -n 1
	has out link_downed 'at its maximum'
	lacks out symbol_error 'nothing moved'
	counters 0 -i 1 -n 1 --json
	expect_json '.counters[] | [.change, .rate, .saturated]' '[null,null,true]'
}

test_a_port_that_is_down_says_so()
{
	twice 'a 0 mlx5_core 1 down n=0' 'b 1 mlx5_core 1 ok n=0'
	infiniband a
	infiniband b
	counters 0 -i 1 -n 1
	expect_out <<-EOF
	TIME
	a/1 is not active: its state is down
	nothing moved on 2 ports
	EOF
	counters 0 --json
	expect_json '[.ports[].state]' '["down","active"]'
}

# RoCE runs on priority 0, and only 3 has PFC. The queues' counters are left out, and sysfs's.
test_priorities()
{
	twice 'a 0 mlx5_core 1 ok n=0'
	ethernet a eth0 'rx0_packets=1 rx_prio0_packets=12 rx_prio0_discards=0 rx_prio3_pause=0' \
		 'rx0_packets=9 rx_prio0_packets=3012 rx_prio0_discards=420 rx_prio3_pause=0'
	put infiniband/a/ports/1/counters link_downed=1
	counters 0 -i 1 -n 1 --json --all
	expect_json '.counters[] | [.kind, .name, .priority, .change, .source]' \
		'["warning","rx_prio0_discards",0,420,"ethtool"]
["congestion","rx_prio3_pause",3,0,"ethtool"]
["activity","rx_prio0_packets",0,3000,"ethtool"]
["unknown","n",null,0,null]'
	counters 0 --prometheus
	has out 'rdma_hw_rx_prio_packets_total{device="a",port="1",priority="0"} 12'
}

test_qede()
{
	twice 'q 0 qede 1 none'
	ethernet q eth0 'dcbx_mib_errors=1 rx_pfc_frames=5' 'dcbx_mib_errors=3 rx_pfc_frames=5'
	counters 0 -i 2 -n 1 --json
	expect_json '[.ports[].status, (.counters[] | .name, .rate)]' '["ok","dcbx_mib_errors",1]'
}

test_each_member_of_a_bond_stands_alone()
{
	twice 'a 0 mlx5_core 1 ok n=0'
	put infiniband/a/ports/1/gid_attrs/ndevs 0=bond0
	put net/bond0 lower_eth0= lower_eth1=
	ethernet a eth0 rx_prio3_pause=1
	ethernet a eth1 rx_prio3_pause={10,30}
	counters 0 --prometheus
	has out 'rdma_hw_rx_prio_pause_total{device="a",port="1",priority="3",member="eth0"} 1' \
	    'rdma_hw_rx_prio_pause_total{device="a",port="1",priority="3",member="eth1"} 10' \
	    'rdma_port_carrier_downs_total{device="a",port="1",member="eth0"} 2'
	counters 0 -i 1 -n 1 --json
	expect_json '[.ports[0].unread, (.counters[] | .member, .change)]' \
		"[\"the link's counters are unknown: Input/output error\",\"eth1\",20]"
	counters 0
	has out 'a/1 eth1  congestion'

	rm sys/class/net/bond0/lower_eth0
	counters 0 --prometheus
	has out 'priority="3",member="eth1"} 10' 'port="1",member="eth1"} 2'
}

# The port has no GID, and the kernel names eth0. All in device/net have dev_port 0.
test_the_uplink_among_representors()
{
	local name

	twice 'a 0 mlx5_core 1 ok n=0'
	on_pci a 0000:01:00.0
	for name in arep{1..4} rep{5..8}; do
		ethernet a "$name" vport_rx_packets=1
		put "infiniband/a/device/net/$name" dev_port=0 "ifindex=1${name#*rep}"
	done
	ethernet a eth0 rx_crc_errors_phy={77,977}
	put net/eth0 speed=400000
	put infiniband/a/device/net/eth0 dev_port=0

	# Also where the uplink is not the oldest
	for name in 2 99; do
		put infiniband/a/device/net/eth0 ifindex=$name
		counters 0 --prometheus
		has out 'netdev="eth0"' 'rdma_hw_rx_crc_errors_phy_total{device="a",port="1"} 77' \
		    'rdma_port_rate_bytes_per_second{device="a",port="1"} 50000000000'
		exits 0 "${ON_KERNEL[@]}" fabctl snapshot -i 1 -o -
		expect_json '.ports.items[0] | [.netdev, .rate.mbits, .link_counters.items[0].change]' \
			'["eth0",400000,900]'
	done
	counters 0 arep1
	has out rx_crc_errors_phy
}

test_the_ethernet_queue_has_its_own_metric()
{
	echo 'a 0 mlx5_core 1 ok n=0' >kernel
	ethernet a eth0 rx_out_of_buffer=5
	counters 0 --prometheus
	has out 'rdma_hw_rx_netdev_out_of_buffer_total{device="a",port="1"} 5'
	lacks out rdma_hw_rx_out_of_buffer
}

test_long_names_fit_the_screen()
{
	printf 'rocep202s0f0np0 0 mlx5_core 1 ok req_transport_retries_exceeded=%s rx_write_requests=%s\n--\n' \
	       0 0 2 50000000000 >kernel
	counters 0 -i 1 -n 1
	expect_out <<-EOF
	TIME
	KIND        COUNTER                            CHANGE   PER SECOND
	rocep202s0f0np0/1:
	error       req_transport_retries_exceeded          2          2.0
	    The peer or its QP is gone, or the path to it drops everything.
	activity    rx_write_requests              50000000000 50000000000.0
	    Peers write to memory here.
	EOF
}

test_a_failed_port_is_asked_nothing_more()
{
	echo 'a 0 mlx5_core 1 fails' >kernel
	ethernet a eth0 rx_crc_errors_phy=1
	counters 1 --all
	lacks out rx_crc_errors_phy
	expect "the requests" "$(xargs <kernel.log)" '1 17 24'
}

test_unreadable_port_counters_are_unknown()
{
	echo 'a 0 mlx5_core 1 ok n=0' >kernel
	infiniband a link_downed=3 symbol_error=4
	mkdir sys/class/infiniband/a/ports/1/counters/port_rcv_errors
	counters 0 --json
	expect_json '[.ports[0].unread, .counters[].name]' \
		"[\"the link's counters are unknown: port_rcv_errors: Is a directory\",\"link_downed\",\"symbol_error\"]"
}

# Only one function has the marker, and another refuses its counters.
test_nvswitch_management_ports()
{
	twice 'm0 0 mlx5_core 1 down n=0' 'm1 1 mlx5_core 1 ok n=0' 'rail 2 mlx5_core 1 ok n=0' \
	      's0 3 mlx5_core 1 ok n=0' 's1 4 mlx5_core 1 ok n=0'
	connectx_7 m0 0000:05:00.0 MLX:MN=MLNX
	connectx_7 m1 0000:05:00.1 MLX:MN=MLNX
	connectx_7 s0 0000:06:00.0 MLX:MN=MLNX
	connectx_7 s1 0000:06:00.1 MLX:MN=MLNX
	# The VPD of a NIC with one function is not read.
	connectx_7 rail 0000:18:00.0 SMDL=SW_MNG
	mkdir sys/class/infiniband/m0/ports/1/counters/symbol_error
	exits 1 "${ON_KERNEL[@]}" fabctl health --state state
	has state '"m0"'

	echo SMDL=SW_MNG >>sys/class/infiniband/m1/device/vpd
	counters 0 --prometheus
	expect "the functions" "$(grep -oP 'function="\K\w+' out | xargs)" \
	       'auxiliary auxiliary physical physical physical'
	has out 'rdma_hw_link_read_success{device="m0",port="1"} 1'
	doctor
	expect_json '[.ports[].device]' '["rail","s0","s1"]'
	exits 1 "${ON_KERNEL[@]}" fabctl health --state state --ports 4
	lacks out m0 m1
	lacks state '"m0"'
}

test_a_list_too_long_for_netlink()
{
	echo 'opa 0 hfi1 1 long' >kernel
	counters 1
	has err 'opa/1: cannot read the counters: Message too long'

	put infiniband/opa/ports/1/hw_counters PktDrop=12 RcResend=300 lifespan=10
	put infiniband/opa/hw_counters DcRecvErr=4 PktDrop=99 lifespan=10
	counters 0
	expect_out <<-EOF
	PORT   KIND        COUNTER             TOTAL
	opa/1  unknown     PktDrop                12
	opa/1  unknown     RcResend              300
	opa    unknown     DcRecvErr               4
	EOF
}

test_a_dead_peer_on_other_cards()
{
	cat >kernel <<-EOF
	b 0 bnxt_en 1 ok tx_pkts=74 to_retransmits=56 max_retry_exceeded=8
	e 1 efa 1 ok tx_bytes=90000 retrans_timeout_events=700 unresponsive_remote_events=12
	r 2 none 1 ok sent_pkts=45 retry_exceeded_err=1
	i 3 ice 1 ok Nak%20Sequence%20Error=3
	EOF
	put infiniband/e/hw_counters reg_mr_err=2
	counters 0 --json
	jq -r '.counters[] | "\(.kind) \(.name)"' out | diff - <(cat <<-EOF
	error max_retry_exceeded
	error unresponsive_remote_events
	error retry_exceeded_err
	warning to_retransmits
	warning retrans_timeout_events
	warning reg_mr_err
	warning Nak Sequence Error
	activity tx_pkts
	activity tx_bytes
	activity sent_pkts
	EOF
	)
}

test_levels()
{
	cat >kernel <<-EOF
	b 0 bnxt_en 1 ok active_qps=130 watermark_qps=130
	m 1 mana 1 ok current_rate=90000
	--
	b 0 bnxt_en 1 ok active_qps=2 watermark_qps=130
	m 1 mana 1 ok current_rate=90000
	EOF
	counters 0 --prometheus
	has out '# TYPE rdma_hw_active_qps gauge' '# TYPE rdma_hw_current_rate gauge' \
	    'rdma_hw_watermark_qps{device="b",port="1"} 130'
	lacks out _total
	counters 0 -i 1 -n 1
	expect_out <<-EOF
	TIME
	PORT  KIND        COUNTER           CHANGE   PER SECOND
	b/1   activity    active_qps         now 2            -
	EOF
	counters 0 -i 1 -n 1 --json
	expect_json '.counters[] | [.value, .level, .change, .reset]' '[2,true,null,false]'
}

test_notifications_without_marks()
{
	printf 'a 0 mlx5_core 1 ok np_cnp_sent=%s np_ecn_marked_roce_packets=%s\n--\n' \
	       100 7 2100 7 2200 107 >kernel
	counters 0 -i 1 -n 2 --json
	expect_json '.counters[] | select(.name == "np_cnp_sent").cause[:25]' \
		$'"No packet had an ECN mark"\n"Packets to this port arri"'
}
