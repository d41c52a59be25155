# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Reading mlx5's counters in the guest, as "NAME VALUE" lines

# From the JSON of "rdma statistic", in the kernel's order
json_counters()
{
	jq -r '.[0] | del(.ifindex, .ifname, .port, .cntn, .lqpn, .pid, .comm, .mode)
	       | to_entries[] | "\(.key) \(.value)"'
}

# netlink_counters DEVICE/PORT
netlink_counters()
{
	rdma -j statistic show link "$1" | json_counters
}

# has_counters DEVICE/PORT
has_counters()
{
	rdma statistic show link "$1" &>/dev/null
}

# sysfs_counters DEVICE[/PORT]
sysfs_counters()
(
	cd "/sys/class/infiniband/${1/\///ports/}/hw_counters" || exit
	echo 0 >lifespan
	grep '' -- * | grep -v ^lifespan: | tr : ' '
)

# Leave out the congestion and port counters, and sort the rest.
q_counters_only()
{
	grep -vE '^(rp_cnp_|np_|rx_icrc_)' | sort
}

# model_q_counters SET [BASE]: what the model's firmware holds in that set
model_q_counters()
{
	local name offset

	rows mlx5-q-counters | while read -r name offset _; do
		echo "$name $((${2:-0} + 10000 * $1 + offset))"
	done | sort
}

# The number of the set that these lines were read from
set_of()
{
	awk '$1 == "rx_write_requests" { print int($2 / 10000) }'
}

# port_set DEVICE/PORT
port_set()
{
	netlink_counters "$1" | set_of
}

# expect_q_counters DEVICE/PORT WANTED: in netlink and in sysfs
expect_q_counters()
{
	expect "$1 in netlink" "$(netlink_counters "$1" | q_counters_only)" "$2"
	expect "$1 in sysfs" "$(sysfs_counters "$1" | q_counters_only)" "$2"
}

# expect_shown_q_counters WHAT FOUND WANTED: each counter that is shown has the wanted value.
# This also holds on the stock driver, which shows fewer, and so checks the model against it.
expect_shown_q_counters()
{
	[[ $2 ]] || fail "$1 shows no Q counter"
	expect "the values that $1 shows" "$2" "$(grep -wF "$(cut -d' ' -f1 <<<"$2")" <<<"$3")"
}

# bind_sets DEVICE COUNT: that many sets, each with a QP of its own
bind_sets()
{
	local number

	hold_qp "$@"
	for number in ${qpn:?}; do
		echo "statistic qp bind link $1/1 lqpn $number"
	done | rdma -b -
}

# bound_sets DEVICE: their numbers
bound_sets()
{
	rdma -j statistic qp show link "$1/1" | jq '.[].cntn'
}

# The commands so far that read counters: QUERY_Q_COUNTER, ACCESS_REG and
# QUERY_CONG_STATISTICS
counter_commands()
{
	echo $(($(mlx5ctl commands 0x773) + $(mlx5ctl commands 0x805) + $(mlx5ctl commands 0x826)))
}

readonly POLL_SWITCH=/sys/module/mlx5_ib/parameters/q_counter_poll

# without_poll COMMAND...: our driver's poll neither adds to a count of commands nor meets
# a fault meanwhile. The stock driver has no poll.
without_poll()
{
	local was

	if [[ ! -e $POLL_SWITCH ]]; then
		"$@"
		return
	fi
	was=$(<$POLL_SWITCH)
	echo N >$POLL_SWITCH
	"$@"
	echo "$was" >$POLL_SWITCH
}

# rise_of COUNTER COMMAND...: prints by how much COMMAND raises the output of the command COUNTER
rise_of()
{
	local before

	before=$($1)
	"${@:2}" >/dev/null
	echo $(($($1) - before))
}

# cost_in COUNTER COMMAND...: rise_of with the poll off
cost_in()
{
	without_poll rise_of "$@"
}

# least_commands COMMAND...: its cost in firmware commands of any kind. The least of several
# runs leaves out the memory keys that 6.1 and 6.12 create in the background after they load.
least_commands()
{
	for _ in 1 2 3 4 5; do
		cost_in 'mlx5ctl commands' "$@"
	done | sort -n | sed -n 1p
}

# until_it_rises COMMAND...: wait until it prints a greater number than now
until_it_rises()
{
	local before now

	before=$("$@")
	now=$before
	note_wait begin "'$*' to rise"
	while ((now <= before)); do
		sleep 0.3
		now=$("$@")
	done
	note_wait end "'$*' to rise"
}
