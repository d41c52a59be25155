# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The patches fit each kernel that Debian serves, by what its source holds and not by its version.

SUITES=(bookworm bookworm-backports trixie)
MLX5=drivers/infiniband/hw/mlx5
QLOGIC=drivers/net/ethernet/qlogic

# unpack_drivers SUITE PACKAGE=VERSION: into the current directory
unpack_drivers()
{
	local paths=("${UPSTREAM_PATHS[@]}" Makefile)

	unpack_debs "$1" "$2"
	XZ_OPT=-T0 tar -xf usr/src/*.tar.xz --strip-components=1 --no-same-owner \
		"${paths[@]/#/${2%=*}/}"
	rm -r usr
}

# drivers_of SUITE PACKAGE VERSION: print the directory that has them
drivers_of()
{
	local source

	source=$CACHE/linux/drivers-${3//\~/_}-$(digest <<<"${UPSTREAM_PATHS[*]}")
	cached "$source" "Fetching the drivers of Linux $3" unpack_drivers "$1" "$2=$3"
	echo "$source"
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
			source=$(drivers_of "$suite" "$package" "$version")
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

test_kernel_that_ci_does_not_build()
{
	local version source

	. scripts/lib/apt.sh
	. scripts/lib/series.sh
	apt_update "${SUITE_OF[7.2]}"
	version=$(apt_in "${SUITE_OF[7.2]}" apt-cache madison linux-source-7.2 | awk 'NR == 1 { print $3 }')
	source=$(drivers_of "${SUITE_OF[7.2]}" linux-source-7.2 "$version")
	scripts/prepare "$source" "$scratch/patched"
	has "$scratch/patched/$MLX5/q_counters.c" "hca_cap, roce_accl"
	has "$scratch/patched/$MLX5/q_sets.c" kzalloc_obj
}

test_vendors_version_number()
{
	cp -R "$(scripts/fetch 6.12)/source/" "$scratch/source"
	scripts/prepare "$scratch/source" "$scratch/as-6.12"
	printf 'VERSION = 5\nPATCHLEVEL = 14\nSUBLEVEL = 0\n' >"$scratch/source/Makefile"
	scripts/prepare "$scratch/source" "$scratch/as-5.14"
	diff -r "$scratch"/as-{6.12,5.14}
}

# Its mlx5_ib is of 6.12 and its qed of 7.3, so no one kernel's backports would do.
test_source_between_two_kernels()
{
	local kernel

	for kernel in 6.12 7.3; do
		scripts/prepare "$(scripts/fetch $kernel)/source" "$scratch/$kernel"
	done
	cp -R "$(scripts/fetch 6.12)/source/" "$scratch/source"
	(cd "$(scripts/fetch 7.3)/source" && cp -R --parents $QLOGIC include/linux/qed "$scratch/source")
	scripts/prepare "$scratch/source" "$scratch/mixed"
	diff -r "$scratch"/{6.12,mixed}/$MLX5
	diff -r "$scratch"/{7.3,mixed}/$QLOGIC
}

test_mainline_needs_no_backport()
{
	local needed

	needed=$(with_libraries "cd $(scripts/fetch "$MAINLINE")/source; needed_backports")
	expect "its backports" "$needed" ""
}

test_floors_in_the_manual()
{
	has Documentation/building.md "${FLOORS[6.1]}" "${FLOORS[6.12]}"
	has Documentation/install.md "${FLOORS[6.1]}" "${FLOORS[6.12]}"
}
