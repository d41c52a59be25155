# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Real RC traffic from rxe_a to rxe_b, two Soft-RoCE devices on a veth pair

# add_rxe NAME NETDEV
add_rxe()
{
	rdma link add "$1" type rxe netdev "$2"
}

# Both are in one namespace, since 6.1 and 6.12 receive nothing in another. The packets
# cross the pair even so. Without fixed neighbours, a fault would hit ARP first.
wire_rxe()
{
	load rdma_rxe rdma_ucm veth sch_netem
	echo 1 >/proc/sys/net/ipv4/conf/all/accept_local
	echo 1 >/proc/sys/net/ipv4/conf/all/arp_ignore
	ip -batch - <<-EOF
	link set lo up
	link add va address 02:00:00:00:00:0a type veth peer name vb address 02:00:00:00:00:0b
	address add 192.0.2.1/24 dev va
	address add 192.0.2.2/24 dev vb
	EOF
	add_rxe rxe_a va
	add_rxe rxe_b vb
	raise_rxe
}

raise_rxe()
{
	ip -batch - <<-EOF
	link set va up
	link set vb up
	neighbour replace 192.0.2.2 dev va lladdr 02:00:00:00:00:0b
	neighbour replace 192.0.2.1 dev vb lladdr 02:00:00:00:00:0a
	EOF
	wait_for "the GID of rxe_a" has_gid c000:0201
	wait_for "the GID of rxe_b" has_gid c000:0202
	wait_for "the link" rxe_is_up
}

rxe_is_up()
{
	[[ $(cat /sys/class/net/v[ab]/operstate /sys/class/infiniband/rxe_[ab]/ports/1/state) == \
	   up?up?4:\ ACTIVE?4:\ ACTIVE ]]
}

# The devices hold their module.
unwire_rxe()
{
	rdma link delete rxe_a
	rdma link delete rxe_b
	ip link delete va
}

# netem NETDEV FAULT...: applies the faults to the packets that NETDEV sends
netem()
{
	tc qdisc replace dev "$1" root netem "${@:2}"
	faulty+=" $1"
}

# connect RCPAIR-OPTION...: the pids are then $requester and $responder
connect()
{
	local sides=(rxe_a rxe_b)

	[[ $1 != -C ]] || sides=(192.0.2.1 192.0.2.2)
	exec {transfer}< <(exec rcpair "$@" "${sides[@]}")
	read -ru "$transfer" requester responder
}

# Waits for the transfer to end, and sets $outcome to its status as libibverbs words it.
ends()
{
	read -ru "$transfer" outcome
	outcome=${outcome#*: }
}

# completes OUTCOME
completes()
{
	ends
	expect "the transfer" "$outcome" "$1"
}

# rxe_count DEVICE NAME
rxe_count()
{
	rdma statistic show link "$1/1" | grep -o " $2 [0-9]*" | cut -d' ' -f3
}

# rxe_has_counted DEVICE NAME COUNT
rxe_has_counted()
{
	(($(rxe_count "$1" "$2") >= $3))
}

has_no_user_qps()
{
	local listed

	listed=$(rdma resource show qp)
	[[ $listed != *' pid '* ]]
}

# End the transfer and the faults.
disconnect()
{
	local netdev

	[[ ! -e /proc/$requester ]] || kill "$requester"
	exec {transfer}<&-
	wait_for "the QPs to go" has_no_user_qps
	for netdev in ${faulty-}; do
		tc qdisc delete dev "$netdev" root
	done
	faulty=
}
