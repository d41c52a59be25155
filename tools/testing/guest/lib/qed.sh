# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# The qed card in the guest, when it is the script's first device

QED=pci/0000:01:00.0
NIG_REG_TX_EDPM_CTRL=0x501f0c

edpm_ctrl()
{
	devlink -j health diagnose "$QED" reporter edpm | jq .edpm_ctrl
}

# Have the firmware ask for a recovery, and return at once.
start_recovery()
{
	dmesg -c >/dev/null
	qedctl event 6
}

recovery_ended()
{
	[[ $(dmesg) == *'Recovery handling '* ]]
}
