# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Running the kernel's build on a directory that scripts/prepare has filled

# kbuild HEADERS DIR MAKE-ARGUMENT...
kbuild()
{
	local cross=${foreign:+$triplet-}

	# Debian 12 has gcc 12 only, which lacks an option of 7.3's gcc 14.
	# Debug information would double the time, and BTF needs pahole.
	make -C "$1" M="$2" -j "$(nproc)" ${cross:+"CROSS_COMPILE=$cross"} CC="$cross$GCC" \
	     CONFIG_CC_HAS_MIN_FUNCTION_ALIGNMENT= \
	     CONFIG_DEBUG_INFO= CONFIG_DEBUG_INFO_BTF_MODULES= "${@:3}"
}

# check_exports OURS STOCK
check_exports()
{
	local changed

	changed=$(changed_exports "$1" "$2")
	[[ -z $changed ]] ||
		die "these exports are gone or have another CRC than in the stock kernel: $changed" \
		    "The stock modules that use them would not load. Undo the change to their" \
		    "types; even an #include that completes a structure can be the cause."
}
