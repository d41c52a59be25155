# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A NIC that hangs is a finding, and holds up neither the doctor nor the other ports.
# Its command timeout is longer than this test may run.
# device: mlx5-model,dcb=on,cmd-timeout-ms=600000
# device: mlx5-model,ib=on
# drivers: stock
# stock: passes
# timeout: 300
# expect-log: set_port_caps_atomic

export CARD=0000:01:00.0

verdicts()
{
	expect_json '[.ports[] | "\(.device) \(.state) \(.verdict)"] | sort' "$1"
}

# stuck_workers: how many wait in the kernel
stuck_workers()
{
	(grep -ls '(fabctl) D' /proc/[0-9]*/stat || true) | wc -l
}

has_no_stuck_workers()
{
	(($(stuck_workers) == 0))
}

as_nobody()
{
	start-stop-daemon -S -c 65534:65534 -p /tmp/no.pid -x /bin/bash -- -c 'fabctl "$@"' - "$@"
}

chmod 1777 /tmp
mkdir -p /etc
echo nobody:x:65534:65534::/: >/etc/passwd
load_roce mlx5_ib ib_umad
bring_up eth0 192.0.2.1
exits 0 fabctl doctor -i 0.01 --json
verdicts '["mlx5_0 up healthy","mlx5_1 up healthy"]'
expect_json '.ports[] | select(.device == "mlx5_1") | [.rate_gbits, .sent_gbits != null]' \
	    '[100.0,true]'

# fabctl uses this interrupt to tell a busy NIC from a hung one.
grep -x 'mlx5_async.*@pci:0000:01:00.0' /sys/kernel/irq/*/actions

# All runs of a user leave one stuck worker. Root does not trust a user's record of a hung NIC.
mlx5ctl fault hang
for _ in 1 2 3; do exits 1 as_nobody counters mlx5_0; done
expect "a user's workers" "$(stuck_workers)" 1
exits 1 fabctl counters mlx5_0
expect "and root's" "$(stuck_workers)" 2
mlx5ctl fault none
wait_for "the workers to exit" has_no_stuck_workers

first_sample doctor --watch
mlx5ctl fault hang
before=$(mlx5ctl commands 0x773)
for _ in 1 2 3 4; do next_sample; done
expect "a watch" "$(new_events)" "begin adapter-failed mlx5_0/1"
expect "the commands that it left hanging" $(($(mlx5ctl commands 0x773) - before)) 1
mv out watch

# Through a pipe, which a child that hangs must not keep open
status=0
report=$(fabctl doctor -i 0.01 --json 2>&1) || status=$?
echo "$report" >out
expect "the status" $status 1
verdicts '["mlx5_0 hung faulty","mlx5_1 up healthy"]'
expect_json '[.findings[].rule]' '["adapter-failed"]'
exits 0 fabctl doctor -i 0.01 mlx5_1

exits 1 fabctl snapshot -i 0.01 -o host.json
exits 1 fabctl doctor --from host.json
says "The NIC does not answer"
refused "mlx5_0 is left out: it did not respond" -- fabctl roce check --from host.json

exits 1 fabctl health --state state
says "the NIC does not answer"
exits 1 fabctl counters --prometheus
exits 1 fabctl counters -i 0.01 -n 2
exits 1 fabctl counters --by-process
exits 1 fabctl selftest mlx5_0
exits 1 as_nobody counters
exits 3 fabctl opa congestion
has err "mlx5_0 was left out"
exits 0 fabctl --complete counters ''
expect "the commands that all runs left hanging" $(($(mlx5ctl commands 0x773) - before)) 1
expect "their workers" "$(stuck_workers)" 1

mv watch out
mlx5ctl fault none
until [[ ${line-none} != none ]]; do
	next_sample
	line=$(new_events)
done
expect "the end" "$line" "end adapter-failed mlx5_0/1"
end_watch

# Another process hangs while it holds the RTNL lock.
intercept hold mlx5_core:mlx5e_get_pauseparam
ethtool -a eth0 >/dev/null &
wait_for "ethtool to be held" intercepted
exits 1 fabctl doctor -i 0.01 --json
verdicts '["mlx5_0 up unknown","mlx5_1 up healthy"]'
expect_json '[.findings[].rule]' '["unread"]'
exits 0 fabctl counters
has out "mlx5_0/1: the link's counters are unknown"
(($(stuck_workers) <= 1)) || fail "$(stuck_workers) workers wait for the lock"
stop_intercepting
wait
pass
