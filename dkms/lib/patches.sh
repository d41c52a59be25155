# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# The patches, and how they go onto a kernel's source.
# Documentation/contributing.md has the rules that this file carries out.

# The modules that we rebuild, by their upstream paths, and what we take for them
mapfile -t REBUILT < <(sed -n 's/^rebuilt += //p' "$TOP/Kbuild")
UPSTREAM_PATHS=("${REBUILT[@]%/*}" include/linux/mlx5 include/linux/qed
		drivers/net/ethernet/qlogic/Kconfig Documentation/infiniband
		Documentation/networking/devlink drivers/scsi/qedf/qedf_main.c)

# In the order in which they stack. Those that are mailed are named after their upstream
# trees. The last has what only a build beside the stock modules needs.
MAILED_SERIES=(rdma net net-next)
SERIES=("${MAILED_SERIES[@]}" dkms)

PATCHES=()
for series in "${SERIES[@]}"; do
	PATCHES+=("$TOP/patches/$series"/*.patch)
done

# Our own files, by the path that they have here
mapfile -t OWN_FILES < <(cd "$TOP" && find {drivers,include,kunit}/* -name '*.[ch]' | sort)

# Runs git in the current directory, ignoring any enclosing repository and the user's
# configuration. Below the top of another repository, "git apply" would succeed and change
# nothing.
plain_git()
{
	env -u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE \
	    GIT_CEILING_DIRECTORIES="$(realpath ..)" \
	    GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
	    git -c user.name=rdma-lossless -c user.email=devel@rdma-lossless.invalid "$@"
}

# copy_files FROM PATH...: into the current directory, keeping the paths
copy_files()
{
	local here=$PWD

	(($# == 1)) || (cd "$1" && cp -R --parents "${@:2}" "$here")
}

# Our own files that a patch adds, by their upstream paths
files_added_by()
{
	sed -n '/^diff --git /{N;s|^diff --git a/\([^ ]*\.[ch]\) .*\nnew file mode .*|\1|p}' "$1"
}

mapfile -t ADDED_FILES < <(files_added_by <(cat "${PATCHES[@]}"))

# checkout_path FILE: prints where this project keeps the file with that upstream path
checkout_path()
{
	case $1 in
	*_kunit.c)	echo "kunit/${1##*/}" ;;
	*)		echo "$1" ;;
	esac
}

# copy_own_files PATCH: copies our files that PATCH adds into the current directory
copy_own_files()
{
	local file

	for file in $(files_added_by "$1"); do
		install -Dm644 "$TOP/$(checkout_path "$file")" "$file"
	done
}

# holds WHEN: succeeds if each line of the file WHEN is true of the source in the current
# directory
holds()
{
	local verb file text found

	while read -r verb file text; do
		found=lacks
		! grep -qsF -- "$text" "$file" || found=has
		[[ $verb == "$found" ]] || return
	done < <(grep '^[^#]' "$1")
}

