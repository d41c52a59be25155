# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The metrics and the alert rules, with Debian's promtool and node_exporter

. "$TOP/tools/testing/fabctl/counters/fake-kernel.sh"

PATH=$CACHE/prometheus/usr/bin:$PATH
shipped=$TOP/tools/fabctl/counters

# names_of DRIVER: all that the catalogue has, as NAME=7
names_of()
{
	jq -rs --arg driver "$1" '[.[] | select(.driver == $driver).names[] | gsub(" "; "%20") |
				   sub("\\[0-7]"; "3") + "=7"] | join(" ")' catalogue
}

# Every name of the catalogue, and some that it lacks
many_devices()
{
	fabctl explain --all --json >catalogue
	ethernet mlx5_0 eth0 "$(names_of mlx5_core)"
	ethernet qedr0 eth4 "$(names_of qede)"
	# shellcheck disable=SC2046
	infiniband hfi1_0 $(names_of ib_core)
	cat >kernel <<-EOF
	mlx5_0 0 mlx5_core 1 ok $(names_of mlx5_ib)
	mlx5_0 0 mlx5_core 2 ok $(awk '/^[^#]/ { printf "vport_%s=8 ", $1 }' "$VECTORS/mlx5-q-counters.txt")
	irdma0 1 ice 1 ok $(names_of irdma)
	hfi1_0 2 hfi1 1 ok RcResend=3 TxWaitVL0=4
	r%22x%5ce%0a%ff 3 none 1 ok duplicate_request=5 odd-name%20here=6
	qedr0 4 qede 1 none
	bnxt_re0 5 bnxt_en 1 ok $(names_of bnxt_re)
	efa0 6 efa 1 ok $(names_of efa)
	mana_0 7 mana 1 ok $(names_of mana_ib)
	rxe0 8 none 1 ok $(names_of rdma_rxe)
	EOF
}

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
	grep -v 'no description' out | awk '$2 == "HELP" && $3 != "rdma_hw_read_success" { print $3 }' >metrics
	has metrics rdma_hw_rx_prio_pause_total rdma_hw_rnr_sent_total rdma_hw_active_qps
	xargs fabctl explain <metrics >/dev/null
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
	expect "the folder" "$(ls -A metrics)" rdma.prom
}

# With the service's own command, but for the folder
test_node_exporter_serves_the_file()
{
	local words address

	read -ra words < <(sed -n 's|/var/lib/prometheus/||; s|^ExecStart=.*/fabctl counters||p' \
			   "$shipped/fabctl-counters.service")
	mkdir node-exporter
	many_devices
	counters 0 "${words[@]}"

	: >exporter.log
	prometheus-node-exporter --web.listen-address=127.0.0.1:0 --collector.disable-defaults \
		--collector.textfile --collector.textfile.directory=node-exporter 2>exporter.log &
	at_exit "kill $!; wait $!"
	wait_for node_exporter grep -q 'msg="Listening on"' exporter.log
	address=$(grep -om1 '127\.0\.0\.1:[1-9][0-9]*' exporter.log)

	exits 0 curl -fsS --noproxy '*' "http://$address/metrics"
	has out 'node_textfile_scrape_error 0'
	grep -E '^node_textfile_mtime_seconds\{file="(.*/)?rdma_hw[.]prom"' out
	diff <(grep -h rdma_hw_ node-exporter/* | sort) <(grep rdma_hw_ out | sort)
}

test_alert_rules()
{
	promtool check rules "$shipped/rdma-alerts.yml"
	promtool test rules "$FABCTL_TESTS/counters/alerts-test.yml"
}

# A rule with a misspelt name would pass its own test, and never fire.
test_alerts_name_what_exists()
{
	local name

	many_devices
	counters 0 --prometheus
	grep -o 'rdma_hw_\w*' "$shipped/rdma-alerts.yml" | sort -u | while read -r name; do
		has out "$name{"
	done
	grep -oP 'fabctl explain \K[\w ]+' "$shipped/rdma-alerts.yml" | xargs fabctl explain
}
