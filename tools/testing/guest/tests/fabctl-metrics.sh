# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The metrics of real ports and of their audit, their cost, and what is written when a
# NIC hangs. Its command outlasts the test, unless the NIC is then taken off the bus.
# device: mlx5-model,dcb=on,cmd-timeout-ms=600000
# device: mlx5-model,ib=on
# drivers: stock
# stock: passes
# timeout: 400
# expect-log: set_port_caps_atomic
# expect-log: 0000:01:00.0: (poll_health|print_health_info|mlx5_health_try_recover)
# expect-log: 0000:01:00.0: (mlx5_error_sw_reset|NIC IFC still|mlx5_wait_for_pages)

load_roce mlx5_ib
bring_up eth0 192.0.2.1
exits 0 fabctl counters --prometheus
has out 'rdma_port_up{device="mlx5_0",port="1"} 1' 'rdma_hw_link_read_success{device="mlx5_1",port="1"} 1' \
    "rdma_port_rate_bytes_per_second{device=\"mlx5_0\",port=\"1\"} $(($(</sys/class/net/eth0/speed) * 125000))" \
    "rdma_port_info{device=\"mlx5_0\",port=\"1\",netdev=\"eth0\",pci=\"0000:01:00.0\",driver=\"mlx5_core\",firmware=\"$(</sys/class/infiniband/mlx5_0/fw_ver)\""

mkdir -p /etc/fabctl
at_exit 'rm -f /etc/fabctl/roce.conf'
printf '%s\n' 'dscp = 26' 'priority = 3' >/etc/fabctl/roce.conf
exits 1 fabctl roce check --prometheus
has out 'rdma_audit_success 1' 'rdma_audit_passed{device="mlx5_0",port="1"} 0' 'severity="error"'
exits 0 fabctl roce apply --yes
exits 0 fabctl roce check --prometheus -o audit.prom
has audit.prom 'rdma_audit_passed{device="mlx5_0",port="1"} 1'

ethernet=$(least_commands fabctl counters --prometheus mlx5_0)
infiniband=$(CARD=0000:02:00.0 least_commands fabctl counters --prometheus mlx5_1)
audit=$(least_commands fabctl roce check --prometheus)
echo "firmware commands: Ethernet $ethernet, InfiniBand $infiniband, the audit $audit"
((ethernet <= 36 && infiniband <= 36 && audit <= 70)) || fail "the cost"
hold_qp mlx5_0 20
expect "the audit's cost beside QPs" "$(least_commands fabctl roce check --prometheus)" "$audit"
release_qp

fabctl counters --prometheus -o hw.prom
mlx5ctl fault hang
exits 1 fabctl counters --prometheus -o hw.prom
has err 'mlx5_0/1: cannot read the counters: timed out waiting for the NIC or a kernel lock'
has hw.prom 'rdma_hw_read_success{device="mlx5_0",port="1"} 0' 'rdma_port_info{device="mlx5_0"' \
    'rdma_hw_read_success{device="mlx5_1",port="1"} 1' 'rdma_hw_link_downed_total{device="mlx5_1"'
lacks hw.prom '_total{device="mlx5_0"' 'rdma_port_up{device="mlx5_0"'

mlx5ctl dead 1
wait_for "mlx5_0 to go" test ! -e /sys/class/infiniband/mlx5_0
mlx5ctl fault none
mlx5ctl dead 0
wait_for "the counters of mlx5_0" has_counters mlx5_0/1
pass
