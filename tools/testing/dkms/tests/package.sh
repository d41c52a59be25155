# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Installing, upgrading and removing the package, and what the status says.

# The kernel and its modules, for the guest
export_kernel()
{
	mkdir -p export/drivers/dkms/lib/modules
	cp -R "/lib/modules/$release" export/drivers/dkms/lib/modules
	cp "/boot/vmlinuz-$release" export/vmlinuz
	cp /checkout/tools/testing/dkms/stock-modules export/drivers/dkms
	echo "rdma-lossless-$version" >export/drivers/dkms/version
	tar -cC export . >&3
}

# With Debian's own source package. The suite boots the result.
install_and_remove()
{
	local file

	apt_install "$package"
	has out "Installed for Linux $release" reboot
	expect_ours
	expect_status 0 "yes yes none"
	runs 0 dkms status
	has out "rdma-lossless/$version, $release, x86_64: installed"
	lacks out WARNING
	for file in "/lib/modules/$release"/updates/dkms/*.xz; do
		[[ $(xz -l "$file") == *CRC32* ]] || fail "the kernel could not decompress $file."
	done
	export_kernel

	runs 0 rdma-lossless update
	lacks out Building

	runs 0 apt-get -qy remove rdma-lossless-dkms
	has out "until a reboot"
	expect_stock
	runs 0 dpkg-reconfigure "$image"
	lacks out rdma-lossless
	apt_purge rdma-lossless-dkms
	finds_nothing /etc /usr /var/lib -xdev -name '*rdma-lossless*'
}

# mark_loaded MODULE [VERSION]: as the kernel shows it, which the guest checks
mark_loaded()
{
	mkdir -p "/sys/module/$1"
	[[ -z ${2-} ]] || echo "rdma-lossless-$2" >"/sys/module/$1/version"
}

make_older()
{
	mv "usr/src/rdma-lossless-$version" usr/src/rdma-lossless-0.0.1
	sed -i 's/^PACKAGE_VERSION=.*/PACKAGE_VERSION=0.0.1/' usr/src/rdma-lossless-0.0.1/dkms.conf
	ln -sf ../src/rdma-lossless-0.0.1/dkms/rdma-lossless usr/sbin
}

test_upgrade_and_status()
{
	use_stand_ins
	use_tiny_build 0.0.1
	repack "$package" older.deb 0.0.1 make_older
	mark_loaded qed
	apt_install ./older.deb
	expect_ours 0.0.1
	expect_status 1 "yes yes no"
	has out "A reboot is needed. Still loaded: qed (stock)"

	mark_loaded qed 0.0.1
	expect_status 0 "yes yes yes"
	lacks out reboot

	apt_install "$package"
	expect_ours
	finds_nothing /usr/src /var/lib/dkms -name '*0.0.1*'
	mark_loaded ib_core "$version"
	expect_status 1 "yes yes partly"
	has out "Still loaded: qed (rdma-lossless-0.0.1)"

	echo 5.10.0-other >/run/release
	expect_status 1 "yes yes -"
	echo "$release" >/run/release

	mark_loaded qed "$version"
	runs 0 setpriv --reuid=nobody --regid=nogroup --clear-groups env -u HOME -C / rdma-lossless status
	runs 0 rdma-lossless remove
	expect_stock
	expect_status 1 "no no yes"
	has out "A reboot is needed" "Run 'rdma-lossless update'"
}

test_wrong_usage()
{
	install_without_source
	runs 2 rdma-lossless
	runs 2 rdma-lossless install
	has out "'install' is not a command" usage:
	runs 2 rdma-lossless remove "$release"
	runs 1 rdma-lossless update ../..
	has out "'../..' is not an installed kernel" "$release"
	runs 1 setpriv --reuid=nobody env -C / rdma-lossless update
	has out "only root"
	runs 0 rdma-lossless --version
	has out "rdma-lossless $version"
}
