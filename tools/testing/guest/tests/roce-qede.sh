# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# fabctl roce on qede, with our reporter and without
# device: qed-model
# stock: passes

# negotiate SETTING...: priority 3 gets class 0, to which the model gives all of the bandwidth
negotiate()
{
	qedctl mib label quiet tc=0x11101111 "$@"
}

load_roce qede qedr
bring_up eth0 192.0.2.1

for version in 1 2; do
	negotiate ver=$version roce:8 v2:8
	exits 0 fabctl roce check --priority 3
	says "is lossless: 0 errors, 0 notes" "priority 3"
	negotiate ver=$version pfc=0x10 roce:8 v2:8
	exits 1 fabctl roce check
	says "error [pfc-off]" "change it on the switch"
done

negotiate roce:0x20 v2:0x20 pfc=0x20
exits 1 fabctl roce check --priority 3
says "puts RoCE on priority 5, not 3"
exits 1 fabctl roce apply "${USUAL[@]}" --yes
says "firmware is in charge"

negotiate roce:8 v2:8
exits 0 fabctl roce apply "${USUAL[@]}"
says "default ToS: 0 -> 106" "1 setting written"
exits 0 as_nobody fabctl roce check
says "priority 3 > class 0 > PFC"

negotiate remote pfc=0x10 v2:0x10
exits 1 fabctl roce check
says "The switch advertises PFC on 4" "advertises RoCE on priority 4"
negotiate remote pfc=8

exits 0 fabctl roce check
if [[ $DRIVERS == stock ]]; then
	says "has no edpm reporter"
else
	lacks out "EDPM:"
	qedctl wr "$NIG_REG_TX_EDPM_CTRL" 0x11
	exits 1 fabctl roce check
	says "error [edpm]"
	run_commands
	bring_up eth0 192.0.2.1
	negotiate roce:8 v2:8
	exits 0 fabctl roce check
fi
pass
