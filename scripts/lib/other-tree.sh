# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Applying the patches to a copy of any kernel source, in the directory $work

# named_tree PATH: in full. make leaves a tilde alone.
named_tree()
{
	realpath -m "${1/#\~\//$HOME/}"
}

# copy_tree TREE [whole]: make $work/linux the current directory, with the files that the
# patches touch on the branch "upstream"
copy_tree()
{
	local tree=$1 file files=()

	mkdir "$work/linux"
	cd "$work/linux" || return
	while read -r file; do
		[[ ! -f $tree/$file ]] || files+=("$file")
	done < <(sed -n 's|^diff --git a/\([^ ]*\) .*|\1|p' "${PATCHES[@]}" | sort -u)
	((${#files[@]})) || die "$tree has none of the files that the patches change." \
				"Name a whole source tree, not a headers package."

	if [[ ${2-} ]]; then
		rsync -a --chmod=u+w "$tree/" . \
		      --exclude={.git,'*.o','*.ko','.*.cmd',/.config,/include/config,generated}
	else
		rsync -RL --chmod=u+w "${files[@]/#/$tree/./}" .
	fi
	plain_git init -q -b upstream
	plain_git add -f "${files[@]}"
	plain_git commit -qm "Linux $(source_version "$tree")"
}

# A merge needs the files that the patches were made against, which a kernel's
# history would hold. Write the patches anew from Debian's, into $work/mainline.
borrow_history()
(
	local linux

	[[ ! -e $work/mainline ]] || return 0
	linux=$("$TOP/scripts/fetch" "$MAINLINE")
	echo "$work/mainline/.git/objects" >.git/objects/info/alternates
	mkdir "$work/mainline"
	cd "$work/mainline" || return
	new_repository "$linux/source"
	commit_series
	format_series patches
)

# merge_patches PATCH...: of the checkout, with "git am -3" onto the current branch. One
# that the branch has already is left out. If one fails, print why.
merge_patches()
{
	local output

	output=$(plain_git am -3 --committer-date-is-author-date \
			   "${@/#"$TOP"/$work/mainline}" 2>&1) && return
	sed -En 's/^(CONFLICT|error: [^F]|Patch failed)/      &/p' <<<"$output"
	plain_git am --abort
	return 1
}
