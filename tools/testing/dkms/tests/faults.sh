# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# What can go wrong once the modules are built

# update_refused TEXT...
update_refused()
{
	runs 1 rdma-lossless update
	has out "keeps the stock modules" "$@"
	expect_stock
	expect_status 1 "yes no none"
}

update_installs()
{
	runs 0 rdma-lossless update
	lacks out Building
	expect_ours
}

# efi_variable NAME-GUID: from stdin, after its attributes
efi_variable()
{
	mkdir -p "$EFIVARFS_PATH"
	cat <(printf '\6\0\0\0') - >"$EFIVARFS_PATH$1"
}

le32()
{
	printf '%b\0\0' "$(printf '\\x%02x' $(($1 & 255)) $(($1 >> 8)))"
}

# mok_list NAME: shim's variable, an EFI_SIGNATURE_LIST with the key of dkms
mok_list()
{
	local size

	size=$((16 + $(stat -c %s /var/lib/dkms/mok.pub)))
	{
		printf '\xa1\x59\xc0\xa5\xe4\x94\xa7\x4a\x87\xb5\xab\x15\x5c\x2b\xf0\x72'
		le32 $((28 + size))
		le32 0
		le32 "$size"
		head -c 16 /dev/zero
		cat /var/lib/dkms/mok.pub
	} | efi_variable "$1-605dab50-e046-4300-abb6-3dd810dd8b23"
}

# The real mokutil reads variables that the test writes.
test_secure_boot_on_each()
{
	local secure_boot=SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c

	export EFIVARFS_PATH=/sys/firmware/efi/efivars/
	printf '\1' | efi_variable "$secure_boot"
	use_stand_ins
	apt_install "$package"
	has out "Secure Boot is on" "not enrolled" "mokutil --import /var/lib/dkms/mok.pub"
	expect_stock
	runs 0 dpkg-reconfigure "$image"
	runs 0 dkms install --force "rdma-lossless/$version"
	expect_stock

	mok_list MokNew
	# Its status differs between versions.
	mokutil --test-key /var/lib/dkms/mok.pub &>out || true
	has out "enrollment request"
	update_refused "not enrolled"
	rm "$EFIVARFS_PATH"MokNew-*
	mok_list MokListRT
	update_installs

	mv /var/lib/dkms/mok.pub .
	openssl req -x509 -key /var/lib/dkms/mok.key -subj /CN=other -outform DER -out /var/lib/dkms/mok.pub
	update_refused "are not signed with /var/lib/dkms/mok.pub"
	printf '\0' | efi_variable "$secure_boot"
	update_installs

	mv mok.pub /var/lib/dkms
	rm -r /sys/firmware
	install -D <(echo 'none [integrity] confidentiality') /sys/kernel/security/lockdown
	update_refused "the kernel is locked down"
	echo "trust-key $release yes" >/etc/rdma-lossless.conf
	update_installs
}

ofed_arrives_later()
{
	mkdir -p mlnx-ofed-kernel-dkms/usr/src/mlnx-ofed-kernel-1
	make_package mlnx-ofed-kernel-dkms 1
	apt_install ./mlnx-ofed-kernel-dkms.deb
	has out "Took our modules out" "MLNX_OFED or DOCA is installed"
	expect_stock
}

# With room for the first module only
disk_is_full()
{
	local dir=/lib/modules/$release/updates size

	size=$(stat -c %s /var/lib/dkms/rdma-lossless/*/"$release"/*/module/"${modules[0]}".ko)
	mkdir -p "$dir"
	mount -t tmpfs -o size=$((size + 65536)) full "$dir"
	update_refused "our ${modules[1]} was not copied whole" "has room"
	umount "$dir"
}

depmod_prefers_a_stock_module()
{
	install -D <(echo "override qede * kernel/drivers/net/ethernet/qlogic/qede") /etc/depmod.d/qede.conf
	update_refused "would not load our qede" /etc/depmod.d
	rm /etc/depmod.d/qede.conf
}

initramfs_is_not_updated()
{
	install <(printf '#!/bin/sh\n[ "$*" = prereqs ]\n') /etc/initramfs-tools/hooks/failing
	update_refused "initrd.img-$release could not be updated"
	rm /etc/initramfs-tools/hooks/failing

	sed -i 's/^update_initramfs=yes/update_initramfs=no/' /etc/initramfs-tools/update-initramfs.conf
	update_refused "initrd.img-$release could not be updated"
	sed -i 's/^update_initramfs=no/update_initramfs=yes/' /etc/initramfs-tools/update-initramfs.conf
}

test_all_modules_or_none()
{
	install_ours
	ofed_arrives_later
	runs 0 dpkg --no-triggers --purge mlnx-ofed-kernel-dkms
	disk_is_full
	depmod_prefers_a_stock_module
	initramfs_is_not_updated
	runs 0 dpkg --configure --pending
	expect_ours

	rm "/lib/modules/$release/updates/dkms/qede.ko"
	expect_status 1 "yes no none"
	has out "not a whole set"
	update_installs
}
