# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154
#
# Decides whose modules a kernel would boot with, from the module files, the indexes and the
# initramfs. The records of dkms and our own records can only turn the result into "mixed".

# Succeeds if the indexes are complete and name no deleted file of ours. A kernel that dpkg
# has only unpacked has no indexes.
index_is_sound()
{
	local text binary path

	[[ -e $modules_dir/modules.dep || -e $modules_dir/modules.dep.bin ]] || return 0
	for path in "$modules_dir"/modules.{alias,dep,symbols}.bin; do
		[[ -s $path ]] || return
	done

	text=$(IFS='|'; grep -soP "^[^:]*/(${MODULES[*]})\.ko[^:/]*" "$modules_dir/modules.dep") || true
	binary=$(modinfo -k "$release" -n "${MODULES[@]}" 2>/dev/null) || true
	for path in $text; do
		[[ $binary == *"$path"* && ($path != updates/dkms/* || -e $modules_dir/$path) ]] || return
	done
	for path in $binary; do
		[[ $path != /*.ko* || $text == *"${path#*/modules/"$release"/}"* ]] || return
	done
}

all_resolve_to_ours()
{
	local module

	for module in "${MODULES[@]}"; do
		resolves_to_ours "$module" || return
	done
}

# Set $state to ours, stock or mixed, $reason to why it is mixed, and $unread to
# the initramfs files that could not be read.
judge()
{
	local kind=stock

	state=mixed reason='' unread=()
	[[ -z $(our_files) ]] || kind=ours

	if [[ -e $pending ]]; then
		reason="A change to its modules was not finished."
	elif [[ -d $originals ]]; then
		reason="dkms has moved stock modules out of the kernel's directory."
	elif has_image && ! index_is_sound; then
		reason="modules.dep is damaged, or names modules that are gone."
	elif [[ $kind == ours ]] && ! all_resolve_to_ours; then
		reason="Some modules are ours, but modprobe would not load all four of $VERSION."
	elif [[ $kind == ours && ! $active_link -ef $built_dir || $kind == stock && -L $active_link ]]; then
		reason="The records of dkms do not agree with the files."
	else
		stale=
		! has_image || judge_initramfs "$kind"
		[[ -z $stale ]] || reason="$stale does not go with the modules on disk."
	fi
	[[ $reason ]] || state=$kind
}
