# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The poll backs off for each set, whatever the error, and can be turned off.
# device: mlx5-model,cmd-timeout-ms=1000
# device: mlx5-model
# clock: instructions
# stock: fails with FAIL: the driver does not poll
# mutate: q_sets.c s/q_poll_back_off(set->period)/Q_POLL_PERIOD/
# mutant: fails with polls with the fault
# timeout: 400
# expect-log: QUERY_Q_COUNTER|Recovered [0-9]+ EQEs|completion arrived after timeout

readonly NICS=(0000:01:00.0 0000:02:00.0) FAULTS=(hang status)

# on_nic INDEX ARGUMENT...
on_nic()
{
	CARD=${NICS[$1]} mlx5ctl "${@:2}"
}

# queries_are INDEX SET COUNT: at least
queries_are()
{
	(($(on_nic "$1" queries "$2") >= $3))
}

out_of_buffer()
{
	rdma statistic show link mlx5_1/1 | grep -o 'out_of_buffer [0-9]*' | cut -d' ' -f2
}

load mlx5_ib ib_uverbs
[[ -e $POLL_SWITCH ]] || fail "the driver does not poll"

for nic in 0 1; do
	own[nic]=$(port_set mlx5_$nic/1)
	bind_sets mlx5_$nic 1
	holders[nic]=${qp_holder:?}
	bad[nic]=$(bound_sets mlx5_$nic)
	on_nic $nic fault "${FAULTS[nic]}" "${bad[nic]}"
	own_before[nic]=$(on_nic $nic queries "${own[nic]}")
done

# The healthy set is the clock. The bad one's polls are 1, 3, 7, 15 and 31 periods from now.
for nic in 0 1; do
	wait_for "polls of the healthy set" queries_are $nic "${own[nic]}" $((own_before[nic] + 6))
	failed=$(dmesg | matches -cE "${NICS[nic]}.*QUERY_Q_COUNTER.* (timeout\. Will|failed)")
	((failed >= 1 && failed <= 4)) ||
		fail "$failed polls with the fault '${FAULTS[nic]}' beside 6 of a healthy set"
done

# One good answer, and the set is polled with each period again.
on_nic 1 fault none
out_of_buffer
before=$(on_nic 1 queries "${bad[1]}")
wait_for "polls of the healthy set" queries_are 1 "${own[1]}" $(($(on_nic 1 queries "${own[1]}") + 2))
queries_are 1 "${bad[1]}" $((before + 1))

# Off from the start. Reads still see each rise that the stock driver shows.
on_nic 0 fault none
kill "${holders[@]}"
wait "${holders[@]}" || true
use_drivers ours
modprobe mlx5_ib q_counter_poll=0
before=$(out_of_buffer)
commands=$(on_nic 1 commands 0x773)
on_nic 1 add 0x180 3000000000
sleep 5
expect "the commands with the poll off" "$(on_nic 1 commands 0x773)" "$commands"
expect "a large rise with the poll off" "$(out_of_buffer)" $((before + 3000000000))
on_nic 1 add 0x180 3000000000
expect "a large rise that wraps" "$(out_of_buffer)" $((before + 6000000000))

on_nic 1 add 0x180 3000000000
echo 1 >"$POLL_SWITCH"
until_it_rises on_nic 1 commands 0x773
expect "such a rise before the poll came on" "$(out_of_buffer)" $((before + 9000000000))
pass
