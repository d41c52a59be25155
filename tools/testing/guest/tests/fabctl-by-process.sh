# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# fabctl counters --by-process: sets that the kernel binds, one that was bound by hand,
# and one that fits in no message, of which the stock kernel's list never ends.
# device: mlx5-model
# stock: passes
# timeout: 400

sets()
{
	fabctl counters --by-process --json |
		jq -c '[.counters[] | select(.name == "out_of_buffer") | [.pid, .command, .queue_pairs]]'
}

load mlx5_ib ib_uverbs
exits 0 fabctl counters --by-process
has out 'mlx5_0/1 has no counter sets' 'rdma statistic qp set link mlx5_0/1 auto pid on'
lacks out 'all is zero'
expect "the mode afterwards" "$(rdma -j statistic qp mode | jq -r '.[0].mode')" "qp auto off"

hold_qp mlx5_0
rdma statistic qp bind link mlx5_0/1 lqpn "$qpn"
expect "a set by hand" "$(sets)" "[[$qp_holder,\"holdqp\",1]]"
release_qp

rdma statistic qp set link mlx5_0/1 auto pid on
exits 0 fabctl counters --by-process
has out 'only new QPs get one'
hold_qp mlx5_0 2
first=$qp_holder
hold_qp mlx5_0 3
expect "two processes" "$(sets)" "[[$first,\"holdqp\",2],[$qp_holder,\"holdqp\",3]]"
echo "firmware commands for two sets: $(least_commands fabctl counters --by-process)"

set=$(bound_sets mlx5_0 | tail -n 1)
: >/tmp/reports
fabctl counters --by-process -i 0.2 >/tmp/reports &
wait_for "a quiet report" grep -q 'nothing moved on 1 port' /tmp/reports
mlx5ctl add 0x180 3 "$set"
wait_for "the errors" grep -qE 'error +out_of_buffer +3 ' /tmp/reports
kill $!
cat /tmp/reports
has /tmp/reports "holdqp (pid $qp_holder): set $set, with 3 QPs"
lacks /tmp/reports "(pid $first)"
release_qp
qp_holder=$first release_qp

# One set for all. "rdma" hangs from about 250, and a message holds under 3,000.
rdma statistic qp set link mlx5_0/1 auto off
rdma statistic qp set link mlx5_0/1 auto type on
hold_qp mlx5_0 1000
expect "a large set" "$(sets)" "[[null,null,1000]]"
hold_qp mlx5_0 1000
hold_qp mlx5_0 800
if [[ $DRIVERS == ours ]]; then
	expect "a set in several parts" "$(sets)" "[[null,null,2800]]"
else
	exits 1 fabctl counters --by-process
	has err 'mlx5_0/1: cannot read the counters: a set has more QPs than'
fi
pass
