# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The metrics and the alert rules, with Debian's promtool and node_exporter

. "$TOP/tools/testing/fabctl/counters/prometheus.sh"

test_format()
{
	cat >kernel <<-EOF
	a 0 mlx5_core 1 ok out_of_sequence=0 rx_read_requests=18446744073709551615
	b 1 erdma 1 ok out_of_sequence=2 cnpSent=3 cnp_sent=4
	c 2 mlx5_core 1 fails
	d 3 qede 1 none
	EOF
	counters 1 --prometheus
	has err 'c/1: cannot read the counters' "b/1: 'cnp_sent' is left out"
	sed -i /rdma_port_info/d out
	expect_out <<-EOF
	# HELP rdma_hw_read_success Whether the port's counters could be read.
	# TYPE rdma_hw_read_success gauge
	rdma_hw_read_success{device="a",port="1"} 1
	rdma_hw_read_success{device="b",port="1"} 1
	rdma_hw_read_success{device="c",port="1"} 0
	# HELP rdma_hw_cnp_sent_total A hardware counter that fabctl has no description of.
	# TYPE rdma_hw_cnp_sent_total counter
	rdma_hw_cnp_sent_total{device="b",port="1"} 3
	# HELP rdma_hw_out_of_sequence_total On mlx5_ib only: Packets that arrived out of sequence.
	# TYPE rdma_hw_out_of_sequence_total counter
	rdma_hw_out_of_sequence_total{device="a",port="1"} 0
	rdma_hw_out_of_sequence_total{device="b",port="1"} 2
	# HELP rdma_hw_rx_read_requests_total RDMA read requests received.
	# TYPE rdma_hw_rx_read_requests_total counter
	rdma_hw_rx_read_requests_total{device="a",port="1"} 18446744073709551615
	EOF
}

test_promtool_accepts_the_metrics()
{
	many_devices
	counters 0 --prometheus
	has out rdma_hw_vport_cq_overflow_total rdma_hw_ip4_in_discards_total \
		'rdma_hw_odd_name_here_total{device="r\"x\\e\\x0a\\xff",port="1"} 6'
	promtool check metrics <out
	expect "the messages" "$(<err)" ""
}

test_explain_takes_each_metric()
{
	many_devices
	counters 0 --prometheus
	grep -v 'no description' out | awk '$2 == "HELP" { print $3 }' >metrics
	has metrics rdma_hw_rx_prio_pause_total rdma_hw_rnr_sent_total rdma_hw_active_qps rdma_port_up
	xargs fabctl explain <metrics >/dev/null
}

test_ports()
{
	cat >kernel <<-EOF
	e 0 mlx5_core 1 ok n=1
	i 1 mlx5_core 1 ok n=1
	d 2 mlx5_core.sf 1 down n=1
	f 3 mlx5_core 1 fails
	EOF
	ethernet e eth0 rx_crc_errors_phy=0
	put infiniband/e 'fw_ver=28.39."1"'
	put infiniband/e/ports/1/gid_attrs/ndevs 0=eth0
	infiniband i
	infiniband f
	ethernet d eth2
	rm sys/class/net/eth2/ethtool
	counters 1 --prometheus
	grep -E '^rdma_(port|hw_link)' out | sed 's/,port="1"//' | diff - <(cat <<-'EOF'
	rdma_hw_link_read_success{device="e"} 1
	rdma_hw_link_read_success{device="i"} 1
	rdma_hw_link_read_success{device="d"} 0
	rdma_port_info{device="e",netdev="eth0",pci="",driver="mlx5_core",firmware="28.39.\"1\"",link_layer="ethernet",function="physical"} 1
	rdma_port_info{device="i",netdev="",pci="",driver="mlx5_core",firmware="",link_layer="infiniband",function="physical"} 1
	rdma_port_info{device="d",netdev="eth2",pci="",driver="mlx5_core.sf",firmware="",link_layer="ethernet",function="virtual"} 1
	rdma_port_info{device="f",netdev="",pci="",driver="mlx5_core",firmware="",link_layer="infiniband",function="physical"} 1
	rdma_port_up{device="e"} 1
	rdma_port_up{device="i"} 1
	rdma_port_up{device="d"} 0
	rdma_port_state{device="e"} 4
	rdma_port_state{device="i"} 4
	rdma_port_state{device="d"} 1
	rdma_port_physical_state{device="e"} 5
	rdma_port_physical_state{device="i"} 5
	rdma_port_physical_state{device="d"} 2
	rdma_port_rate_bytes_per_second{device="e"} 12500000000
	rdma_port_rate_bytes_per_second{device="i"} 25000000000
	rdma_port_carrier_downs_total{device="e"} 2
	rdma_port_carrier_downs_total{device="d"} 2
	EOF
	)
}

