# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The modules that DKMS installed drive both NICs, and the stock ones load beside them.
# device: qed-model
# device: mlx5-model
# timeout: 400

ln -sfn /drivers/dkms/lib/modules /lib/modules
load qede mlx5_ib
for module in /lib/modules/*/updates/dkms/*; do
	module=$(basename "${module%.ko*}")
	expect "the version of $module" "$(<"/sys/module/$module/version")" "$(</drivers/dkms/version)"
done

expect_q_counters mlx5_0/1 "$(model_q_counters "$(port_set mlx5_0/1)")"

# A report must tell our modules from the stock ones, and know our counters.
exits 1 fabctl selftest mlx5_0 --json
expect "the modules" "$(jq -r '[.modules[].origin] | join(" ")' out)" "ours ours stock"
expect "the counters that it expects" "$(jq -c '[.trials[].counters[].verdict] | unique' out)" '["unknown"]'

read -ra vector < <(rows qed-edpm)
qedctl mib "${vector[@]:1}"
expect "the edpm reporter" "$(edpm_ctrl)" $((vector[0]))

grep '^[^#]' /drivers/dkms/stock-modules | while read -r module; do
	load "$module"
	expect "the taint of $module" "$(<"/sys/module/$module/taint")" ""
done
rdma link show qedr0/1
pass
