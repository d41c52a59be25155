# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153,SC2154
#
# The steps that change a kernel's modules. The power may fail after any step, so:
#
#  - $pending is on the disk before the first, and goes after the last is there;
#  - a module is on the disk before an index names it, and stays until none does;
#  - withdraw reaches the stock modules from any state, and asks dkms nothing.
#
# These functions are called in conditions, so none relies on "set -e".

INITRAMFS_HOOKS=/etc/initramfs-tools/hooks

# write_failed DIR
write_failed()
{
	die "$1 could not be written." "Check that it is writable and has room." \
	    "Then run the command again."
}

begin_change()
{
	{ mkdir -p "$RECORDS" && touch "$pending" && sync -f "$pending"; } || write_failed "$RECORDS"
}

end_change()
{
	{ sync -f /etc /lib/modules/ "${registry%/*}" && rm -f "$pending" && sync -f "$RECORDS"; } ||
		write_failed "$RECORDS"
}

# put DIR FILE...: copies each file atomically into DIR, which is below $modules_dir
put()
{
	local new=$modules_dir/$NAME.new

	if ! { rm -rf "$new" && mkdir -p "$new" "$1" && cp -p "${@:2}" "$new" && sync -f "$new" &&
	       mv -f "$new"/* "$1" && rmdir "$new" && sync -f "$1"; }; then
		rm -rf "$new"
		write_failed "$modules_dir"
	fi
}

# stage_modules DIR [FILE...]: makes DIR a view of $modules_dir without those files
stage_modules()
{
	local path

	mkdir -p "$1" && ln -s "$modules_dir"/* "$1" && rm -f "$1/updates" || return
	[[ ! -d $modules_dir/updates ]] || cp -RsH "$modules_dir/updates" "$1" || return
	for path in "${@:2}"; do
		rm -f "$1/${path#"$modules_dir"/}" || return
	done
}

# reindex [FILE...]: runs depmod as if those files were already deleted. depmod does not sync
# its output, so it runs on a view and the results are then moved into place.
reindex()
{
	local base=/run/$NAME-$release view index changed=()

	view=$base/usr/lib/modules/$release
	{ rm -rf "$base" "$modules_dir/$NAME.new" && stage_modules "$view" "$@" &&
	  ln -s usr/lib "$base/lib"; } || write_failed /run
	depmod -b "$base" "$release" || die "depmod failed." "Check that /run has room." \
					    "Then run the command again."

	for index in "$view"/modules.*; do
		[[ -L $index ]] || cmp -s "$index" "$modules_dir/${index##*/}" || changed+=("$index")
	done
	sync -f "$modules_dir" || write_failed "$modules_dir"
	((${#changed[@]} == 0)) || put "$modules_dir" "${changed[@]}"
	rm -rf "$base"
}

# original_place FILE: prints the path that dkms moved FILE from. dkms's record of that path
# may be missing.
original_place()
{
	local name=${1##*/} module

	! grep -sx "$modules_dir/.*/$name" "$1.origin" || return 0
	for module in "${REBUILT[@]}"; do
		[[ $name != "${module##*/}".ko* ]] || echo "$modules_dir/kernel/${module%/*}/$name"
	done
}

# Restores the stock modules that dkms 3.2 has moved away, as it does under --force. If a
# module has been installed at that path since, it is newer and is kept.
restore_originals()
{
	local file place

	[[ -d $originals ]] || return 0
	for file in "$originals"/*.ko{,.gz,.xz,.zst}; do
		place=$(original_place "$file")
		if has_image && is_theirs "$file" && ! is_theirs "$place"; then
			put "${place%/*}" "$file"
		fi
	done
	rm -rf "${originals%/*}" || write_failed "$registry"
	rmdir --ignore-fail-on-non-empty "$registry/original_module"
}

# A partly written hook would break every initramfs build. mkinitramfs skips hidden files.
add_initramfs_hook()
{
	local new=$INITRAMFS_HOOKS/.$NAME

	[[ -d $INITRAMFS_HOOKS ]] || return 0
	{ cp "$TOP/dkms/initramfs-hook" "$new" && sync -f "$new" &&
	  mv -f "$new" "$INITRAMFS_HOOKS/$NAME"; } || write_failed "$INITRAMFS_HOOKS"
}

# Removes the hook once no kernel has our modules.
drop_initramfs_hook()
{
	local links=("$registry"/kernel-*)

	((${#links[@]})) || rm -f "$INITRAMFS_HOOKS"/{,.}"$NAME" || write_failed "$INITRAMFS_HOOKS"
}

# renew_initramfs ours|stock NEXT-STEP
#
# update-initramfs also succeeds when it is turned off or /boot is read-only, and it fails
# when only a boot loader's hook fails. So check the contents of the files instead. An
# unreadable file must at least have been built from the current module index.
renew_initramfs()
{
	local image

	if [[ -e $initramfs ]]; then
		update-initramfs -u -k "$release" || true
	fi
	judge_initramfs "$1"
	for image in "${unread[@]}"; do
		[[ $image -nt $modules_dir/modules.dep ]] || stale=${stale:-$image}
	done

	[[ $stale != "$initramfs" ]] ||
		die "$initramfs could not be updated." \
		    "Check that /boot is writable and has room, and that update_initramfs" \
		    "is not 'no', or rebuild the file yourself." "$2"
	[[ -z $stale ]] ||
		die "$stale could not be updated." \
		    "Rebuild it with the tool that made it, or move it out of ${stale%/*}." "$2"
	initramfs_files | xargs -rd '\n' sync -f || write_failed /boot
}

# Restores the kernel's stock modules, whichever of ours are installed.
withdraw()
{
	local files

	begin_change
	restore_originals
	mapfile -t files < <(our_files)
	! has_image || reindex "${files[@]}"
	rm -rf "${files[@]}" "$active_link" "$modules_dir/$NAME.new" || write_failed "$modules_dir"
	rmdir "$our_dir" "${our_dir%/*}" "$modules_dir" 2>/dev/null || true
	drop_initramfs_hook
	! has_image || renew_initramfs stock "Then run '$NAME update' or '$NAME remove'."
	end_change
}
