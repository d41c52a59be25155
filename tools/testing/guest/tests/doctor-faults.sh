# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Real traffic with real faults: the doctor's first finding is the cause. The rows are those
# of the table in Documentation/doctor.md, and a test keeps the two in step.
# clock: instructions
# drivers: stock
# stock: passes
# expect-log: rxe_[ab]: qp#[0-9]+ .* non-flush error status
# timeout: 400

# An ACK timeout of 9 s, since a busy host stalls the guest for longer than the usual 67 ms
LONG_TIMEOUT=(-t 21)

# diagnosed FAULT FINDING [PID [WORKED]]: check the first finding, which may be "none"
diagnosed()
{
	local filter=".findings[0] | [.rule // \"none\", .pid, .path_worked][:$# - 1] | join(\" \")"

	last_sample "$([[ $2 == none ]] && echo 0 || echo 1)"
	check "$1" "$(jq -r "$filter" out)" "${*:2}"
	disconnect
}

start_doctor()
{
	first_sample doctor --json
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

start_doctor
connect "${LONG_TIMEOUT[@]}"
completes success
diagnosed "Clean traffic" none

connect "${LONG_TIMEOUT[@]}" -n 1000000 -i 5000
start_doctor
rises rxe_b rdma_recvs 5
kill "${requester:?}"
wait_for "the QPs to go" has_no_user_qps
diagnosed "A job that is killed" none

start_doctor
connect -C "${LONG_TIMEOUT[@]}" -D
completes success
wait_for "the disconnection" has_disconnected
diagnosed "A connection that is closed in good order" none

start_doctor
netem va loss 10%
connect -n 80 -t 12
completes success
diagnosed "Requests are lost" packet-loss "$requester"

start_doctor
netem va corrupt 10%
connect -n 80 -t 12
completes success
diagnosed "Requests are corrupted" packet-loss "$requester"

start_doctor
netem va delay 20ms reorder 75%
connect -n 30 -t 15
completes success
diagnosed "Requests are reordered" packet-loss "$requester"

start_doctor
netem vb loss 40%
connect -n 60 -d 1 -s 64 -t 12
completes success
diagnosed "Acknowledgments are lost" packet-loss "$requester"

start_doctor
netem vb loss 10%
connect -o read -n 80 -t 12
completes success
diagnosed "Read responses are lost" packet-loss "$requester"

start_doctor
netem va delay 200ms
connect -n 3 -d 1 -s 64
completes success
diagnosed "The delay exceeds the timeout" packet-loss "$requester"

start_doctor
connect -x -c 6
completes "transport retry counter exceeded"
diagnosed "The peer is gone from the start" peer-unreachable "$requester" false

connect -n 1000000 -i 5000 -c 6 -t 16
start_doctor
rises rxe_b rdma_recvs 5
kill "${responder:?}"
completes "transport retry counter exceeded"
diagnosed "The peer dies during the transfer" peer-unreachable "$requester" true

start_doctor
netem va loss 100%
connect -c 6
completes "transport retry counter exceeded"
diagnosed "The path drops everything" peer-unreachable "$requester" false

start_doctor
connect -x -d 1
rises rxe_a completer_retry_err 3
diagnosed "The peer is gone, and retries have no end" peer-unreachable "$requester" false

# Unless netem's queue stands between, 6.1 spins when veth drops a frame.
ip link set va mtu 9000
start_doctor
netem va delay 1ms
connect -m 4096 -M 4096 -c 6
completes "transport retry counter exceeded"
diagnosed "The link's MTU is 9000 here and 1500 there" peer-unreachable "$requester" false
ip link set va mtu 1500

start_doctor
connect -R 2000 "${LONG_TIMEOUT[@]}" -s 64 -n 10
completes success
diagnosed "Receive buffers come late" receiver-not-ready

start_doctor
connect -R 1000000 -r 3 "${LONG_TIMEOUT[@]}"
completes "RNR retry counter exceeded"
diagnosed "There are no receive buffers" receiver-not-ready "$requester"

start_doctor
connect -R 1000000 "${LONG_TIMEOUT[@]}"
rises rxe_a rcvd_rnr_err 10
diagnosed "There are none, and retries have no end" receiver-not-ready

start_doctor
connect -M 512 -o write "${LONG_TIMEOUT[@]}"
completes "remote invalid request error"
diagnosed "The path MTU is 1024 here and 512 there" qp-error "$requester"

start_doctor
connect -o write -k "${LONG_TIMEOUT[@]}"
completes "remote access error"
diagnosed "The rkey is wrong" qp-error "$requester"

start_doctor
connect -b 100 "${LONG_TIMEOUT[@]}"
ends
diagnosed "The receive buffer is too short" qp-error "$requester"

# Between two requests: one that 6.1's rxe is given on a link that is down may never end.
connect "${LONG_TIMEOUT[@]}" -n 10
completes success
start_doctor
ip link set va down
diagnosed "The link goes down" link-down "$requester"

unwire_rxe
pass
