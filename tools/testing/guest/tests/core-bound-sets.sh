# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A port adds up only those bound sets that have its names, and never waits for their
# queries with a lock that other QPs need. A set that fits in no message is an error.
# cpus: 1
# stock: fails with FAIL: after a set of 2

readonly FAKE=/sys/module/fake_rdma/parameters COUNTERS=/sys/class/infiniband/fake0/ports/1/hw_counters

# bind_set QP COUNTERS
bind_set()
{
	echo "$2" >$FAKE/set_counters
	rdma statistic qp bind link fake0/1 lqpn "$1"
}

# check_port WHEN ADDED
check_port()
{
	local wanted i

	wanted=$(for i in {0..7}; do echo "port_$i $((100 + i + $2))"; done)
	check "$1" "$(netlink_counters fake0/1)" "$wanted"
	check "$1, in sysfs" "$(sysfs_counters fake0/1)" "$wanted"
}

load fake_rdma
set=0

# Fewer counters than the port's, as many, and more, all with other names as on ionic
for count in 2 8 64; do
	bind_set 1 $count
	queries=$(<$FAKE/set_queries)
	check_port "with a set of $count" 0
	found=$(<$FAKE/set_queries)
	expect "the set of $count" "$(rdma -j statistic qp show | json_counters | tail -n 1)" \
	       "set_$((count - 1)) 1000"
	rdma statistic qp unbind link fake0/1 cntn $((++set))
	check_port "after a set of $count" 0
	checks_hold
	expect "the queries of a set that the port does not show" "$found" "$queries"
done

bind_set 1 256
refused "Message too long" -- timeout 60 rdma statistic qp show
rdma statistic qp unbind link fake0/1 cntn $((++set)) lqpn 1

bind_set 1 0
check_port "with a set of its own names" 1000

echo 10000 >$COUNTERS/lifespan
intercept hold fake_rdma:fake_query_set
rdma statistic qp show >/dev/null &
wait_for "the held call" intercepted
cat $COUNTERS/port_0 &
wait_for "a request to block" has_arrived $!
bind_set 2 0
rdma statistic qp unbind link fake0/1 cntn $((set + 2))
stop_intercepting
wait
rdma statistic qp unbind link fake0/1 cntn $((set + 1))
check_port "after two such sets" 2000
rmmod fake_rdma
pass
