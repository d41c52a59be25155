# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A poll that is never answered blocks no other set, NIC or reset, and no further
# polls queue up behind it. The first NIC's timeout is longer than this test may run.
# device: mlx5-model,cmd-timeout-ms=600000
# device: mlx5-model,cmd-timeout-ms=2000
# clock: instructions
# stock: fails with FAIL: the driver does not poll
# mutate: q_sets.c s/err == -ETIMEDOUT/false/
# mutant: fails with FAIL: the commands left hanging
# timeout: 400
# expect-log: QUERY_Q_COUNTER|Recovered [0-9]+ EQEs|completion arrived after timeout
# expect-log: 0000:01:00.0: (poll_health|print_health_info|mlx5_health_try_recover)
# expect-log: 0000:01:00.0: (mlx5_error_sw_reset|NIC IFC still|mlx5_wait_for_pages)

first()
{
	CARD=0000:01:00.0 mlx5ctl "$@"
}

second()
{
	CARD=0000:02:00.0 mlx5ctl "$@"
}

has_timed_out()
{
	(($(dmesg | matches -c '0000:02:00.0.*QUERY_Q_COUNTER.* timeout\. Will cause')))
}

# hang first|second [SET]: $before counts the queries until then
hang()
{
	"$1" fault hang "${@:2}"
	before=$("$1" commands 0x773)
}

# has_queried first|second
has_queried()
{
	(($("$1" commands 0x773) > before))
}

# hang_a_poll first|second [SET]: return when a poll waits for its answer
hang_a_poll()
{
	without_poll hang "$@"
	wait_for "a poll" has_queried "$1"
}

load mlx5_ib ib_uverbs
[[ -e $POLL_SWITCH ]] || fail "the driver does not poll"
wanted=$(netlink_counters mlx5_1/1)

hang_a_poll first "$(port_set mlx5_0/1)"
until_it_rises second commands 0x773
expect "the other NIC" "$(netlink_counters mlx5_1/1)" "$wanted"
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
hang_a_poll second
wait_for "its timeout" has_timed_out
expect "the commands left hanging" $(($(second commands 0x773) - before)) 1
second fault none
until_it_rises second queries "$own"
expect "after the timeout" "$(netlink_counters mlx5_1/1)" "$wanted"
release_qp

hang_a_poll second
rmmod mlx5_ib
second fault none
use_drivers stock
expect "the objects left" "$(second objects)" 0
pass
