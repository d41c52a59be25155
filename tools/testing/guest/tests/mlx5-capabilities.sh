# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Without a capability its counters are absent, and no other counter shifts.
# device: mlx5-model
# stock: fails with FAIL: the Q counters with every capability

declare -A BIT=(
	[roce_accl]=0x149
	[rnr_nak_q_counters]=0x168
	[out_of_seq_cnt]=0x180
	[retransmission_q_counters]=0x182
	[enhanced_error_q_counters]=0x1b1
)

load mlx5_ib
all=$(netlink_counters mlx5_0/1)

for capability in "${!BIT[@]}"; do
	use_drivers "$DRIVERS"
	mlx5ctl cap "${BIT[$capability]}" 0
	load mlx5_ib

	# Upstream's 7.3 shows the RoCE acceleration counters on every device.
	wanted=$all
	if [[ $capability != roce_accl || $SERIES != 7.3 ]]; then
		gone=$(rows mlx5-q-counters | grep " $capability$" | cut -d' ' -f1)
		wanted=$(grep -vwF "$gone" <<<"$all")
	fi
	expect "netlink without $capability" "$(netlink_counters mlx5_0/1)" "$wanted"
	expect "sysfs without $capability" "$(sysfs_counters mlx5_0/1 | sort)" "$(sort <<<"$wanted")"
	mlx5ctl cap "${BIT[$capability]}" 1
done

# The stock driver fails only here, so it confirms which counters each capability hides.
use_drivers "$DRIVERS"
load mlx5_ib
expect "netlink with every capability" "$(netlink_counters mlx5_0/1)" "$all"
check "the Q counters with every capability" "$(q_counters_only <<<"$all")" \
      "$(model_q_counters "$(set_of <<<"$all")")"
expect_q_counters mlx5_0/1 "$(model_q_counters "$(port_set mlx5_0/1)")"
pass
