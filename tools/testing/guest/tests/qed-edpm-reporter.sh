# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The edpm reporter shows what the register holds at that moment.
# device: qed-model
# stock: fails with FAIL: the text

load qede
qedctl mib class-3 roce:8 v2:8
expect "the text" "$(devlink health diagnose "$QED" reporter edpm | xargs)" "edpm_ctrl: 17"
expect "the JSON" "$(devlink -j health diagnose "$QED" reporter edpm)" '{"edpm_ctrl":17}'

ip link set eth0 up
qedctl mib classes-2-and-5 roce:4 v2:0x20
expect "with the link up" "$(edpm_ctrl)" $((0x049))

# As another function of the port would, with no event for this one
qedctl wr "$NIG_REG_TX_EDPM_CTRL" 0x1a5
expect "after a sibling's write" "$(edpm_ctrl)" $((0x1a5))

qedctl wr "$NIG_REG_TX_EDPM_CTRL" 0xffffffff
refused "does not answer" devlink health diagnose "$QED" reporter edpm

# The host's own settings reach the register through the firmware.
qedctl mib no-apps
dcb app add dev eth0 ethtype-prio 0x8915:5
qedctl commit
expect "after dcb app add" "$(edpm_ctrl)" $((0x043))

echo "${QED#pci/}" >/sys/bus/pci/drivers/qede/unbind
expect "reporters after unbind" "$(devlink health show)" ""
echo "${QED#pci/}" >/sys/bus/pci/drivers/qede/bind
qedctl mib class-7 roce:0x80 v2:0x80
expect "after bind" "$(edpm_ctrl)" $((0x101))
pass
