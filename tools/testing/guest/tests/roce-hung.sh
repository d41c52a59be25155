# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A NIC or a lock that hangs blocks no roce command, and gains no further worker with each run.
# device: mlx5-model,dcb=on
# device: mlx5-model,dcb=on,trust-dscp=on,fw-dcbx=on
# device: mlx5-model,dcb=on,cc-mask=0xf7,caps=0:1a0:1:0
# drivers: stock
# stock: passes
# timeout: 200

export CARD=0000:01:00.0

stuck_workers()
{
	(grep -ls '(fabctl) [DI]' /proc/[0-9]*/stat || true) | wc -l
}

has_no_stuck_workers()
{
	(($(stuck_workers) == 0))
}

release()
{
	stop_intercepting
	wait_for "the workers to exit" has_no_stuck_workers
}

# Whichever NIC is asked first does not answer.
mkdir -p /run
load_roce mlx5_ib
intercept hold mlx5_ib:mlx5_ib_query_port
exits 1 fabctl roce check --json
expect_json '[.ports[].verdict == "unknown"] | sort' '[false,false,true]'
hung=$(jq -r '.ports[] | select(.verdict == "unknown").device' out)
exits 0 fabctl roce show -i 0.01 --lldp 0.01
says "timed out" "DCQCN sender on"
exits 1 fabctl roce check --prometheus
has out "rdma_audit_success 0"
expect "the other ports in the metrics" "$(grep -v "$hung" out | grep -c 'rule="default-tos"')" 2
exits 1 fabctl roce apply "$hung" "${USUAL[@]}" --yes
says "nothing was changed" "timed out"
expect "the workers" "$(stuck_workers)" 1
release

# A write hangs, with the RTNL lock. Its worker must not go on to the next setting.
intercept hold mlx5_core:mlx5e_dcbnl_ieee_setapp
exits 1 fabctl roce apply mlx5_0 "${USUAL[@]}" --yes
says "the writes did not finish" "perhaps the trust of eth0"
for command in show check check; do
	exits 1 fabctl roce $command
	has err "cannot list the RoCE ports" "timed out"
done
expect "the writer and one reader" "$(stuck_workers)" 2

# apply waits for the lock, since nobody would run it again.
fabctl roce apply mlx5_0 "${USUAL[@]}" --yes --json >out &
apply=$!
wait_for "apply to wait" grep -q poll /proc/$apply/wchan
release
wait $apply
expect_json '[.ports[0].changes[].setting]' '["trust","default ToS","flow control"]'
expect "the NIC" "$(holds trust pfc)" "dscp 8"
pass
