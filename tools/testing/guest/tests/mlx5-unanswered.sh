# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A poll that is never answered holds up no other set, card or reset, and is not
# joined by more. The first card's timeout is longer than this test may run.
# device: mlx5-model,cmd-timeout-ms=600000
# device: mlx5-model,cmd-timeout-ms=2000
# stock: fails with FAIL: the driver does not poll
# timeout: 400
# expect-log: QUERY_Q_COUNTER|Recovered [0-9]+ EQEs|completion arrived after timeout
# expect-log: 0000:01:00.0|mlx5_0

first()
{
	CARD=0000:01:00.0 mlx5ctl "$@"
}

second()
{
	CARD=0000:02:00.0 mlx5ctl "$@"
}

timeouts()
{
	dmesg | matches -c 'QUERY_Q_COUNTER.* timeout\. Will cause'
}

load mlx5_ib ib_uverbs
[[ -e /sys/module/mlx5_ib/parameters/q_counter_poll ]] || fail "the driver does not poll"
wanted=$(netlink_counters mlx5_1/1)

first fault hang "$(port_set mlx5_0/1)"
until_it_rises first commands 0x773
until_it_rises second commands 0x773
expect "the other card" "$(netlink_counters mlx5_1/1)" "$wanted"
bind_sets mlx5_0 1
rdma statistic qp show link mlx5_0/1 | grep -q out_of_buffer
release_qp

# The driver finds the firmware dead, and starts it again.
first dead 1
wait_for "mlx5_0 to go" test ! -e /sys/class/infiniband/mlx5_0
first fault none
first dead 0
wait_for "the counters of mlx5_0" has_counters mlx5_0/1
expect_q_counters mlx5_0/1 "$(model_q_counters "$(port_set mlx5_0/1)")"

# Nine sets are due, but each timeout costs a command slot.
own=$(port_set mlx5_1/1)
bind_sets mlx5_1 8
wanted=$(netlink_counters mlx5_1/1)
second fault hang
before=$(second commands 0x773)
until_it_rises timeouts
expect "the commands left hanging" $(($(second commands 0x773) - before)) 1
second fault none
until_it_rises second queries "$own"
expect "after the timeout" "$(netlink_counters mlx5_1/1)" "$wanted"
release_qp

second fault hang
until_it_rises second commands 0x773
rmmod mlx5_ib
second fault none
use_drivers stock
expect "the objects left" "$(second objects)" 0
pass
