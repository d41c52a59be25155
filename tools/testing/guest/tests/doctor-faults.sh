# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Real traffic with real faults: the doctor's first finding is the cause. The rows are those
# of the table in Documentation/doctor.md, and a test holds that to these.
# clock: instructions
# drivers: stock
# stock: passes
# expect-log: rxe_[ab]: qp#[0-9]+ .* non-flush error status
# timeout: 400

# An ACK timeout of 9 s, since a busy host stalls the guest for longer than the usual 67 ms
PATIENT=(-t 21)

# diagnosed FAULT FINDING [PID [WORKED]]: the first, or "none"
diagnosed()
{
	local filter=".findings[0] | [.rule // \"none\", .pid, .path_worked][:$# - 1] | join(\" \")"

	last_look "$([[ $2 == none ]] && echo 0 || echo 1)"
	check "$1" "$(jq -r "$filter" out)" "${*:2}"
	disconnect
}

look()
{
	first_look doctor --json
}

# rises DEVICE COUNTER BY
rises()
{
	wait_for "$2 to rise" rxe_has_counted "$1" "$2" $(($(rxe_count "$1" "$2") + $3))
}

has_disconnected()
{
	[[ $(rdma resource show cm_id link rxe_a/1) == *DISCONNECT* ]]
}

wire_rxe

look
connect "${PATIENT[@]}"
completes success
diagnosed "Clean traffic" none

connect "${PATIENT[@]}" -n 1000000 -i 5000
look
rises rxe_b rdma_recvs 5
kill "${requester:?}"
wait_for "the QPs to go" has_no_user_qps
diagnosed "A job that is killed" none

look
connect -C "${PATIENT[@]}" -D
completes success
wait_for "the disconnection" has_disconnected
diagnosed "A connection that is closed in good order" none

look
netem va loss 10%
connect -n 80 -t 12
completes success
diagnosed "Requests are lost" packet-loss "$requester"

look
netem va corrupt 10%
connect -n 80 -t 12
completes success
diagnosed "Requests are corrupted" packet-loss "$requester"

look
netem va delay 20ms reorder 75%
connect -n 30 -t 15
completes success
diagnosed "Requests are reordered" packet-loss "$requester"

look
netem vb loss 40%
connect -n 60 -d 1 -s 64 -t 12
completes success
diagnosed "Acknowledgments are lost" packet-loss "$requester"

look
netem vb loss 10%
connect -o read -n 80 -t 12
completes success
diagnosed "Read responses are lost" packet-loss "$requester"

look
netem va delay 200ms
connect -n 3 -d 1 -s 64
completes success
diagnosed "The delay exceeds the timeout" packet-loss "$requester"

look
connect -x -c 6
completes "transport retry counter exceeded"
diagnosed "The peer is gone from the start" peer-unreachable "$requester" false

connect -n 1000000 -i 5000 -c 6 -t 16
look
rises rxe_b rdma_recvs 5
kill "${responder:?}"
completes "transport retry counter exceeded"
diagnosed "The peer dies during the transfer" peer-unreachable "$requester" true

look
netem va loss 100%
connect -c 6
completes "transport retry counter exceeded"
diagnosed "The path drops everything" peer-unreachable "$requester" false

look
connect -x -d 1
rises rxe_a completer_retry_err 3
diagnosed "The peer is gone, and retries have no end" peer-unreachable "$requester" false

# Unless netem's queue stands between, 6.1 spins when veth drops a frame.
ip link set va mtu 9000
look
netem va delay 1ms
connect -m 4096 -M 4096 -c 6
completes "transport retry counter exceeded"
diagnosed "The link's MTU is 9000 here and 1500 there" peer-unreachable "$requester" false
ip link set va mtu 1500

look
connect -R 2000 "${PATIENT[@]}" -s 64 -n 10
completes success
diagnosed "Receive buffers come late" receiver-not-ready

look
connect -R 1000000 -r 3 "${PATIENT[@]}"
completes "RNR retry counter exceeded"
diagnosed "There are no receive buffers" receiver-not-ready "$requester"

look
connect -R 1000000 "${PATIENT[@]}"
rises rxe_a rcvd_rnr_err 10
diagnosed "There are none, and retries have no end" receiver-not-ready

look
connect -M 512 -o write "${PATIENT[@]}"
completes "remote invalid request error"
diagnosed "The path MTU is 1024 here and 512 there" qp-error "$requester"

look
connect -o write -k "${PATIENT[@]}"
completes "remote access error"
diagnosed "The rkey is wrong" qp-error "$requester"

look
connect -b 100 "${PATIENT[@]}"
ends
diagnosed "The receive buffer is too short" qp-error "$requester"

# Between two requests: one that 6.1's rxe is given on a link that is down may never end.
connect "${PATIENT[@]}" -n 10
completes success
look
ip link set va down
diagnosed "The link goes down" link-down "$requester"

unwire_rxe
pass
