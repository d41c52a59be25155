# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fabctl roce check on saved hosts

. "$FABCTL_TESTS/roce/lib.sh"

rows()
{
	grep '^[^#]' "$FABCTL_TESTS/roce/rules.txt"
}

test_each_rule_fires_and_spares_its_near_miss()
{
	local row wanted change options status found

	while read -r row; do
		wanted=$(sed -E 's/^-[a-z-]+ //; s/ ?;.*//' <<<"$row")
		change=${row#* ; }
		read -ra options <<<"${row##*;}"
		if [[ ${options[0]-} == *=* ]]; then
			tr , '\n' <<<"${options[*]}" >profile
			options=(-c profile)
		fi
		save "${change% ;*}"
		status=0
		fabctl roce check --from host.json "${options[@]}" >out || status=$?
		found=$(sed -En 's/^  (error|note|unknown) \[([a-z-]+)\].*/\1:\2/p' out | xargs)
		check "$row" "$status $found" "$([[ $wanted == error* ]] && echo 1 || echo 0) $wanted"
	done < <(rows)
}

test_each_rule_has_both_and_is_in_the_manual()
{
	names_of rule >rules
	has rules pfc-off unread
	rows | grep -oP '^[a-z]+:\K[a-z-]+' | sort -u | diff rules -
	rows | grep -oP '^-\K[a-z-]+' | sort -u | diff rules -
	sed -n '/^## The rules/,/^## JSON/p' "$TOP/Documentation/fabctl-roce.md" |
		grep -oP '^[|] `\K[a-z-]+' | sort | diff rules -
}

test_verdicts()
{
	save .
	roce 0 check --json
	expect_json '[.passed, .ports[0].verdict, .traffic_checked, .switch_checked]' \
		    '[true,"lossless",true,false]'
	roce 0 check --lossy
	says "is unproven"
	save 'qps({}) | qps({ dscp: 48 })'
	roce 0 check
	says "is unproven"
	save 'link.mbits = 400000'
	roce 0 check
	says "is unproven"
	save 'link.traffic = { unknown: "a lock of the kernel or the card held that up" }'
	roce 0 check
	says "is unproven"
	save 'link.traffic = { unknown: "the counters were reset meanwhile" }'
	roce 0 check
	says "is lossless: 0 errors, 0 notes, 1 unknown"
	save 'port.cm = hidden'
	roce 0 check
	says "is unproven: 0 errors, 0 notes, 1 unknown" "default ToS: a reason"
	save 'pcp | link.app.dscp[48] = 6'
	roce 0 check
	says "is unproven" "priority 3? >"
	save 'idle | link.pfc = hidden | link.pause = hidden | link.dcqcn = hidden'
	roce 1 check
	says "could not be read: 0 errors"
	save 'fresh | tos(106) | link.dcbx.owner = "firmware" | link.up = false'
	roce 0 check
	says "(eth0, down) is unproven"
}

test_a_netdev_back_from_a_pod_is_unproven()
{
	save 'idle | pcp'
	roce 0 check --dscp 26 --priority 3
	says "is unproven" "priority ? >" "network namespace" "dcb app add dev eth0 dscp-prio 26:3"
	roce 0 show
	says "trust unknown: the kernel lists no DSCP"
	roce 0 show --conf
	has out "dscp = 26" "priority = 3" "flow-control = pfc" "trust = keep"
	roce 0 apply --dscp 26 --priority 3 --dry-run --json
	expect_json '[.ports[0].changes[] | [.setting, .takes_link_down]]' '[["trust",false]]'
}

test_a_forced_tos_leads_the_path()
{
	local file=/sys/class/infiniband/mlx5_0/tc/1/traffic_class

	save 'forced(106) | tos(0)'
	roce 0 check --dscp 26 --priority 3
	says "is lossless" "forced ToS 106 > DSCP 26 > priority 3"
	roce 0 show
	says "forced ToS 106 for all QPs" "default ToS 0"
	roce 0 apply --dscp 26 --priority 3 --dry-run
	says "default ToS: 0 -> 106 The driver forces ToS 106"

	save 'forced(162) | qps({ dscp: 40 })'
	roce 1 check --dscp 26 --priority 3
	says "forced ToS 162 > DSCP 40 > priority 5" "[queue-pairs]" "echo 106 >$file"
	lacks out NCCL_IB_TC
	roce 1 apply --dscp 26 --priority 3 --dry-run
	says "nothing was changed, since the driver forces ToS 162" "$file"

	save 'by_address(106)'
	roce 0 check
	says "is unproven" "ToS 106? >"
	roce 0 show
	says "forced ToS 106 for dst_ip=192.0.2.0/24"
	roce 0 show --json
	expect_json '.roce.ports[0].forced_tos' \
		    '{"tos":null,"rules":[{"match":"dst_ip=192.0.2.0/24","tos":106}]}'
}

test_a_stray_queue_pair_names_its_process_and_the_setting()
{
	save 'qps({ pid: 4711, dscp: 0 })'
	roce 1 check --json
	expect_json '.ports[0].findings[0] | [.pid, .commands]' \
		    '[4711,["export NCCL_IB_TC=106 UCX_IB_TRAFFIC_CLASS=106"]]'
	save 'only_vlan(3) | qps({ gid: 2 })'
	roce 1 check
	says "with SL 0" "export NCCL_IB_SL=3 UCX_IB_SL=3"
	lacks out GID_INDEX
	save 'only_vlan(3) | qps({ gid: 1, sl: 3 })'
	roce 1 check
	says "export NCCL_IB_GID_INDEX=2 UCX_IB_GID_INDEX=2"
}

test_a_class_of_its_own_does_not_put_roce_above_the_rest()
{
	save 'link.ets |= (.class_of[] = 0 | .scheduling[] = "strict" | .scheduling[0] = "ets" |
			   .share[0] = 100)'
	roce 1 check
	says "dcb ets set dev eth0 prio-tc 3:3 tc-tsa 3:ets tc-bw all:0 0:50 3:50"
}

