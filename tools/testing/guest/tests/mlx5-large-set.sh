# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A set is listed and unbound with as many queue pairs as on the stock driver, and
# listed with more.
# device: mlx5-model
# stock: fails with FAIL: the set cannot be listed with 700 queue pairs

# grow_to COUNT
grow_to()
{
	local i

	for ((i = bound; i < $1; i++)); do
		echo "statistic qp bind link mlx5_0/1 lqpn ${qps[i]} cntn $set"
	done | rdma -b -
	bound=$1
}

# The stock driver's dump never ends, and queries the set for each message.
list_sets()
{
	local before lister queries

	before=$(mlx5ctl queries "$set")
	rdma -j statistic qp show link mlx5_0/1 >/tmp/sets &
	lister=$!
	while [[ -e /proc/$lister ]]; do
		queries=$(mlx5ctl queries "$set")
		((queries - before <= 4)) || fail "the set cannot be listed with $bound queue pairs"
	done
	wait $lister
}

# expect_listed COUNT
expect_listed()
{
	grow_to "$1"
	list_sets
	expect "the queue pairs of $1" \
	       "$(jq -r --argjson set "$set" '[.[] | select(.cntn == $set).lqpn[]] | join(" ")' /tmp/sets)" \
	       "${qps[*]:0:$1}"
	expect "the values beside $1" "$(jq -c 'map(del(.lqpn)) | unique' /tmp/sets)" "$values"
}

start_set()
{
	rdma statistic qp bind link mlx5_0/1 lqpn "${qps[0]}"
	set=$(bound_sets mlx5_0 | head -n 1)
	bound=1
}

load mlx5_ib ib_uverbs
hold_qp mlx5_0 701
read -ra qps <<<"$qpn"

start_set
grow_to 200
rdma statistic qp unbind link mlx5_0/1 cntn "$set"
left=$(bound_sets mlx5_0)
expect "the sets after an unbind of all" "$left" ""

# A small set behind the large one must not get lost.
start_set
rdma statistic qp bind link mlx5_0/1 lqpn "${qps[700]}"
list_sets
values=$(jq -c 'map(del(.lqpn)) | unique' /tmp/sets)

expect_listed 150
expect "the entries of sets that fit" "$(jq length /tmp/sets)" 2
expect_listed 220
expect_listed 700
pass
