# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The model counts commands, and each of its faults reaches the driver and ends.
# device: mlx5-model,cmd-timeout-ms=2000
# clock: instructions
# stock: passes
# expect-log: QUERY_Q_COUNTER|Recovered [0-9]+ EQEs|completion arrived after timeout

try_faults()
{
	local fault

	for fault in status delivery hang; do
		mlx5ctl fault "$fault"
		refused error -- rdma statistic show link mlx5_0/1
		mlx5ctl fault none
		expect "after the fault '$fault'" "$(netlink_counters mlx5_0/1)" "$wanted"
	done

	mlx5ctl fault no-irq
	expect "without an interrupt" "$(netlink_counters mlx5_0/1)" "$wanted"
	dmesg | grep 'recovered after timeout'
}

load mlx5_ib
wanted=$(netlink_counters mlx5_0/1)
expect "queries for one read" "$(cost_in 'mlx5ctl commands 0x773' netlink_counters mlx5_0/1)" 1
without_poll try_faults
pass
