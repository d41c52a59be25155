# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Among ten thousand QPs the doctor finds the one in error, and a watch stays cheap.
# device: mlx5-model,dcb=on
# drivers: stock
# stock: passes
# kernel: 7.3
# timeout: 600

load_roce mlx5_ib
bring_up eth0 192.0.2.1
ip neighbour replace 192.0.2.2 dev eth0 lladdr 02:00:00:00:00:02
PEER='192.0.2.2 3 106 0' hold_qp mlx5_0 10000
read -ra numbers <<<"${qpn:?}"
mlx5ctl break "${numbers[9000]}"

exits 1 fabctl doctor -i 0.01 --json
expect_json '[.ports[].queue_pairs, (.findings[] | .rule, .pid, .peer, .processes[].queue_pairs[].number)]' \
	    "[10000,\"qp-error\",${qp_holder:?},\"192.0.2.2\",${numbers[9000]}]"

first_sample doctor --watch
cost=$(least_commands next_sample)
((cost <= 31)) || fail "a quiet sample took $cost firmware commands."
end_watch
exits 0 fabctl snapshot -i 0.01 -o host.json
exits 1 fabctl doctor --from host.json --json
expect_json '[.ports[].queue_pairs, .findings[].rule]' '[10000,"qp-error"]'
pass
