# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# After a recovery that failed there is no device, and devlink says so.
# device: qed-model
# stock: fails with FAIL: the device's versions
# expect-log: [Ff]irmware
# expect-log: Recovery handling has failed

load qede
mv /lib/firmware/qed /lib/firmware/gone
start_recovery
wait_for recovery_ended
dmesg | grep 'Recovery handling has failed'

expect "the device's versions" "$(devlink -j dev info | jq -c '.info[] | keys')" '["driver"]'
expect "the parameters" "$(devlink dev param show)" ""
refused "recovery failed" devlink health diagnose "$QED" reporter edpm
refused "recovery failed" devlink health dump show "$QED" reporter fw_fatal
pass
