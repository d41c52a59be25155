# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2016
# The alert rules treat each counter of each driver as its signal says. promtool runs them.

. "$TOP/tools/testing/fabctl/counters/prometheus.sh"

RULES=$shipped/prometheus/rdma-alerts.yml
FIRST_VALUE=1000

# Replaces the function of prometheus.sh, so that a counter's value tells its line in ./effects.
names_of()
{
	awk -F'|' -v driver="$1" -v first=$FIRST_VALUE '$1 == driver {
		gsub(/ /, "%20", $2); sub(/\[0-7]/, 3, $2); printf "%s=%d ", $2, first + NR - 1 }' effects
}

# Writes ./counters.json: each counter with its effect and the metric that fabctl gives it.
list_counters()
{
	"$FABCTL_BUILD/catalogue/unit-effects" >effects
	many_devices
	counters 0 --prometheus
	jq -Rn --rawfile effects effects --argjson first $FIRST_VALUE '
		([inputs | capture("^(?<value>rdma_hw_\\w+).* (?<key>\\d+)$")] | from_entries) as $metrics |
		$effects | rtrimstr("\n") | split("\n") | to_entries |
		map((.value | split("|")) as $row |
		    { id: ($row[:2] | join(" ")), effect: ($row[2:] | join("|")),
		      metric: ($metrics["\(.key + $first)"] // error("no metric for \($row)")) })' \
	   out >counters.json
}

# raise_each RULES [PATTERN]: each counter that matches rises on a device of its own, and must
# have its effect and no other. The two alerts left out here only repeat a recorded series.
raise_each()
{
	cat >effects.yml <<-'EOF'
	groups:
	  - name: effects
	    rules:
	      - record: effect
	        expr: >-
	          group by (device, effect) (
	          label_replace(ALERTS{alertname!~"RdmaPacketLoss|RdmaPauseStorm"},
	                        "effect", "$1", "alertname", "Rdma(.*)") or
	          label_replace(rdma:loss:rate5m, "effect", "$1", "sign", "(.*)") or
	          label_replace(rdma:paused:ratio5m, "effect", "$1", "paused_by", "(.*)") or
	          label_replace(rdma:traffic_bytes:rate5m, "effect", "$1", "direction", "(.*)"))
	EOF
	jq --arg rules "$1" --arg pattern "${2-}" '
		def wants($id; $condition; $samples):
			{ expr: "group(effect{device=\"\($id)\", \($condition)})", eval_time: "6m",
			  exp_samples: $samples };

		map(select(.id | test($pattern))) |
		{ rule_files: [$rules, "effects.yml"], tests: [{
			interval: "1m",
			input_series: map(
				{ series: "\(.metric){device=\"\(.id)\"}", values: "0+1000000x6" },
				{ series: "rdma_port_info{device=\"\(.id)\"}", values: "1x6" }),
			promql_expr_test: map(
				wants(.id; "effect!~\"\(.effect)\""; []),
				(select(.effect != "") |
				 wants(.id; "effect=~\"\(.effect)\""; [{ labels: "{}", value: 1 }])))
		}] }' counters.json >test.yml
	promtool test rules test.yml
}

# A rule with a misspelt name would pass its own test, and never fire.
names_exist()
{
	grep -ohP 'rdma_hw_\w+_total' "$@" | sort -u |
		matches -vxFf <(jq -r '.[].metric' counters.json) | diff /dev/null -
}

test_each_counter_has_the_effect_of_its_signal()
{
	list_counters
	raise_each "$RULES"
}

test_each_name_is_in_the_catalogue()
{
	list_counters
	names_exist "$RULES" "$shipped"/grafana/*
}

test_planted_mistakes_are_found()
{
	list_counters
	raise_each "$RULES" 'RetransSegs|RTO'

	sed 's/_rto_total/_retrans_segs_total/' "$RULES" >planted.yml
	refused 'irdma RetransSegs' 'effect!~' -- raise_each planted.yml RetransSegs
	refused 'irdma RTO' 'effect=~' -- raise_each planted.yml RTO

	sed 's/_rto_total/_rtos_total/' "$RULES" >planted.yml
	refused rdma_hw_rtos_total -- names_exist planted.yml
}
