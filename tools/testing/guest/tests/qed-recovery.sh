# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# While recoveries replace the device, devlink shows the truth or nothing.
# device: qed-model
# stock: fails with FAIL: the firmware version

# A tunnel port makes the end of a recovery call back into the driver.
load qede vxlan
ip link add vxlan0 up type vxlan id 1 dstport 4789
ip link set eth0 up
away=0

# Go on until some requests have come while the device was away.
for ((n = 0; n < 3 || (away < 2 && n < 30); n++)); do
	start_recovery
	until recovery_ended; do
		version=$(devlink dev info "$QED" | sed -n 's/.*fw.app //p')
		[[ $version ]] || away=$((away + 1))
		expect "the firmware version" "${version:-8.59.1.0}" 8.59.1.0

		answer=$(devlink health diagnose "$QED" reporter edpm 2>&1) || true
		[[ ! $answer =~ edpm_ctrl:\ ([0-9]+) ]] || ((BASH_REMATCH[1] < 0x200))
	done
done

((away)) || fail "no request met a recovery"
qedctl mib class-3 roce:8 v2:8
expect "the register after recovery" "$(edpm_ctrl)" $((0x011))
pass