# Prints the backport directories that the unpatched source in the current directory needs.
needed_backports()
{
	local when

	for when in "$TOP"/patches/backports/*/when; do
		! holds "$when" || echo "${when%/when}"
	done
}

# Remove the hunks that did not apply, and name them: a line for each, with its file, a
# digest of the lines that it changes, and where the patch expects it.
take_rejects()
{
	local reject hunk

	find . -name '*.rej' -printf '%P\n' | sort | while read -r reject; do
		sed '1d; s/^@@ /\x00&/; $s/$/\x00/' "$reject" | while read -rd '' hunk; do
			[[ $hunk ]] || continue
			echo "Replaces: ${reject%.rej} $(grep '^[-+]' <<<"$hunk" | digest) ${hunk%%$'\n'*}"
		done
		rm "$reject"
	done
}

# without LINES OTHERS: prints the Replaces lines in LINES that have no match of their own in
# OTHERS
without()
{
	awk 'FILENAME == ARGV[1] { count[$2, $3]++; next } NF && count[$2, $3]-- <= 0' \
	    <(echo "$2") <(echo "$1")
}

# does_not_apply PATCH DETAIL...: the first line of DETAIL goes with the cause
does_not_apply()
{
	die "${1#"$TOP/"} does not apply to this source: ${2%%$'\n'*}" "${@:3}" \
	    "See Backports in Documentation/contributing.md. If a Debian update is the" \
	    "cause, DEBIAN_VERSION= builds for an earlier one meanwhile."
}

# git_refuses PATCH OUTPUT
git_refuses()
{
	does_not_apply "$1" "$(sed -n 's/^error: //p' <<<"$2")" "$2"
}

apply_whole()
{
	local output

	output=$(plain_git apply --allow-empty "$1" 2>&1) ||
		git_refuses "$1" "$output"
}

# check_replaced PATCH FAILED BACKPORT...: the backports must replace exactly the hunks that
# failed
check_replaced()
{
	local replaced left file place

	replaced=$(sed -n '/^Replaces: /p' /dev/null "${@:3}")
	left=$(without "$2" "$replaced")
	read -r _ file _ _ place _ <<<"$left"
	place=${place#-}
	[[ -z $left ]] ||
		does_not_apply "$1" "its hunk for line ${place%,*} of $file fails." \
			       "No backport stands in for these hunks:" "$left"
	left=$(without "$replaced" "$2")
	read -r _ file _ <<<"$left"
	[[ -z $left ]] ||
		does_not_apply "$1" "a backport stands in for a hunk of $file that does not fail." \
			       "$left" "${@:3}"
}

# apply_patch PATCH BACKPORT-DIR...: without fuzz, to the current directory. Our
# files come whole from the checkout, so that an edit to them needs no refresh before a
# build. The kernel's manual and qedf are not built, so they need no backport.
apply_patch()
{
	local patch=$1 name=${1##*/} backports=() backport output failed status=0

	copy_own_files "$patch"

	output=$(plain_git apply --reject --exclude={Documentation,drivers/scsi}'/*' \
			   "${ADDED_FILES[@]/#/--exclude=}" "$patch" 2>&1) || status=$?
	failed=$(take_rejects)

	# A file that is missing, or a damaged patch, leaves no reject.
	if ((status)) && { [[ -z $failed ]] || grep -q 'No such file' <<<"$output"; }; then
		git_refuses "$patch" "$output"
	fi

	# A backport's name leaves out the patch's number.
	for backport in "${@:2}"; do
		[[ ! -e $backport/${name#*-} ]] || backports+=("$backport/${name#*-}")
	done
	check_replaced "$patch" "$failed" "${backports[@]}"
	for backport in "${backports[@]}"; do
		apply_whole "$backport"
	done
}

# Refuse what would otherwise fail later and less clearly, or not at all.
check_series()
{
	local patch file added stray

	stray=$(cd "$TOP" && grep -rlP '\r$|^\xef\xbb\xbf' patches "${OWN_FILES[@]}" | xargs) || true
	[[ -z $stray ]] || die "these files have CRLF line ends or a byte order mark: $stray" \
			       "Save them as plain Unix text, or run dos2unix on them."

	added=$(for file in "${ADDED_FILES[@]}"; do checkout_path "$file"; done | sort)
	stray=$(comm -3 <(echo "$added") <(printf '%s\n' "${OWN_FILES[@]}") | xargs)
	[[ -z $stray ]] ||
		die "the patches and the checkout disagree about these files: $stray" \
		    "Each file under drivers/, include/ and kunit/ must be added by exactly one patch."

	for file in "$TOP"/patches/backports/*/; do
		[[ $file != */stable/ ]] || continue
		for patch in "$file"*.patch; do
			[[ "${PATCHES[*]} " == *[0-9]-"${patch##*/} "* ]] ||
				die "${patch#"$TOP/"} is the backport of no patch." \
				    "Name it as its patch is named, without the number, or remove it."
		done
		if [[ ! -e ${file}when ]] || grep -qvE '^(#|$|(has|lacks)\s+\S+\s+\S)' "${file}when"; then
			die "${file#"$TOP/"}when is missing, or has a bad line." \
			    "Each line is 'has FILE TEXT', 'lacks FILE TEXT' or a comment."
		fi
	done
}

# for_each_patch COMMAND: patch the current directory, and after each patch run COMMAND PATCH
for_each_patch()
{
	local dirs dir patch

	mapfile -t dirs < <(needed_backports)

	# Each of these fits only a source that lacks that fix.
	for patch in "$TOP"/patches/backports/stable/*.patch; do
		plain_git apply "$patch" 2>/dev/null || continue
		"$1" "$patch"
	done
	for dir in "${dirs[@]}"; do
		for patch in "$dir"/upstream/*.patch; do
			apply_whole "$patch"
			"$1" "$patch"
		done
	done
	for patch in "${PATCHES[@]}"; do
		apply_patch "$patch" "${dirs[@]}"
		"$1" "$patch"
	done
}
