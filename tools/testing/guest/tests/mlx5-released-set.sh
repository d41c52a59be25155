# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A bound set that is released during a read of its port counts once.
# device: mlx5-model
# stock: fails with FAIL: the read that met a release

readonly COUNTERS=/sys/class/infiniband/mlx5_0/ports/1/hw_counters

load mlx5_ib ib_uverbs
bind_sets mlx5_0 2
first=$(bound_sets mlx5_0 | sed -n 1p)
total=$(<$COUNTERS/out_of_buffer)

# The reader has had the first set, and waits for the second.
echo 0 >$COUNTERS/lifespan
intercept hold mlx5_ib:mlx5_ib_counter_update_stats 1
cat $COUNTERS/out_of_buffer >/tmp/answer &
reader=$!
wait_for "the held call" intercepted
rdma statistic qp unbind link mlx5_0/1 cntn "$first"
stop_intercepting
wait $reader
expect "the read that met a release" "$(</tmp/answer)" "$total"
pass