test_ports_without_a_cable_of_their_own()
{
	printf '%s\n' 'e 0 mlx5_core '{1,2,3}' ok n=1' 'smi 1 mlx5_core 1 auxiliary n=1' >kernel
	put infiniband/e/ports/2 link_layer=Ethernet
	put infiniband/e/ports/3 link_layer=Ethernet
	put infiniband/e/ports/3/gids 0=fe80::1
	counters 0 --prometheus
	expect "the functions" "$(grep -oP 'function="\K\w+' out | xargs)" 'physical virtual physical auxiliary'
}

test_the_audit_judges_only_what_it_can()
{
	save 'fresh | link.up = false'
	roce 0 check --prometheus
	has out 'rdma_audit_success 1'
	lacks out 'rdma_audit_passed{'

	save 'idle | link |= (.pfc = hidden | .pause = hidden | .dcqcn = hidden)'
	roce 1 check --prometheus
	has out 'rdma_audit_success 0'
	lacks out 'rdma_audit_passed{'
}

test_audit()
{
	save 'lag | pfc([]) | member.pfc.priorities = []'
	roce 1 check --json
	jq -r '[.ports[0].findings[] | "rule=\"\(.rule)\",severity=\"\(.severity)\"}"] |
	       group_by(.)[] | "\(.[0]) \(length)"' out | sort >wanted
	grep -q 'error"} 2$' wanted
	roce 1 check --prometheus
	has out 'rdma_audit_success 1' 'rdma_audit_passed{device="mlx5_0",port="1"} 0'
	grep -o 'rule=.*' out | sort | diff wanted -
	promtool check metrics <out

	save 'idle | pfc([])'
	echo 'flow-control = none' >profile
	roce 0 check --prometheus -c profile -o audit.prom
	has audit.prom 'rdma_audit_passed{device="mlx5_0",port="1"} 1'

	echo '[mlx5_7]' >>profile
	roce 1 check --prometheus -c profile -o audit.prom
	has audit.prom 'rdma_audit_success 0'

	echo nonsense >profile
	exits 2 fabctl roce check --prometheus -c profile -o audit.prom
	has err 'profile:1'
	has audit.prom 'rdma_audit_success 0'
	lacks audit.prom rdma_audit_passed

	roce 2 check -o audit.prom
	roce 2 check --prometheus --json
}

# A profile that nobody writes stands in for a NIC that never answers.
test_an_audit_that_hangs()
{
	mkfifo profile
	echo 'rdma_audit_passed 1' >audit.prom
	exits 1 fabctl roce check --prometheus -c profile -o audit.prom
	has err 'timed out'
	expect "the metrics" "$(grep -v '^#' audit.prom)" 'rdma_audit_success 0'
}

test_file()
{
	mkdir metrics
	echo 'a 0 x 1 ok n=1' >kernel
	counters 0 --prometheus -o metrics/rdma.prom
	[[ ! -s out ]]
	ln metrics/rdma.prom opened

	echo 'a 0 x 1 ok n=2' >kernel
	counters 0 --prometheus -o metrics/rdma.prom
	has metrics/rdma.prom 'rdma_hw_n_total{device="a",port="1"} 2'
	has opened 'rdma_hw_n_total{device="a",port="1"} 1'
	counters 2 --prometheus -o missing/rdma.prom
	has err 'cannot write missing/rdma.prom: No such file or directory'

	echo 'errno 24' >kernel
	counters 1 --prometheus -o metrics/rdma.prom
	has metrics/rdma.prom 'rdma_hw_read_success{device="unknown",port="unknown"} 0'
	lacks metrics/rdma.prom rdma_hw_n_total
	promtool check metrics <metrics/rdma.prom

	echo 'a 0 x 1 fails' >kernel
	counters 1 --prometheus -o metrics/rdma.prom
	has metrics/rdma.prom 'rdma_hw_read_success{device="a",port="1"} 0'

	echo -- >kernel
	counters 3 --prometheus -o metrics/rdma.prom
	lacks metrics/rdma.prom rdma_hw
	expect "the directory" "$(ls -A metrics)" rdma.prom
}

