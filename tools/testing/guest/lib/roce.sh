# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# fabctl roce on NICs that have dcb=on

CM=/sys/kernel/config/rdma_cm
CC_PARAMS=/sys/kernel/debug/mlx5/0000:01:00.0/cc_params
USUAL=(--dscp 26 --priority 3)

# The models complete no send, so a packet would wake the transmit watchdog some time later.
load_roce()
{
	echo blackhole >/proc/sys/net/core/default_qdisc
	load ib_uverbs rdma_cm "$@"
	mount -t configfs none /sys/kernel/config
	mount -t debugfs none /sys/kernel/debug
}

has_gid()
{
	grep -qs ":ffff:$1\$" /sys/class/infiniband/*/ports/1/gids/*
}

# bring_up NETDEV ADDRESS
bring_up()
{
	local bytes

	IFS=. read -ra bytes <<<"$2"
	ip link set "$1" mtu 4200 up
	ip address add "$2/24" dev "$1"
	wait_for "a GID of $1" has_gid "$(printf %02x%02x:%02x%02x "${bytes[@]}")"
}

# holds FIELD...: what the model's port holds, whatever the tools say
holds()
{
	mlx5ctl qos | awk -F= -v fields="$*" '{ value[$1] = $2 }
		END { for (i = 1; i <= split(fields, name, " "); i++) print value[name[i]] }' | xargs
}

# Of the last check, as "error [pfc-off]"
findings()
{
	sed -En 's/^  ((error|note|unknown) \[[a-z-]+\]).*/\1/p' out | xargs
}

# says TEXT...: the last command did, wherever its lines were broken
says()
{
	tr -s '\n ' ' ' <out >unwrapped
	has unwrapped "$@"
}

# Run the commands that the last check printed.
run_commands()
{
	sed -n 's/^      //p' out >commands
	[[ -s commands ]] || fail "no command was printed"
	bash -e commands </dev/null
}

# as_nobody COMMAND...
as_nobody()
{
	mkdir -p /etc
	echo nobody:x:65534:65534::/: >/etc/passwd
	start-stop-daemon -S -c 65534:65534 -p /tmp/no.pid -x "$(command -v "$1")" -- "${@:2}"
}
