# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Each DCBX table gives the register the stock driver's value, in one write.
# device: qed-model
# stock: passes

load qede
expect "the number of tables" "$(rows qed-edpm | wc -l)" 29

while read -r wanted label table; do
	# shellcheck disable=SC2086
	expect "$label" "$(qedctl mib "$label" $table | cut -d' ' -f2,3)" "edpm=$wanted writes=1"
done < <(rows qed-edpm)
pass
