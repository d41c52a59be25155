# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Commands and time for a read, on the stock drivers and on ours in one boot
# device: mlx5-model
# timeout: 900
# expect-log: ALLOC_Q_COUNTER

readonly RUNS=5 POLL_SECONDS=20
dir=/sys/class/infiniband/mlx5_0/ports/1/hw_counters

median()
{
	cut -d' ' -f"$1" | sort -n | sed -n "$((RUNS / 2 + 1))p"
}

# measure LIFESPAN COMMAND...: print "COMMANDS MICROSECONDS"
measure()
{
	local runs run before start took

	echo "$1" >$dir/lifespan
	runs=$(for ((run = 0; run < RUNS; run++)); do
		usleep $(($1 * 1000 + 20000))
		before=$(counter_commands)
		start=${EPOCHREALTIME/./}
		"${@:2}" >/dev/null
		took=$((${EPOCHREALTIME/./} - start))
		echo "$(($(counter_commands) - before)) $took"
	done)
	echo "$(median 1 <<<"$runs") $(median 2 <<<"$runs")"
}

# Linux 6.1 fills a cache of memory keys for some seconds after it loads.
load_and_settle()
{
	local before=-1

	use_drivers "$1"
	load mlx5_ib ib_uverbs
	while (($(mlx5ctl commands) - before > 20)); do
		before=$(mlx5ctl commands)
		sleep 2
	done
}

measure_drivers()
{
	local sets

	load_and_settle "$1"
	for sets in 0 4 64; do
		((sets == 0)) || bind_sets mlx5_0 "$sets"
		echo "sweep, lifespan 1 s|$sets|$(without_poll measure 1000 cat $dir/*)"
		echo "sweep, lifespan 10 ms|$sets|$(without_poll measure 10 cat $dir/*)"
		echo "rdma statistic show|$sets|$(without_poll measure 10 rdma statistic show)"
		((sets == 0)) || release_qp
	done >"/tmp/$1"
}

# Bind sets until firmware has no more, and leave them unread.
measure_poll()
{
	local sets before

	bind_sets mlx5_0 255 2>/dev/null || true
	sets=$(rdma statistic qp show link mlx5_0/1 | grep -c cntn)
	mlx5ctl gap >/dev/null
	before=$(mlx5ctl commands 0x773)
	sleep $POLL_SECONDS
	echo "Unread, with $sets bound sets:" \
	     "$((($(mlx5ctl commands 0x773) - before) / POLL_SECONDS)) commands a second," \
	     "and at most $(mlx5ctl gap) ms between two queries of a set."
	release_qp
}

measure_drivers stock
measure_drivers ours

echo "Linux $(uname -r), median of $RUNS. Time on a model is not time on a NIC."
paste -d'|' /tmp/stock /tmp/ours | sort -t'|' -k1,1r -k2,2n | awk -F'|' '
	BEGIN {
		printf "%-22s %4s %23s %23s\n", "", "", "commands", "milliseconds"
		printf "%-22s %4s %9s %6s %6s %9s %6s %6s\n", "read", "sets",
		       "stock", "ours", "ratio", "stock", "ours", "ratio"
	}
	{
		split($3, stock, " ")
		split($6, ours, " ")
		printf "%-22s %4d %9d %6d %6.1f %9.0f %6.0f %6.1f\n", $1, $2,
		       stock[1], ours[1], stock[1] / ours[1],
		       stock[2] / 1000, ours[2] / 1000, stock[2] / ours[2]
	}'
measure_poll
pass
