# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# The kernels that are tested, and whether a source, headers and the modules built
# from them go together.

# Oldest first
KERNELS=(6.1 6.12 7.3)
# The oldest point release of each that the patches fit
declare -gA FLOORS=([6.1]=6.1.170 [6.12]=6.12.95 [7.3]=7.3.0)

# source_version DIR: prints the version of a kernel source tree, such as 6.1.195
source_version()
{
	grep -qs '^SUBLEVEL = ' "$1/Makefile" ||
		die "$1 is not a kernel source tree." \
		    "Name the directory that holds the kernel's top Makefile."
	sed -En 's/^(VERSION|PATCHLEVEL|SUBLEVEL) = //p' "$1/Makefile" | paste -sd.
}

# headers_version DIR: prints the version of a kernel's build directory
headers_version()
{
	local file=$1/include/generated/uapi/linux/version.h

	[[ -e $file ]] || die "$1 holds no kernel headers." \
			      "Name the build directory of a linux-headers package."
	awk '/VERSION_(MAJOR|PATCHLEVEL|SUBLEVEL) / { print $3 }' "$file" | paste -sd.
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
