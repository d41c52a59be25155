# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# From the earlier release, as it was built then, to this one

RELEASED=build/dkms/released
released_version=$(dpkg-deb -f /checkout/$RELEASED/fabctl_*.deb Version)

use_both_stand_ins()
{
	use_stand_ins
	use_tiny_build "$released_version"
	echo "trust-key $release yes" >settings
}

expect_only_this_version()
{
	expect_ours
	expect_status 0 "yes yes none"
	expect "what dkms has" "$(dkms status)" "rdma-lossless/$version, $release, x86_64: installed"
	finds_nothing /usr/src /var/lib/dkms -name "*$released_version*"
	expect "the command" "$(rdma-lossless --version)" "rdma-lossless $version"
	cmp settings /etc/rdma-lossless.conf
}

# The root then seems to run systemd, whose commands go to /run/systemctl-calls.
mock_systemd()
{
	mkdir -p /run/systemd/system
	# shellcheck disable=SC2016
	printf '#!/bin/sh\necho "$*" >>/run/systemctl-calls\n' | install /dev/stdin /usr/bin/systemctl
	rm -f /usr/sbin/policy-rc.d
}

# enable_unit UNIT TARGET [TEMPLATE]: as "systemctl enable" does
enable_unit()
{
	mkdir -p "/etc/systemd/system/$2.wants"
	ln -s "/lib/systemd/system/${3-$1}" "/etc/systemd/system/$2.wants/$1"
}

# What the administrator has made, with the contents of the files and the targets of the links
own_files()
{
	find /etc/fabctl /etc/default/fabctl-health /run/fabctl -type f -exec sha256sum {} +
	find /etc/systemd -name 'fabctl*' -xtype f -printf '%p %l\n' | sort
}

# health DEVICE...: on a host with those devices, and with the options in /etc/default.
# It finds a fault, since they have no nodes in /dev.
health()
{
	local device index=0 sample='' OPTIONS

	for device in "$@"; do
		mkdir -p "sys/class/infiniband/$device/ports/1"
		echo InfiniBand >"sys/class/infiniband/$device/ports/1/link_layer"
		sample+="$device $((index++)) rxe 1 ok out_of_buffer=5"$'\n'
	done
	printf %s "$sample" >kernel
	# shellcheck source=/dev/null
	. /etc/default/fabctl-health
	# shellcheck disable=SC2086
	runs 1 env FAKE_KERNEL=kernel \
	     LD_PRELOAD=/checkout/build/objects/fabctl-tests/counters/fake-kernel.so fabctl health $OPTIONS
}

test_upgrade_of_the_packages()
{
	local before

	use_both_stand_ins
	mock_systemd
	apt_install /checkout/$RELEASED/*.deb
	expect_ours "$released_version"
	cp settings /etc/rdma-lossless.conf
	printf 'dscp = 32\npriority = 4\n' >/etc/fabctl/roce.conf
	echo 'OPTIONS="--exclude spare0"' >/etc/default/fabctl-health
	enable_unit fabctl-counters.timer timers.target
	enable_unit fabctl-doctor.service multi-user.target
	enable_unit fabctl-ib@0x11.service multi-user.target fabctl-ib@.service
	health hca0 spare0 hca1
	before=$(own_files)
	expect "the number of files to keep" "$(wc -l <<<"$before")" 6

	: >/run/systemctl-calls
	apt_install "$package" /checkout/build/deb/fabctl_*.deb
	expect_only_this_version
	expect "fabctl" "$(fabctl --version)" "fabctl $version"
	expect "the administrator's files" "$(own_files)" "$before"
	cmp /checkout/CHANGELOG.md /usr/share/doc/fabctl/CHANGELOG.md
	cmp /checkout/CHANGELOG.md /usr/share/doc/rdma-lossless-dkms/CHANGELOG.md
	lacks /run/systemctl-calls stop disable " start " " restart "
	grep try-restart /run/systemctl-calls >restarted
	has restarted fabctl-doctor.service fabctl-ib.service 'fabctl-ib@*.service'

	runs 1 fabctl roce check -c /etc/fabctl/roce.conf --from /checkout/tools/testing/vectors/host-v2.json
	has out "no PFC on priority 4" "not 130"
	# Only the state knows that there was another port.
	health hca0 spare0
	has out "hca1/1: gone"
	lacks out spare0

	: >/run/systemctl-calls
	runs 0 apt-get -qy remove fabctl
	has /run/systemctl-calls "stop fabctl-*"
}

test_upgrade_of_a_clone()
{
	use_both_stand_ins
	cp settings /etc/rdma-lossless.conf
	publish_checkout /checkout/$RELEASED/source
	follow $RELEASED/source/README.md '^(git clone URL|sudo dkms (add|build|install) )'
	follow $RELEASED/source/Documentation/install.md '^sudo (chown|ln|install) '
	expect_ours "$released_version"

	# First without the rollback, which must then clear both versions away
	publish_checkout /checkout
	git -C rdma-lossless pull -q
	follow README.md '^sudo dkms (add|build|install) '
	expect_ours
	expect "the command" "$(rdma-lossless --version)" "rdma-lossless $released_version"

	follow Documentation/install.md '^(for .* remove|sudo rm) '
	expect_stock
	finds_nothing /usr/src /var/lib/dkms -name '*rdma-lossless*'
	follow README.md '^sudo dkms (add|build|install) '
	follow Documentation/install.md '^sudo (chown|ln|install) '
	expect_only_this_version
}
