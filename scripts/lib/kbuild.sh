# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Running the kernel's build on a folder that scripts/prepare has filled

# kbuild HEADERS DIR MAKE-ARGUMENT...
kbuild()
{
	# Debian 12 has gcc 12 only, which lacks an option of 7.3's gcc 14.
	# Debug information would double the time, and BTF needs pahole.
	make -C "$1" M="$2" -j "$(nproc)" CC=gcc-12 \
	     CONFIG_CC_HAS_MIN_FUNCTION_ALIGNMENT= \
	     CONFIG_DEBUG_INFO= CONFIG_DEBUG_INFO_BTF_MODULES= "${@:3}"
}

# check_versions SOURCE HEADERS
check_versions()
{
	local source headers

	headers=$(headers_version "$2")
	source=$(source_version "$1")
	[[ $source == "$headers" ]] ||
		die "the source is of Linux $source and the headers are of Linux $headers." \
		    "Their structures differ. Use source and headers of one package version."
}

# changed_exports OURS STOCK: two Module.symvers files. Stock modules such as
# qedr load against ours only if each export is still there, with its CRC.
changed_exports()
{
	awk -v modules="${REBUILT[*]}" '
		BEGIN { split(modules, list); for (i in list) rebuilt[list[i]] }
		FILENAME == ARGV[1] { crc[$2] = $1 ""; next }
		$3 in rebuilt && crc[$2] != $1 "" { print $2 }' "$1" "$2" | xargs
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
