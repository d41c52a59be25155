# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The patches fit the older kernels that Debian still serves, and say so when one is too old.

SUITES=(bookworm bookworm-backports trixie)

# unpack_drivers SUITE PACKAGE=VERSION: into the current folder
unpack_drivers()
{
	local paths=("${UPSTREAM_PATHS[@]}" Makefile)

	unpack_debs "$1" "$2"
	XZ_OPT=-T0 tar -xf usr/src/*.tar.xz --strip-components=1 --no-same-owner \
		"${paths[@]/#/${2%=*}/}"
	rm -r usr
}

test_every_served_source()
{
	local suite package version newest source tried=0

	. scripts/lib/apt.sh
	. scripts/lib/series.sh
	for suite in "${SUITES[@]}"; do
		apt_update "$suite"
		apt_in "$suite" apt-cache madison linux-source-6.{1,12} >"$scratch/served"
		while read -r package _ version _; do
			# The other tests build the newest.
			newest=$(scripts/fetch "${package##*-}")
			[[ $newest != */"${version//\~/_}"-* ]] || continue
			source=$CACHE/linux/drivers-${version//\~/_}-$(digest <<<"${UPSTREAM_PATHS[*]}")
			cached "$source" "Fetching the drivers of Linux $version" \
			       unpack_drivers "$suite" "$package=$version"
			scripts/prepare "$source" "$scratch/patched"
			# Both fixes of patches/backports/stable are in, from whichever side.
			grep -A1 'counter_history_stat_update(counter);' \
			     "$scratch/patched/drivers/infiniband/core/counters.c" | grep rdma_restrack_del
			grep -q 'reloaded = qede_recovery_handler' \
			     "$scratch/patched/drivers/net/ethernet/qlogic/qede/qede_main.c"
			rm -r "$scratch/patched"
			echo "The patches fit $version of $suite."
			tried=$((tried + 1))
		done <"$scratch/served"
	done
	((tried))
}

test_below_the_floor()
{
	local kernel floor

	mkdir "$scratch/source"
	for kernel in 6.1 6.12; do
		floor=${FLOORS[$kernel]}
		printf 'VERSION = 6\nPATCHLEVEL = %s\nSUBLEVEL = %s\n' "${kernel#*.}" $((${floor##*.} - 1)) \
			>"$scratch/source/Makefile"
		refused "is too old: the patches fit $floor and later" -- \
			scripts/prepare "$scratch/source" "$scratch/out"
		[[ ! -e $scratch/out ]]
		grep -F "$floor" Documentation/building.md
		grep -F "$floor" Documentation/install.md
	done
}
