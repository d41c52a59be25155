# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A read costs three commands and one for each bound set, and lifespan 0 is fresh.
# device: mlx5-model
# stock: fails with a sweep of 4 sets; netlink with 4 sets

dir=/sys/class/infiniband/mlx5_0/ports/1/hw_counters

# The first read starts a lifespan, and the sweep falls within it.
sweep()
{
	echo 0 >$dir/lifespan
	cat $dir/out_of_buffer
	echo 10000 >$dir/lifespan
	cat $dir/*
}

# The least of three runs, since the netdev can only add commands
cost()
{
	for _ in 1 2 3; do
		cost_in counter_commands "$@"
	done | sort -n | sed -n 1p
}

# No process is started, so that several reads fall into one jiffy.
read_100_times()
{
	for _ in {1..100}; do
		read -r _ <$dir/rx_write_requests
	done
}

total()
{
	netlink_counters mlx5_0/1 | sed -n 's/^out_of_buffer //p'
}

load mlx5_ib ib_uverbs
check "a sweep" "$(cost sweep)" 3
check "netlink" "$(cost rdma statistic show)" 3

bind_sets mlx5_0 4
check "a sweep of 4 sets" "$(cost sweep)" 7
check "netlink with 4 sets" "$(cost rdma statistic show)" 7

rdma statistic set link mlx5_0/1 optional-counters cc_rx_cnp_pkts
check "optional counters in a sweep" "$(cost_in 'mlx5ctl commands 0x93b' sweep)" 0
rdma statistic unset link mlx5_0/1 optional-counters

# Each of the five sets rises by one.
before=$(total)
mlx5ctl add 0x180 1
check "netlink within a lifespan" "$(total)" $((before + 5))
echo 0 >$dir/lifespan
mlx5ctl add 0x180 1
check "sysfs with lifespan 0" "$(<$dir/out_of_buffer)" $((before + 10))

release_qp
check "100 reads with lifespan 0" "$(cost read_100_times)" 300
pass
