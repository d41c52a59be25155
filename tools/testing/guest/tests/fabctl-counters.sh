# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fabctl counters against the real kernel: its values, its cost, and devices that
# fail, come and go. mlx5ctl drives the first NIC, mlx5_0.
# device: mlx5-model,dcb=on
# device: mlx5-model,ib=on
# stock: passes
# timeout: 400
# expect-log: QUERY_Q_COUNTER|lo speed is unknown

# as_lines SOURCE
as_lines()
{
	jq -r --arg source "$1" '.counters[] | select((.source // "rdma") == $source) |
				 "\(.name) \(.value)"' | sort
}

# await TEXT: the watcher's next line that holds it is then in $line. The watcher stays
# stopped between two samples, so that no change is split over two reports.
await()
{
	line=
	until [[ $line == *"$1"* ]]; do
		if read -rt 0 -u "$reports"; then
			read -ru "$reports" line || fail "fabctl ended"
		else
			next_sample
		fi
	done
}

exits 3 fabctl counters
expect "without a device" "$(cat out err)" "fabctl: there is no RDMA device"

load mlx5_ib
for port in mlx5_0/1 mlx5_1/1; do
	expect "$port" "$(fabctl counters "$port" --all --json | as_lines rdma)" \
	       "$(netlink_counters "$port" | sort)"
done
expect "the port counters of InfiniBand" "$(fabctl counters mlx5_1 --all --json | as_lines port)" \
       "$(cd /sys/class/infiniband/mlx5_1/ports/1/counters && grep '' -- * | tr : ' ' | sort)"
fabctl counters mlx5_0 --all --json | as_lines ethtool >/tmp/ours
has /tmp/ours rx_crc_errors_phy rx_prio3_bytes link_down_events_phy
lacks /tmp/ours rx0_packets
unshown=$(ethtool -S eth0 | tr -d : | cut -c6- | matches -vxFf - /tmp/ours)
expect "what ethtool does not show" "$unshown" ""

mkdir -p /etc
echo nobody:x:65534:65534::/: >/etc/passwd
# shellcheck disable=SC2016
AS_NOBODY=(start-stop-daemon -S -c 65534:65534 -p /tmp/no.pid -x /bin/bash --
	   -c 'echo $EUID; fabctl counters "$@"' -)
expect "for nobody" "$("${AS_NOBODY[@]}")" "65534"$'\n'"$(fabctl counters)"
expect "in a network namespace of its own" "$(unshare -n "${AS_NOBODY[@]}" --no-link)" \
       "65534"$'\n'"$(fabctl counters --no-link)"
exits 0 unshare -n fabctl counters
has out "mlx5_0/1: the link's counters are unknown: its interface is in another namespace"

mlx5ctl fault status
exits 1 fabctl counters
grep '^fabctl: mlx5_0/1: cannot read the counters' err
grep -m1 '^mlx5_1/1 ' out
mlx5ctl fault none

# rxe has a duplicate_request too. The name of a device must not decide.
ip link set lo up
modprobe rdma_rxe
rdma link add mlx5_9 type rxe netdev lo
rdma dev set mlx5_1 name ibp2s0
expect "the kinds of duplicate_request" "$(fabctl counters --all --json |
	jq -r '.counters[] | select(.name == "duplicate_request") | "\(.device) \(.kind)"')" \
       $'mlx5_0 warning\nibp2s0 warning\nmlx5_9 warning'

fabctl counters mlx5_9 --all --json | jq -r '.counters[].kind' >/tmp/kinds
lacks /tmp/kinds unknown

mlx5ctl base 1000
exec {reports}< <(LD_PRELOAD=/lib/stepping.so exec fabctl counters -i 0.3 --json 2>&1)
# shellcheck disable=SC2034
stepped=$!
wait_for "the first sample" has_stopped
await '"counters":[]'

# These reach every set, also that of the Ethernet queues.
mlx5ctl add 0x80 5000
mlx5ctl add 0x300 21
mlx5ctl add 0x180 3
await rx_write_requests
expect "a burst" "$(jq -r '.counters[] | "\(.name) \(.change) \(.cause != null)"' <<<"$line")" \
       $'out_of_buffer 3 true\nlocal_ack_timeout_err 21 true\nrx_out_of_buffer 3 true\nrx_write_requests 5000 true'

mlx5ctl base 0
await np_cnp_sent
expect "a fall" "$(jq -c '.counters[] | select(.name == "np_cnp_sent") | [.reset, .rate]' \
		   <<<"$line")" '[true,null]'

rdma link delete mlx5_9
await 'fabctl: mlx5_9/1 is gone'
await '"device":"mlx5_0","port":1,"status":"ok"'
end_watch

hold_qp mlx5_0
# shellcheck disable=SC2154
rdma statistic qp bind link mlx5_0/1 lqpn "$qpn"
peer=$(least_commands rdma statistic show)
for mode in --all --prometheus; do
	ours=$(least_commands fabctl counters --no-link "$mode")
	echo "firmware commands: rdma statistic show $peer, fabctl counters --no-link $mode $ours"
	((ours > 0 && ours <= peer)) || fail "the cost of a sample"
done
release_qp

# The link costs what the tools that show it do.
peer=$(least_commands sh -c 'rdma statistic show link mlx5_0/1; rdma link show mlx5_0/1; ethtool -S eth0')
ours=$(least_commands fabctl counters mlx5_0)
echo "firmware commands on Ethernet: rdma and ethtool $peer, fabctl counters $ours"
((ours > 0 && ours <= peer)) || fail "the cost of an Ethernet port"
export CARD=0000:02:00.0
peer=$(least_commands sh -c 'rdma statistic show link ibp2s0/1; rdma link show ibp2s0/1
			     cat /sys/class/infiniband/ibp2s0/ports/1/counters/*')
ours=$(least_commands fabctl counters ibp2s0)
echo "firmware commands on InfiniBand: rdma and sysfs $peer, fabctl counters $ours"
((ours > 0 && ours <= peer)) || fail "the cost of an InfiniBand port"
pass
