# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A fixed mask of private flags works whether EDPM is active or not, and so does one
# that was saved when it was otherwise.
# device: qed-model
# stock: passes

readonly RECOVER=4

# "Recover on error" and "EDPM active", where the driver has that, as a mask
saved_mask()
{
	ethtool --show-priv-flags eth0 | awk '/: on$/ { mask += bit } { bit = bit ? 2 * bit : 1 }
					      END { print mask + 0 }'
}

load qede
qedctl mib class-3 roce:8 v2:8
active=$(saved_mask)

for dpm in 1 0; do
	qedctl wr "$DORQ_REG_PF_DPM_ENABLE" $dpm
	others=$(saved_mask)
	qedctl flags $RECOVER
	expect "the flags with DPM $dpm" "$(saved_mask)" $((others | RECOVER))
	qedctl flags "$active"
	expect "the saved flags with DPM $dpm" "$(saved_mask)" "$others"

	ethtool --set-priv-flags eth0 "Recover on error" on
	qedctl flags 0
	expect "no flags with DPM $dpm" "$(saved_mask)" "$others"
	refused "Invalid argument" -- qedctl flags 1
	refused "Invalid argument" -- qedctl flags 64
done
pass
