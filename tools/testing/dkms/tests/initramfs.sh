# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# An initramfs that cannot be written, cannot be read, or has another name

test_boot_read_only()
{
	install_tiny
	mount --bind -o ro /boot /boot
	runs 1 rdma-lossless remove
	has out "/boot is read-only" "mount -o remount,rw /boot"
	runs 1 dpkg --remove rdma-lossless-dkms
	runs 1 dpkg -i "$package"
	expect_ours
	expect_status 0 "yes yes none"

	# Plain dkms cannot be stopped.
	runs 0 dkms remove "rdma-lossless/$version" --all
	has out "initrd.img-$release could not be updated"
	expect_mixed
	runs 1 rdma-lossless remove
	runs 1 rdma-lossless update
	runs 1 dpkg-reconfigure rdma-lossless-dkms
	has out "not a whole set" "could not be updated"
	runs 0 /etc/kernel/postinst.d/dkms-rdma-lossless "$release"

	umount /boot
	runs 0 rdma-lossless remove
	expect_stock

	mount --bind -o ro /boot /boot
	runs 0 dpkg-reconfigure rdma-lossless-dkms
	has out "keeps the stock modules" "/boot is read-only"
	expect_stock
}

test_initramfs_updates_turned_off()
{
	install_tiny
	echo update_initramfs=no >>/etc/initramfs-tools/update-initramfs.conf
	runs 1 dpkg --remove rdma-lossless-dkms
	has out "not a whole set" "rebuild the file yourself"
	expect_mixed
	update-initramfs -c -k "$release"
	runs 0 dpkg --remove rdma-lossless-dkms
	expect_stock
}

test_initramfs_of_another_name()
{
	local usual=/boot/initrd.img-$release copy=/boot/efi/1234/$release/initrd name

	use_stand_ins
	install_without_building
	for name in "/boot/initramfs-$release.img" /boot/my-initrd; do
		mv "$usual" "$name"
		runs 1 rdma-lossless update
		has out "keeps the stock modules" "$name would keep the stock modules"
		mv "$name" "$usual"
		expect_stock
	done
	echo "of some other format" >"/boot/initrd-$release"
	runs 1 rdma-lossless update
	has out "/boot/initrd-$release would keep"
	mv "/boot/initrd-$release" "$usual.bak"

	# A boot loader's copy counts, and is good if its hook renews it.
	install -D "$usual" "$copy"
	runs 1 rdma-lossless update
	has out "keeps the stock modules" "$copy could not be updated"
	expect_stock
	# shellcheck disable=SC2016
	install -D <(printf '#!/bin/sh\ncp "$2" %s\n' "$copy") /etc/initramfs/post-update.d/loader
	runs 0 rdma-lossless update
	expect_ours

	cp "$usual" /boot/my-initrd
	runs 1 rdma-lossless remove
	has out "/boot/my-initrd could not be updated"
	expect_mixed
	rm /boot/my-initrd
	runs 0 rdma-lossless remove
	expect_stock
	cmp "$usual" "$copy"

	rm -r "$usual" /boot/efi
	runs 0 rdma-lossless update
	[[ ! -e $usual ]]
}

test_initramfs_unreadable()
{
	install_tiny
	chmod 600 "/boot/initrd.img-$release"
	runs 0 setpriv --reuid=nobody --regid=nogroup --clear-groups env -C / rdma-lossless status
	has out "/boot/initrd.img-$release could not be read, so its contents are unknown"

	# A kernel that we have not changed may have one of any format.
	runs 0 rdma-lossless remove
	echo "of some other format" >"/boot/initrd.img-$release"
	runs 0 rdma-lossless verify
	runs 0 dpkg --purge rdma-lossless-dkms
	grep "other format" "/boot/initrd.img-$release"
}
