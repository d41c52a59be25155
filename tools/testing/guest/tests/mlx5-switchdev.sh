# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# In switchdev mode a representor shows the vport_ twin of each Q counter.
# Linux 6.1 has no twins: it shows the device's own counters and no more.
# device: mlx5-model,eswitch=on
# stock: fails with FAIL: the device
# expect-log: Tc chains and priorities offload aren't supported|MPFS/FDB active
# expect-log: C-tag vlan stripping|HW_VLAN CTAG FILTERING

load mlx5_ib
echo 0 >/sys/bus/pci/devices/0000:01:00.0/sriov_drivers_autoprobe
echo 1 >/sys/bus/pci/devices/0000:01:00.0/sriov_numvfs
devlink dev eswitch set pci/0000:01:00.0 mode switchdev

own=$(sysfs_counters mlx5_0 | q_counters_only)
expect "the device" "$own" "$(model_q_counters "$(set_of <<<"$own")")"
set=$(set_of <<<"$own")
helper_queries=$(mlx5ctl queries $((set + 1)))

if [[ $SERIES != 6.1 ]]; then
	# The model numbers vport 1 as set 501.
	expect_q_counters mlx5_0/2 "$(model_q_counters 501 | sed 's/^/vport_/')"
fi

# The helper set that representors come with is shown nowhere, so only the device's is polled.
until_it_rises mlx5ctl queries "$set"
until_it_rises mlx5ctl queries "$set"
expect "the helper set's queries" "$(mlx5ctl queries $((set + 1)))" "$helper_queries"
pass