# With the service's own command, but for the directory
test_node_exporter_serves_the_file()
{
	local words address

	words_of fabctl-counters node-exporter
	mkdir node-exporter
	many_devices
	counters 0 "${words[@]:1}"

	start_exporter node-exporter
	exits 0 curl -fsS --noproxy '*' "http://$address/metrics"
	has out 'node_textfile_scrape_error 0'
	grep -E '^node_textfile_mtime_seconds\{file="(.*/)?rdma_hw[.]prom"' out
	diff <(grep -h rdma_hw_ node-exporter/* | sort) <(grep rdma_hw_ out | sort)
}

test_alert_rules()
{
	promtool check rules "$shipped/prometheus/rdma-alerts.yml"
	promtool test rules "$FABCTL_TESTS"/counters/alerts-*test.yml
	grep -oP 'alert: \K\w+' "$shipped/prometheus/rdma-alerts.yml" | sort >alerts
	grep -ohP 'alertname(: |=")\K\w+' "$FABCTL_TESTS"/counters/alerts-*test.yml | sort -u |
		diff alerts -
}

# One rise of any of them is a request that failed. Each has a device of its own here.
test_each_error_of_a_transport_alerts()
{
	fabctl explain --all --json | jq -s --arg rules "$shipped/prometheus/rdma-alerts.yml" '
		[.[] | ., .others[]? | select(.kind == "error" and (.driver | test("_ib$|bnxt_re"))) |
		 .names[] | select(test("out_of_buffer") | not)] | unique |
		{ rule_files: [$rules], tests: [{
			interval: "1m",
			input_series: map({ series: "rdma_hw_\(.)_total{device=\"\(.)\"}", values: "0x3 1x3" }),
			promql_expr_test: [{
				expr: "count by (device) (ALERTS)", eval_time: "6m",
				exp_samples: map({ labels: "{device=\"\(.)\"}", value: 1 })
			}]
		}] }' >errors.yml
	has errors.yml remote_op_err res_rx_invalid_rkey requester_retries_exceeded
	promtool test rules errors.yml
}

# Every counter of the rules falls for good, dips, is too high once, is reset, or keeps falling.
test_no_fall_alerts()
{
	grep -oP 'rdma_\w+_total' "$shipped/prometheus/rdma-alerts.yml" | sort -u >names
	echo rdma_hw_res_rx_invalid_rkey_total >>names
	has names rdma_hw_cq_overflow_total rdma_hw_link_down_events_phy_total
	jq -Rn --arg rules "$shipped/prometheus/rdma-alerts.yml" '
		{ falls: "900000000x9 899999993x20", dips: "900000000x9 899999993 900000000x19",
		  spikes: "900000000x9 900000007 900000000x19", reset: "900000000x9 0x20",
		  sinks: "900000000-1x30" } as $shapes |
		{ rule_files: [$rules], tests: [{
			interval: "1m",
			input_series: ([inputs as $name | $shapes | to_entries[] |
					{ series: "\($name){device=\"\(.key)\"}", values: .value }] +
				       [$shapes | keys[] |
					{ series: "rdma_port_info{device=\"\(.)\"}", values: "1x30" }]),
			promql_expr_test: [{
				expr: "count_over_time(ALERTS{alertstate=\"firing\"}[30m])",
				eval_time: "30m", exp_samples: []
			}]
		}] }' names >falls.yml
	promtool test rules falls.yml
}

# A rule with a misspelt name would pass its own test, and never fire.
test_alerts_name_what_exists()
{
	local name

	many_devices
	counters 0 --prometheus -o metrics
	save fresh
	exits 1 fabctl roce check --from host.json --prometheus -o audit
	cat metrics audit >all
	grep -ohP 'rdma_(hw|port|audit)_\w+' "$shipped"/{prometheus,grafana}/* | sort -u |
		while read -r name; do
			has all "# TYPE $name "
		done
	grep -oP 'fabctl explain \K[\w ]+' "$shipped/prometheus/rdma-alerts.yml" | xargs fabctl explain
}
