# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Which initramfs files a kernel has, and whose modules they hold. Nothing here
# changes anything.

# Prints the files other than $initramfs that the kernel may boot with, judging by their
# names.
other_initramfs_files()
{
	local image

	{ find /boot/ /efi/ -type f -iname '*initr*' 2>/dev/null || true; } | while read -r image; do
		case $image in
		*.bak | *.backup | *.new | *.old | *.old-dkms | *.orig | *.dpkg-* | *~)
			;;
		*"$release"*)
			[[ -d /lib/modules/${image#/boot/initrd.img-} ]] || echo "$image"
			;;
		*[0-9].[0-9]*.[0-9]*)
			# This file belongs to another kernel.
			;;
		*)
			echo "$image"
			;;
		esac
	done
}

initramfs_files()
{
	[[ ! -e $initramfs ]] || echo "$initramfs"
	other_initramfs_files
}

# initramfs_modules FILE: prints those of the four drivers that FILE has for this kernel, as
# "kernel/drivers/.../qed". Fails if FILE cannot be listed.
initramfs_modules()
{
	local listing IFS='|'

	listing=$(lsinitramfs "$1" 2>/dev/null) && [[ $listing ]] || return
	grep -oP "lib/modules/\Q$release\E/\K.*/(${MODULES[*]})(?=\.ko)" <<<"$listing" || true
}

# initramfs_agrees ours|stock PATH...: succeeds if these paths fit a kernel that has those
# modules. Our directory may also hold another vendor's modules.
initramfs_agrees()
{
	local path

	for path in "${@:2}"; do
		case $1/$path in
		ours/updates/dkms/*)	;;
		ours/*)			return 1 ;;
		stock/updates/dkms/*)	module_file "$modules_dir/$path" >/dev/null || return ;;
		esac
	done
}

# judge_initramfs ours|stock: sets $stale to the first file that does not match those modules,
# and $unread to the files that could not be checked
judge_initramfs()
{
	local image paths

	stale='' unread=()
	while read -r image; do
		if paths=$(initramfs_modules "$image"); then
			# shellcheck disable=SC2086
			initramfs_agrees "$1" $paths || stale=${stale:-$image}
		elif [[ $image != *"$release"* ]]; then
			continue
		elif [[ $image == "$initramfs" ]] && is_damaged "$1"; then
			stale=$image
		else
			unread+=("$image")
		fi
	done < <(initramfs_files)
}

# is_damaged ours|stock: decides about an $initramfs that cannot be listed. The file was
# readable when our modules were installed, but a stock kernel's may have any format.
is_damaged()
{
	[[ ! -s $initramfs ]] || { [[ $1 == ours && -r $initramfs ]] && type lsinitramfs &>/dev/null; }
}
