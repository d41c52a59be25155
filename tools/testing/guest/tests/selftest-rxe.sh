# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# fabctl selftest on Soft-RoCE, where the failures are real.
# clock: instructions
# drivers: stock
# stock: passes
# expect-log: qp#[0-9]+ .* non-flush error status|cq#[0-9]+ .* queue full

wire_rxe
# Names that reveal an address and a host name
rdma dev set rxe_b name rocex02000000000b
hostname "$(uname -r | grep -o '[a-z]*64$')"

exits 0 fabctl selftest rocex02000000000b
has err "error counters will rise"
says "confirmed retry_exceeded_err +1" "5 confirmed, 0 contradicted, 0 unknown" \
     "rdma_rxe (stock)" "-HOST on " "without a test case: sent_pkts"
cat err >>out
lacks out rocex 0200 02:00 192.0.2 c000: fe80 vb "$(hostname)"
matches -vE '^[ -~]{0,72}$' out | diff /dev/null -
hostname '(none)'
rdma dev set rocex02000000000b name rxe_b

# Without root, beside a process whose receiver is not ready
connect -t 0 -n 1 -R 3600000
chmod a+rw /dev/infiniband/uverbs*
exits 1 as_nobody fabctl selftest rxe_a/1 --json
expect_json '[.no_set, (.trials[].counters[] | "\(.name) \(.verdict)")] | join(", ")' \
	    "\"that needs root, retry_exceeded_err confirmed, completer_retry_err confirmed, \
rcvd_rnr_err unknown, send_rnr_err confirmed, retry_rnr_exceeded_err confirmed\""

# Every failure occurs, though Soft-RoCE reports other statuses for some. From 6.12 it
# reports a local fault of the requester as a flush.
jq -r '.trials[] | "\(.name) \(.status // .event)"' out | sed 's/IBV_\(WC_\)\?//' >statuses
own=(LOC_QP_OP_ERR MW_BIND_ERR)
[[ $SERIES == 6.1 ]] || own=(WR_FLUSH_ERR WR_FLUSH_ERR)
matches -v too-long statuses | diff - <(printf '%s %s\n' \
	retries-exhausted RETRY_EXC_ERR  not-ready SUCCESS  rnr-retries-exhausted RNR_RETRY_EXC_ERR \
	bad-rkey REM_ACCESS_ERR  bad-lkey "${own[0]}"  bad-receive-lkey REM_OP_ERR \
	short-receive REM_OP_ERR  invalid-request REM_INV_REQ_ERR  bad-opcode "${own[0]}" \
	bad-window "${own[1]}"  cq-overflow EVENT_CQ_ERR  flush WR_FLUSH_ERR)
expect "the other process's QPs" "$(rdma resource show qp | grep -c 'state RTS.* comm rcpair')" 2
disconnect

# Killed in the middle of its test cases
before=$(rxe_count rxe_a send_rnr_err)
first_nap rxe_a
until rxe_has_counted rxe_a send_rnr_err $((before + 1)); do next_sample; done
expect "its QPs" "$(rdma resource show qp | grep -c 'comm fabctl')" 2
kill_selftest

ip link set va down
exits 1 fabctl selftest rxe_a
says "Nothing could be confirmed: the port is down."

mv /etc/libibverbs.d /tmp/providers
exits 1 fabctl selftest rxe_b
mv /tmp/providers /etc/libibverbs.d
says "no provider for the device; install ibverbs-providers"
library=$(echo /usr/lib/*/libibverbs.so.1)
mv "$library" /tmp/library
exits 1 fabctl selftest rxe_b
mv /tmp/library "$library"
says "cannot load libibverbs.so.1; install ibverbs-providers"

exits 2 fabctl selftest 'rxe_*'
has err "has several ports"
exits 3 fabctl selftest rxe_a/2
lacks err "will rise"
unwire_rxe
pass
