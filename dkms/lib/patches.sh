# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# The patches, and how they go onto a kernel's source.
# Documentation/contributing.md has the rules that this file carries out.

# The modules that we rebuild, by their upstream paths, and what we take for them
mapfile -t REBUILT < <(sed -n 's/^rebuilt += //p' "$TOP/Kbuild")
UPSTREAM_PATHS=("${REBUILT[@]%/*}" include/linux/mlx5 include/linux/qed
		drivers/net/ethernet/qlogic/Kconfig Documentation/infiniband
		Documentation/networking/devlink)

# In the order in which they stack. Each is named after its upstream tree.
SERIES=(rdma net net-next)

PATCHES=()
for series in "${SERIES[@]}"; do
	PATCHES+=("$TOP/patches/$series"/*.patch)
done

# Our own files, by the path that they have here
mapfile -t OWN_FILES < <(cd "$TOP" && find {drivers,include,kunit}/* -name '*.[ch]' | sort)

# Git in the current folder, whatever repository lies around it and whatever
# the user has configured. Below another repository's top, "git apply" would
# succeed and change nothing.
plain_git()
{
	env -u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE \
	    GIT_CEILING_DIRECTORIES="$(realpath ..)" \
	    GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 \
	    git -c user.name=rdma-lossless -c user.email=devel@rdma-lossless.invalid "$@"
}

# copy_files FROM PATH...: into the current folder, keeping the paths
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

# checkout_path FILE: where we keep what has that path upstream
checkout_path()
{
	case $1 in
	*_kunit.c)	echo "kunit/${1##*/}" ;;
	*)		echo "$1" ;;
	esac
}

# copy_own_files PATCH: those that it adds, into the current folder
copy_own_files()
{
	local file

	for file in $(files_added_by "$1"); do
		install -Dm644 "$TOP/$(checkout_path "$file")" "$file"
	done
}

# backport_of PATCH KERNEL: its path, which leaves out the patch's number
backport_of()
{
	local name=${1##*/}

	echo "$TOP/patches/backports/$2/${name#*-}"
}

# Remove the hunks that did not apply, and name them: a line for each file,
# with a digest of the lines that they change.
take_rejects()
{
	local reject

	find . -name '*.rej' -printf '%P\n' | sort | while read -r reject; do
		echo "Replaces: ${reject%.rej} $(grep '^[-+]' "$reject" | digest)"
		rm "$reject"
	done
}

# does_not_apply PATCH DETAIL...
does_not_apply()
{
	die "${1#"$TOP/"} does not apply to this source." "${@:2}" \
	    "See Backports in Documentation/contributing.md. If a Debian update is the" \
	    "cause, DEBIAN_VERSION= builds for an earlier one meanwhile."
}

apply_whole()
{
	local output

	output=$(plain_git apply --allow-empty "$1" 2>&1) ||
		does_not_apply "$1" "$output"
}

# apply_patch PATCH KERNEL: without fuzz, to the current folder. Our files come
# from the checkout, so that an edit to them needs no refresh before a build.
# The kernel's manual is left out, so it needs no backport.
apply_patch()
{
	local patch=$1 backport files output failed replaced='' status=0

	mapfile -t files < <(files_added_by "$patch")
	copy_own_files "$patch"

	output=$(plain_git apply --reject --exclude='Documentation/*' "${files[@]/#/--exclude=}" \
			   "$patch" 2>&1) || status=$?
	failed=$(take_rejects)

	# A file that is missing, or a damaged patch, leaves no reject.
	if ((status)) && { [[ -z $failed ]] || grep -q 'No such file' <<<"$output"; }; then
		does_not_apply "$patch" "$output"
	fi

	backport=$(backport_of "$patch" "$2")
	[[ ! -e $backport ]] || replaced=$(sed -n '/^Replaces: /p' "$backport")
	[[ $failed == "$replaced" ]] ||
		does_not_apply "$patch" "These hunks fail on Linux $2:" "${failed:-(none)}" \
			       "${backport#"$TOP/"} stands in for:" "${replaced:-(none)}"
	[[ ! -e $backport ]] || apply_whole "$backport"
}

# Refuse what would otherwise fail later and less clearly, or not at all.
check_series()
{
	local patch kernel file added stray

	stray=$(cd "$TOP" && grep -rlP '\r$|^\xef\xbb\xbf' patches "${OWN_FILES[@]}" | xargs) || true
	[[ -z $stray ]] || die "these files have CRLF line ends or a byte order mark: $stray" \
			       "Save them as plain Unix text, or run dos2unix on them."

	added=$(for file in $(files_added_by <(cat "${PATCHES[@]}")); do
			checkout_path "$file"
		done | sort)
	stray=$(comm -3 <(echo "$added") <(printf '%s\n' "${OWN_FILES[@]}") | xargs)
	[[ -z $stray ]] ||
		die "the patches and the checkout disagree about these files: $stray" \
		    "Each file under drivers/, include/ and kunit/ must be added by exactly one patch."

	for kernel in "${KERNELS[@]}"; do
		for patch in "$TOP/patches/backports/$kernel"/*.patch; do
			[[ "${PATCHES[*]} " == *[0-9]-"${patch##*/} "* ]] ||
				die "${patch#"$TOP/"} is the backport of no patch." \
				    "Name it as its patch is named, without the number, or remove it."
		done
	done
}

# for_each_patch KERNEL COMMAND: patch the current folder, and after each patch
# run COMMAND PATCH
for_each_patch()
{
	local patch

	# Each of these fits only a source that lacks that fix.
	for patch in "$TOP"/patches/backports/stable/*.patch; do
		plain_git apply "$patch" 2>/dev/null || continue
		"$2" "$patch"
	done
	for patch in "$TOP/patches/backports/$1"/upstream/*.patch; do
		apply_whole "$patch"
		"$2" "$patch"
	done
	for patch in "${PATCHES[@]}"; do
		apply_patch "$patch" "$1"
		"$2" "$patch"
	done
}
