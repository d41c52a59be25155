# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Changes that were not finished, as dpkg and the administrator meet them

. "$TOP/tools/testing/dkms/cuts/disks.sh"

# hangs_up PROGRAM PATTERN COMMAND...: COMMAND gets SIGHUP when it calls PROGRAM with matching
# arguments
hangs_up()
{
	local hook=/usr/local/sbin/$1

	# shellcheck disable=SC2016
	printf '#!/bin/bash\n[[ $* == %s ]] || exec %s "$@"\nrm "$0"\nkill -HUP 0\n' \
	       "$2" "$(type -P "$1")" >"$hook"
	chmod +x "$hook"
	# The pipe stays open until the last trap has run.
	! setsid -fw "${@:3}" 2>&1 5>&1 | cat || fail "'${*:3}' exited with 0."
	[[ ! -e $hook ]] || fail "'${*:3}' did not call $1."
}

test_hang_up_under_dpkg_on_each_debian()
{
	use_stand_ins
	hangs_up cp '*/updates/dkms/qede.ko*' dpkg -i "$package"
	expect_mixed "not finished"
	runs 0 dpkg --purge rdma-lossless-dkms
	expect_stock
	finds_nothing /var/lib -name '*rdma-lossless*'

	runs 0 dpkg -i "$package"
	hangs_up depmod '*' dpkg --remove rdma-lossless-dkms
	expect_mixed "not finished"
	runs 0 dpkg --remove rdma-lossless-dkms
	expect_stock

	# dpkg would purge this without asking us.
	runs 0 dpkg --unpack "$package"
	runs 1 rdma-lossless update
	has out "not configured yet" "dpkg --configure -a"
	expect_stock
	runs 0 dpkg --configure -a
	expect_ours

	hangs_up depmod '*' rdma-lossless remove
	apt_purge "$image" "linux-headers-$release"
	runs 0 dpkg --purge rdma-lossless-dkms
	finds_nothing /usr/lib /var/lib -name updates -path '*/modules/*' -o -name '*rdma-lossless*'
}

# What plain dkms, or a version that kept no record of its changes, may leave.
# Each starts with ours installed.

left_an_index_of_deleted_files()
{
	rm -r "$kernel/updates" "$registry"/kernel-*
}

left_some_modules_and_half_of_one()
{
	rm "$registry"/kernel-* "$kernel"/updates/dkms/qede.ko*
	truncate -s 100 "$kernel"/updates/dkms/qed.ko*
	depmod "$release"
}

left_ours_only_in_the_initramfs()
{
	rm -r "$kernel/updates" "$registry"
	depmod "$release"
}

left_the_stock_initramfs()
{
	cp "$STORE/${with_stock%% *}/boot/initrd.img-$release" /boot
}

left_half_an_initramfs()
{
	truncate -s 100 "/boot/initrd.img-$release"
}

left_an_empty_index()
{
	: >"$kernel/modules.alias.bin"
}

left_no_modules_dep()
{
	rm "$kernel/modules.dep"
}

# One module has no record of its origin yet, and one was only partly copied to another disk.
left_stock_modules_moved_away()
{
	local file dir=$registry/original_module/$release/x86_64

	mkdir -p "$dir"
	for file in "$kernel/kernel/${REBUILT[0]}".ko*; do
		mv "$file" "$dir"
		echo "$file" >"$dir/${file##*/}.origin"
	done
	mv "$kernel/kernel/${REBUILT[1]}".ko* "$dir"
	cp "$kernel/kernel/${REBUILT[2]}".ko* "$dir"
	truncate -s 100 "$dir/${modules[2]}".ko*
}

left_a_version_without_its_source()
{
	mv "$registry/$version" "$registry/0.0.1"
	ln -sfn /usr/src/rdma-lossless-0.0.1 "$registry/0.0.1/source"
	ln -sfn "0.0.1/$release/x86_64" "$registry"/kernel-*
}

# shellcheck disable=SC2086
test_leftovers_on_each_debian()
{
	local kernel=/lib/modules/$release registry=/var/lib/dkms/rdma-lossless
	local with_ours with_stock leftover state

	install_tiny
	with_ours=$(current_state)
	runs 0 rdma-lossless remove
	expect_stock
	with_stock=$(current_state)

	for leftover in $(compgen -A function left_); do
		say "$leftover"
		restore_state $with_ours
		"$leftover"
		state=$(current_state)
		expect_mixed
		runs 0 rdma-lossless update
		[[ $(current_state) == "$with_ours" ]]
		restore_state $state
		runs 0 rdma-lossless remove
		[[ $(current_state) == "$with_stock" ]]
	done

	# Each kernel counts, also for a command about another.
	runs 0 rdma-lossless update
	cp -a "$kernel" "$kernel-other"
	runs 1 rdma-lossless update "$release"
	has out "Linux $release-other is half changed"
	expect_status 1 "yes yes none"
}
