# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Each query of the dashboard, on a real Prometheus that scrapes a real node_exporter

. "$TOP/tools/testing/fabctl/counters/prometheus.sh"

# answers QUERY: with some series, which are then in ./out
answers()
{
	curl -sS --noproxy '*' "http://$address/api/v1/query" --data-urlencode "query=$1" >out
	grep -q '"result":\[{' out
}

# Port a loses packets, has a bad cable and is paused. Port b is healthy, and c is down.
write_counters()
{
	cat >kernel <<-EOF
	a 0 mlx5_core 1 ok out_of_sequence=$1 req_transport_retries_exceeded=$1 np_ecn_marked_roce_packets=$1 rp_cnp_handled=$1
	b 1 mlx5_core 1 ok out_of_sequence=5
	c 2 mlx5_core 1 down out_of_sequence=0
	EOF
	ethernet a eth0 "rx_crc_errors_phy=$1 link_down_events_phy=$1 rx_prio3_pause_duration=$1 rx_prio0_discards=$1"
	infiniband b "port_xmit_data=$1" link_downed=0 port_rcv_errors=0
	infiniband c
	words_of fabctl-counters metrics
	counters 0 "${words[@]:1}"
}

test_every_query_has_an_answer()
{
	local host title query

	mkdir metrics
	write_counters 1
	save fresh
	words_of fabctl-audit metrics
	exits 1 fabctl "${words[@]}" --from host.json
	start_exporter metrics
	host=$address

	sed '/^    interval:/d; /^ *for: 1m/d' "$shipped/prometheus/rdma-alerts.yml" >rules.yml
	cat >prometheus.yml <<-EOF
	global: { scrape_interval: 200ms, evaluation_interval: 200ms }
	rule_files: [rules.yml]
	scrape_configs: [{ job_name: node, static_configs: [{ targets: ["$host"] }] }]
	EOF
	serve prometheus --config.file=prometheus.yml --storage.tsdb.path=data
	wait_for "a few scrapes" answers 'count_over_time(rdma:port:watched[1m]) > 2'
	write_counters 1000

	jq -r '.panels[] | .title as $title | .targets[]? | "\($title)\t\(.expr)"' \
	   "$shipped/grafana/rdma-dashboard.json" >queries
	has queries 'Most loss' Errors
	while IFS=$'\t' read -r title query; do
		wait_for "an answer for the panel '$title'" answers "${query//\$host/$host}"
		case $title in
		Most*)		expect_json '[.data.result[].metric.device]' '["a"]' ;;
		'Ports up')	expect_json '.data.result[0].value[1]' '"2"' ;;
		'Link rate')	expect_json '[.data.result[].value[1]] | sort' \
					    '["0","100000000000","200000000000"]' ;;
		Errors)		has out '"counter":"req_transport_retries_exceeded"' ;;
		esac
	done <queries

	query=$(grep -oP 'label_values\(\K\w+(?=, instance)' "$shipped/grafana/rdma-dashboard.json")
	answers "$query{instance=\"$host\"}"
	exits 0 curl -fsS --noproxy '*' "http://$address/api/v1/rules"
	expect_json '[.data.groups[].rules[].health] | unique' '["ok"]'
}
