# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Debian 13, whose dkms would move the stock modules out of the kernel's package

expect_kernel_package_intact()
{
	runs 0 dpkg -V "$image"
	[[ ! -s out ]] || fail "dpkg finds the kernel's package changed."
	[[ ! -e /var/lib/dkms/rdma-lossless/original_module ]]
}

package_follows_the_kernel()
{
	apt_purge "$image" "linux-headers-$release"
	apt_install "$package"
	apt_install /srv/image.deb /kernel/linux-headers-"$release"_*.deb
	has out "Installed for Linux $release"
	expect_ours
	expect_status 0 "yes yes none"
	expect_kernel_package_intact
	runs 0 dkms status
	has out "rdma-lossless/$version, $release, x86_64: installed"
	lacks out "Original modules"
	update-initramfs -u -k "$release"
	expect_ours

	apt_purge rdma-lossless-dkms
	expect_stock
	expect_kernel_package_intact
}

# The one case that compiles everything. The clone finds the package's objects.
test_package_then_clone_on_debian13()
{
	package_follows_the_kernel
	install_and_remove_clone
}

# --force makes dkms go on after our refusal, and then it does move them.
test_forced_install_on_debian13()
{
	use_stand_ins
	install -D <(echo 'none [integrity] confidentiality') /sys/kernel/security/lockdown
	runs 0 dpkg -i "$package"
	runs 0 dkms install --force "rdma-lossless/$version"
	has out "archiving for uninstallation" "not enrolled"
	expect_stock

	echo "trust-key * yes" >/etc/rdma-lossless.conf
	runs 0 rdma-lossless update
	expect_ours
	lacks out archiving
}

test_packages_of_other_names_on_debian13()
{
	ln -s /bin/false /usr/local/bin/apt-get
	runs 1 /checkout/scripts/install-packages modules fabctl-opa-tests
	has out "missing Debian packages:" gcc-12
	lacks out libelf1
	lacks out libssl3
}
