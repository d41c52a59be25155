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
set=$(set_of <<<"$own")
# The model numbers vport 1 as set 501.
twins=$(model_q_counters 501 | sed 's/^/vport_/')
expect_shown_q_counters "the function" "$own" "$(model_q_counters "$set")"
[[ $SERIES == 6.1 ]] ||
	expect_shown_q_counters "the representor" "$(netlink_counters mlx5_0/2 | q_counters_only)" "$twins"

expect "the device" "$own" "$(model_q_counters "$set")"
helper_queries=$(mlx5ctl queries $((set + 1)))
[[ $SERIES == 6.1 ]] || expect_q_counters mlx5_0/2 "$twins"

# The helper set that representors come with is shown nowhere, so only the device's is polled.
until_it_rises mlx5ctl queries "$set"
until_it_rises mlx5ctl queries "$set"
expect "the helper set's queries" "$(mlx5ctl queries $((set + 1)))" "$helper_queries"
pass
