# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A set that the stock modules send whole, ours send whole and once, and a request gets one
# reply. A larger set is dumped in parts, with its values once. Both drivers are measured on
# both sides of each limit, with a plain netlink client and with rdma(8).
# device: mlx5-model
# stock: fails with FAIL: a release during a dump; an allocation during a dump; a later set during a dump; the dump into 4096
# timeout: 400

# The bytes that an skb holds: for one reply, and for a dump into each size of buffer
declare -rA ROOM=([reply]=3776 [4096]=4096 [8192]=8192)
readonly QP_BYTES=12 QPS=700
readonly BIND='statistic qp bind link mlx5_0/1 lqpn' UNBIND='statistic qp unbind link mlx5_0/1 cntn'

# How many QPs fit in each: with the stock driver's names, and with all of the loaded driver's
declare -A stock_limit full_limit

# new_set INDEX: of that QP. Its number is then in $set.
new_set()
{
	rdma -b - <<<"$BIND ${qps[$1]}"
	set=$(askset "$device" | sed -n '$s/^set \([0-9]*\).*/\1/p')
	bound=1
}

# grow_to COUNT: the set of the first QP
grow_to()
{
	local i

	for ((i = bound; i < $1; i++)); do
		echo "$BIND ${qps[i]} cntn $set"
	done | rdma -b -
	bound=$1
}

# start_driver stock|ours: with a set of one QP, from whose messages the limits follow
start_driver()
{
	local room length

	use_drivers "$1"
	load mlx5_ib ib_uverbs
	device=$(rdma dev show mlx5_0 | cut -d: -f1)
	hold_qp mlx5_0 $((QPS + 1))
	read -ra qps <<<"$qpn"
	new_set 0

	all_values=$(rdma -j statistic qp show link mlx5_0/1 | json_counters | tr ' ' = | xargs)
	for room in "${!ROOM[@]}"; do
		if [[ $room == reply ]]; then
			length=$(askset -l "$device" "$set")
		else
			length=$(askset -l "$device")
		fi
		full_limit[$room]=$((1 + (ROOM[$room] - length) / QP_BYTES))
		echo "$1, $room: all names with up to ${full_limit[$room]} QPs"
	done
}

# wanted_in ROOM: what askset must print
wanted_in()
{
	if ((bound <= full_limit[$1])); then
		echo "set $set: $bound QPs: $all_values"
	elif ((bound <= stock_limit[$1])); then
		echo "set $set: $bound QPs: $stock_values"
	elif [[ $1 == reply ]]; then
		echo "Message too long"
	elif [[ $too_large == endless ]]; then
		echo endless
	else
		echo "set $set: $bound QPs in parts: $all_values"
	fi
}

# The numbers of the QPs, and then the set as askset prints it
rdma_dump()
{
	rdma -j statistic qp show link mlx5_0/1 | jq -r '
		(map(.lqpn[]) | join(" ")),
		"set \(map(.cntn) | unique[]): \(map(.lqpn[]) | length) QPs" +
		(if length > 1 then " in parts:" else ":" end) +
		(map(del(.ifindex, .ifname, .port, .cntn, .lqpn) | to_entries[] |
		     " \(.key)=\(.value)") | add)'
}

# expect_room ROOM
expect_room()
{
	local wanted

	wanted=$(wanted_in "$1")
	if [[ $1 == reply ]]; then
		expect "the reply with $bound QPs" "$(askset "$device" "$set")" "$wanted"
		expect "the reply with $bound QPs, into a large buffer" \
		       "$(askset -b 32768 "$device" "$set")" "$wanted"
		return
	fi
	expect "the dump into $1 bytes with $bound QPs" "$(askset -b "$1" "$device")" "$wanted"
	expect "the dump into $1 bytes with $bound QPs, after a peek" \
	       "$(askset -p -b "$1" "$device")" "$wanted"
	[[ $1 != 4096 || $wanted == endless ]] ||
		expect "rdma's dump with $bound QPs" "$(rdma_dump)" "${qps[*]:0:bound}"$'\n'"$wanted"
}

# survey endless|parts: what the dump of a set that is too large must be
survey()
{
	local too_large=$1 steps step room limit

	steps=$(for room in "${!ROOM[@]}"; do
		for limit in "${full_limit[$room]}" "${stock_limit[$room]}"; do
			printf '%s\n' "$limit:$room" "$((limit + 1)):$room"
		done
	done | sort -u | sort -n)
	for step in $steps $QPS:4096; do
		grow_to "${step%:*}"
		expect_room "${step#*:}"
	done
	expect "the dump into a large buffer" "$(askset -b 32768 "$device")" \
	       "set $set: $bound QPs: $all_values"
}

# sets [OPTION...]: the dump without its values
sets()
{
	askset "$@" "$device" | cut -d: -f1,2 | paste -sd,
}

start_driver stock
stock_values=$all_values
for room in "${!ROOM[@]}"; do
	stock_limit[$room]=${full_limit[$room]}
done
survey endless
release_qp

# To unbind a whole set, rdma(8) requests it.
start_driver "$DRIVERS"
grow_to "${stock_limit[reply]}"
rdma -b - <<<"$UNBIND $set"
left=$(sets)
expect "the sets after an unbind of all" "$left" ""

# The set with the lowest number goes, and then comes, after the first skb.
# No skb of that size holds both of the others.
new_set $QPS
low=$set
new_set $((QPS - 1))
middle=$set
new_set 0
grow_to 150
others="set $middle: 1 QPs,set $set: 150 QPs"
check "a release during a dump" "$(sets -x "rdma $UNBIND $low")" "set $low: 1 QPs,$others"
check "an allocation during a dump" "$(sets -x "rdma $BIND ${qps[QPS]}")" "$others"
# Otherwise a dump could follow new objects without end.
check "a later set during a dump" "$(sets -x "rdma $BIND ${qps[QPS - 2]}")" "set $low: 1 QPs,$others"
rdma statistic qp unbind link mlx5_0/1 cntn $((set + 1))
for set in $low $middle $set; do
	rdma -b - <<<"$UNBIND $set"
done

new_set 0
survey parts

large=$set
new_set $QPS
expect "a set behind the parts" "$(sets)" "set $large: $QPS QPs in parts,set $set: 1 QPs"
release_qp

# One set for all QPs of a type, with a size between the two limits
rdma statistic qp set link mlx5_0/1 auto type on
hold_qp mlx5_0 220
expect "the entries of an automatic set" \
       "$(rdma -j statistic qp show link mlx5_0/1 | jq -c 'map(.lqpn | length)')" "[220]"
release_qp
pass
