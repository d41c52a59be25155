# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# A recovery tells RDMA users that the port is down before it waits for them, and
# nothing that happens meanwhile reaches their device after it is freed.
# device: qed-model
# stock: passes

readonly TRACE=/sys/kernel/tracing

load qede qedr ib_uverbs
ip link set eth0 up
mount -t tracefs none $TRACE
printf 'p:%s\n' 'told qedr:qedr_notify' 'freed ib_core:ib_dealloc_device' >$TRACE/kprobe_events
echo 1 >$TRACE/events/kprobes/enable

# The stock driver's event races with the removal, so give it the time that it needs.
EVENTS=/tmp/events hold_qp qedr0
intercept hold qed:qed_fastpath_stop
start_recovery
wait_for "the user's event" grep -qs 'port error' /tmp/events
stop_intercepting
wait_for "uverbs0 to go" test ! -e /sys/class/infiniband_verbs/uverbs0

send "ip link set eth0 down" "ip link set eth0 mtu 2000" "ip link set eth0 address 2:0:0:0:0:1"
expect "the user's events" "$(</tmp/events)" "port error"
finish_recovery users
collect
expect "the refusals" "$refusals" ""

# This waits for the events that are still queued.
qede unbind
expect "the last call" "$(grep -oE ' (told|freed):' $TRACE/trace | tail -n 1)" " freed:"
pass
