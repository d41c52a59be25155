# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash

FAKE_KERNEL_LIBRARY=$FABCTL_BUILD/counters/fake-kernel.so
ON_KERNEL=(env FAKE_KERNEL=kernel "LD_PRELOAD=$FAKE_KERNEL_LIBRARY")

# counters STATUS ARGUMENT...: fabctl counters, on the kernel that ./kernel describes.
# fake-kernel.c has the format.
counters()
{
	rm -f kernel.log
	exits "$1" "${ON_KERNEL[@]}" fabctl counters "${@:2}"
}

# doctor: its JSON for two samples of ./kernel, whatever it finds
doctor()
{
	local status=0

	"${ON_KERNEL[@]}" fabctl doctor -i 1 --json >out || status=$?
	((status <= 1)) || fail "the doctor exited with $status"
}

# put DIRECTORY FILE=TEXT...: in that directory of /sys/class, as fake-sysfs.c shows it
put()
{
	local pair

	mkdir -p "sys/class/$1"
	for pair in "${@:2}"; do
		echo "${pair#*=}" >"sys/class/$1/${pair%%=*}"
	done
}

# on_pci DEVICE ADDRESS: this comes before anything else is put there
on_pci()
{
	mkdir -p "sys/devices/$2/infiniband/$1" sys/class/infiniband sys/bus/pci/devices
	ln -s "../../devices/$2/infiniband/$1" sys/class/infiniband
	ln -s "../../../$2" "sys/class/infiniband/$1/device"
	ln -sfn "../../../devices/$2" "sys/bus/pci/devices/$2"
}

# ethernet DEVICE NETDEV COUNTERS...: port 1 and its netdev. Each argument is one answer of
# ethtool's, as "NAME=VALUE...".
ethernet()
{
	put "infiniband/$1/ports/1" link_layer=Ethernet
	put "net/$2" operstate=up speed=100000 carrier_down_count=2
	printf '%s\n' "${@:3}" >"sys/class/net/$2/ethtool"
}

# infiniband DEVICE NAME=VALUE...: port 1 and its standard counters
infiniband()
{
	put "infiniband/$1/ports/1" link_layer=InfiniBand 'rate=200 Gb/sec (4X HDR)'
	put "infiniband/$1/ports/1/counters" "${@:2}"
}

# connectx_7 DEVICE ADDRESS VPD: an InfiniBand function
connectx_7()
{
	on_pci "$1" "$2"
	infiniband "$1" link_downed=0
	put "infiniband/$1/device" vendor=0x15b3 device=0x1021
	printf '\x82\x03\x00CX7\x90\x20\x00VA\n%s\x78' "$3" >"sys/class/infiniband/$1/device/vpd"
}

# ./out must be stdin, with TIME for each time of day.
expect_out()
{
	diff -u - <(sed -E 's/^[0-9-]{10}T[0-9:]{8}Z$/TIME/' out)
}
