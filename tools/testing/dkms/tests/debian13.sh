# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Debian 13, whose dkms would move the stock modules out of the kernel's package

expect_kernel_package_intact()
{
	local changed

	# The root leaves most modules out on purpose.
	changed=$(dpkg -V "$image" | grep -E "^[^m]|/($(IFS='|' && echo "${modules[*]}"))\.ko") || true
	[[ -z $changed ]] || die "dpkg finds the kernel's package changed:" "$changed"
	[[ ! -e /var/lib/dkms/rdma-lossless/original_module ]]
}

test_package_follows_the_kernel_on_debian13()
{
	apt_purge "$image" "linux-headers-$release"
	apt_install "$package"
	apt_install /kernel/linux-{image-,headers-"$release"}*.deb
	said "Installed for Linux $release"
	expect_ours
	expect_status 0 "yes yes none"
	expect_kernel_package_intact
	exits 0 dkms status
	said "rdma-lossless/$version, $release, x86_64: installed"
	did_not_say "Original modules"
	update-initramfs -u -k "$release"
	expect_ours

	apt_purge rdma-lossless-dkms
	expect_stock
	expect_kernel_package_intact
}

# --force makes dkms go on after our refusal, and then it does move them.
test_forced_install_on_debian13()
{
	use_stand_ins
	install -D <(echo 'none [integrity] confidentiality') /sys/kernel/security/lockdown
	exits 0 dpkg -i "$package"
	exits 0 dkms install --force "rdma-lossless/$version"
	said "archiving for uninstallation" "not enrolled"
	expect_stock

	echo "trust-key * yes" >/etc/rdma-lossless.conf
	exits 0 rdma-lossless update
	expect_ours
	did_not_say archiving
}

test_packages_of_other_names_on_debian13()
{
	ln -s /bin/false /usr/local/bin/apt-get
	exits 1 /checkout/scripts/install-packages modules fabctl-opa-tests
	said "missing Debian packages:" gcc-12
	did_not_say libelf1
	did_not_say libssl3
}
