# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The patch series as commits of a git repository, to edit and to mail them

. "$TOP/dkms/lib/patches.sh"

# A series that is not named here applies to upstream alone.
# shellcheck disable=SC2034
declare -A SERIES_BASE=([net-next]=net)

# new_repository SOURCE: in the current folder, with upstream's drivers on the
# branch "upstream"
new_repository()
{
	copy_files "$1" "${UPSTREAM_PATHS[@]}"
	plain_git init -q -b upstream
	plain_git add -A
	plain_git commit -qm "Linux $(source_version "$1")"
}

# Put each series on a branch of its name, a commit a patch, with our files as
# they are in the checkout.
commit_series()
{
	local series patch output

	check_series
	for series in "${SERIES[@]}"; do
		plain_git switch -qc "$series"
		for patch in "$TOP/patches/$series"/*.patch; do
			output=$(plain_git am -q "$patch" 2>&1) ||
				git_refuses "$patch" "$output"
			copy_own_files "$patch"
			plain_git commit -qa --amend --no-edit
		done
	done
}

# format_series DIR: write the commits of those branches to DIR/SERIES/
format_series()
{
	local series below=upstream

	for series in "${SERIES[@]}"; do
		plain_git format-patch -q --zero-commit --no-signature --abbrev=12 \
			--no-numbered --subject-prefix="PATCH ${series/rdma/rdma-next}" \
			-o "$1/$series" "$below..$series"
		below=$series
	done
}