test_functions_of_a_card_share_its_findings()
{
	save 'pfc([]) | vf("a") | vf("b")'
	roce 1 check
	expect "commands" "$(grep -c 'dcb pfc set dev eth0' out)" 1
	says "b/1 (vb) is broken" "shares 1 finding with a port above"
	roce 1 check eth0 --json
	expect_json '[.ports[].device]' '["mlx5_0"]'
	roce 1 check vb a/1 --json
	expect_json '[.ports[].device]' '["a","b"]'
	roce 3 check eth9
	says "no RoCE port belongs to 'eth9'"
}

test_names_stay_text()
{
	# shellcheck disable=SC2016
	save 'fresh | link.netdev = "a;$(b)\u001b\u0027c" | port.device = "x y"'
	roce 1 check
	has out "dev 'a;\$(b)\\x1b'\\''c'" "rdma_cm/'x y'/ports"
	lacks out $'\e'
}

test_all_but_commands_fit_80_columns()
{
	save 'fresh | bond | port.device = "rocep193s0f0" | link.netdev = "enp193s0f0np0"'
	roce 1 check
	grep -v '^      [a-z]' out | awk 'length > 80' | diff /dev/null -
	roce 0 show
	awk 'length > 80' out | diff /dev/null -
	roce 0 apply --dscp 26 --priority 3 --dry-run
	awk 'length > 80' out | diff /dev/null -
}

test_a_saved_host_of_version_1_opens_whole()
{
	exits 0 fabctl roce show --json --from "$VECTORS/host-v1.json"
	expect_json '[.roce.ports[0].forced_tos, .paths[0].tos_forced]' '[null,false]'
	jq -c 'del(.roce.ports[].forced_tos, .paths[].tos_forced)' out >shown
	jq -c 'del(.license)' "$VECTORS/host-v1.json" | diff - shown
	printf '\xef\xbb\xbf' | cat - <(jq . "$VECTORS/host-v1.json" | sed 's/$/\r/') >host.json
	roce 0 check
}

test_bad_saved_hosts()
{
	local change cause

	while IFS=';' read -r change cause; do
		save "$change"
		roce 2 check
		says "cannot load host.json as a saved host" "$cause"
	done <<-'EOF'
	del(.roce);.roce is not an object
	.version = 3;its version is 3
	.format = "x";not written by 'fabctl snapshot' or 'fabctl roce show --json'
	link.app.dscp[5] = 8;.roce.ports[0].links[0].app.dscp[5] is not a number from 0 to 7
	link.pfc.priorities = 8;priorities is not a list
	del(port.cm.tos);tos is not a number
	port.links = [];mlx5_0 has no link
	EOF
	echo '{"format"' >host.json
	roce 2 check
	truncate -s 129M host.json
	roce 2 check
	says "larger than the limit of 128 MiB"
	save 'del(link.pfc)'
	roce 0 check
	says "PFC: the file lacks it"
}
