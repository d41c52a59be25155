# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The catalogue has every name that mlx5_ib shows and that our qede adds, and our
# drivers show every Q counter and qede counter that it has.
# device: qed-model
# device: mlx5-model,eswitch=on
# stock: fails with FAIL: the entries that no driver shows
# expect-log: Tc chains and priorities offload aren't supported|MPFS/FDB active
# expect-log: C-tag vlan stripping|HW_VLAN CTAG FILTERING

MLX5=0000:02:00.0

qede_names()
{
	ethtool -S eth0 | sed -n 's/^ *\([a-z0-9_]*\): [0-9]*$/\1/p' | sort
}

mlx5_names()
{
	find /sys/class/infiniband/mlx5_0/ -path '*/hw_counters/*' ! -name lifespan | sed 's|.*/||'
}

use_drivers stock
load qede
qede_names >/tmp/stock
use_drivers "$DRIVERS"
load qede
qede_names | matches -vxFf /tmp/stock >/tmp/shown

load qedr mlx5_ib
expect "a device without counters" "$(fabctl counters qedr0 --no-link)" \
       $'qedr0/1 has no hardware counters\nno port has counters to show'
fabctl counters qedr0 --all --json | jq -r '.counters[].name' | sort >/tmp/qedr

mlx5_names >>/tmp/shown
# sysfs leaves out the optional counters, which rdma lists whether on or off.
rdma -j statistic mode supported link mlx5_0/1 |
	jq -r '.[0]."supported optional-counters"[]' >>/tmp/shown
grep -x cc_rx_ce_pkts /tmp/shown
echo 0 >"/sys/bus/pci/devices/$MLX5/sriov_drivers_autoprobe"
echo 1 >"/sys/bus/pci/devices/$MLX5/sriov_numvfs"
devlink dev eswitch set "pci/$MLX5" mode switchdev
mlx5_names >>/tmp/shown

sort -u /tmp/shown | xargs fabctl explain >/dev/null || fail "the catalogue lacks a name"
expect "in switchdev mode" "$(fabctl counters mlx5_0/1 --json |
	jq -c '[.counters[] | select(.name == "out_of_buffer").kind]')" '["error"]'
if [[ $SERIES != 6.1 ]]; then
	expect "the kind of a twin" "$(fabctl counters mlx5_0/2 --json |
		jq -r '.counters[] | select(.name == "vport_out_of_buffer").kind')" error
fi

# Which optional counters exist depends on the kernel.
fabctl explain --all --json | jq -r 'select(.driver == "mlx5_ib" or .driver == "qede") |
	select(.shown_by | contains("turned it on") | not).names[]' >/tmp/entries
has /tmp/entries out_of_buffer dcbx_mib_updates rx_pfc_frames
cat /tmp/qedr >>/tmp/shown
unshown=$(matches -vxFf /tmp/shown /tmp/entries)
expect "the entries that no driver shows" "$unshown" ""
has /tmp/qedr dcbx_mib_errors edpm_dcbx_disables dcbx_mib_updates
pass
