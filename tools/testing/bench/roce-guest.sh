# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Firmware commands for an audit of one lossless port
# device: mlx5-model,dcb=on
# timeout: 900

# The other tools cannot read the DCQCN settings, which fabctl also reads.
settings()
{
	local object

	for object in app ets maxrate pfc buffer dcbx; do
		dcb "$object" show dev eth0
	done
	ethtool -a eth0
	ethtool --get-tunable eth0 pfc-prevention-tout
	ethtool eth0
}

with_traffic()
{
	settings
	ethtool -S eth0
	ethtool -S eth0
}

# compare WHAT PEER OPTION...
compare()
{
	local ours peer

	ours=$(least_commands fabctl roce check "${@:3}")
	peer=$(least_commands "$2")
	awk -v what="$1" -v ours="$ours" -v peer="$peer" \
	    'BEGIN { printf "%-14s %8d %16d %6.2f\n", what, ours, peer, ours / peer }'
	((ours <= peer)) || fail "fabctl sends more commands"
}

load_roce mlx5_ib
bring_up eth0 192.0.2.1
fabctl roce apply "${USUAL[@]}" --yes >/dev/null

# Linux 6.1 fills a cache of memory keys for some seconds after it loads.
while (($(least_commands sleep 0.4) > 5)); do :; done

echo "Firmware commands on the stock drivers of Linux $(uname -r)"
printf '%-14s %8s %16s %6s\n' "" fabctl "dcb and ethtool" ratio
compare check settings
compare "check -i" with_traffic -i 0.01
pass
