# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# An unsupported kernel still installs, and keeps its stock modules.

# keeps_stock TEXT...: the kernel's own postinst and the status say that
keeps_stock()
{
	runs 0 dpkg-reconfigure "$image"
	has out "Linux $release keeps the stock modules" "$@"
	expect_stock
	expect_status 1 "no no none"
	has out "$@"
}

# break_source COMMAND...: with the package installed, and nothing tried yet
break_source()
{
	use_tiny_kernel
	rm "$tarball"
	apt_install "$package"
	pack_source "$tarball" "$@"
}

test_source_missing()
{
	use_tiny_kernel
	install_without_source
	keeps_stock "source is missing" "apt install linux-source-$series=$debian_version"
	runs 1 rdma-lossless update
}

test_source_of_another_version()
{
	break_source sed -i 's/^SUBLEVEL = .*/SUBLEVEL = 1/' Makefile
	keeps_stock "the source is of Linux $series.1 and the headers"
	install_source "$debian_version+1"
	keeps_stock "linux-source-$series is of $debian_version+1" \
		    "apt install linux-source-$series=$debian_version"
}

test_kernel_too_old()
{
	use_tiny_kernel
	install_without_source
	sed -i 's/\(VERSION_SUBLEVEL\) .*/\1 1/' \
	    "/lib/modules/$release/build/include/generated/uapi/linux/version.h"
	keeps_stock "Linux $series.1 is too old: the patches fit ${FLOORS[$series]} and later"
	lacks out "apt install linux-source"

	# A source that the settings name is tried, whatever its version.
	echo "source * /source" >/etc/rdma-lossless.conf
	keeps_stock "and the headers are of Linux $series.1"
}

test_source_damaged()
{
	break_source
	truncate -s 100K "$tarball"
	keeps_stock "cannot unpack the drivers from $tarball"
}

test_kernel_not_supported()
{
	use_tiny_kernel
	install_without_source
	cp -a "/lib/modules/$release" /lib/modules/5.10.0-9-amd64
	runs 0 run-parts --exit-on-error --regex '^dkms' --arg=5.10.0-9-amd64 /etc/kernel/postinst.d
	has out "Linux 5.10 is too old: the patches fit ${KERNELS[0]} and later" "name its source"

	# As Debian's cloud kernel does
	rm "/lib/modules/$release/kernel/drivers/net/ethernet/qlogic/qed/qed.ko"
	runs 0 dpkg-reconfigure "$image"
	has out "not supported: qed is not a module in it"
	finds_nothing /lib/modules/ -name updates
}

test_patch_does_not_apply()
{
	break_source truncate -s 0 drivers/net/ethernet/qlogic/qed/qed_dcbx.c
	keeps_stock ".patch does not apply" "its hunk for line" qed_dcbx.c "Install a newer rdma-lossless"
	grep qed_dcbx.c "/var/lib/rdma-lossless/$release.log"
}

test_refusal_of_prepare()
{
	break_source
	echo $'\r' >>"/usr/src/rdma-lossless-$version/${OWN_FILES[0]}"
	runs 1 rdma-lossless update
	has out "keeps the stock modules" "CRLF line ends" "Save them as plain Unix text"
	lacks out "Install a newer"
	expect_status 1 "no no none"
	has out "CRLF line ends" "Save them as plain Unix text"
}

# The other modules compile, and must not be installed alone.
test_build_fails()
{
	break_source sed -i '1i #error planted' drivers/net/ethernet/qlogic/qede/qede_ptp.c
	keeps_stock "do not compile" "The log is /var/lib/rdma-lossless/$release.log"
	grep '#error planted' "/var/lib/rdma-lossless/$release.log"
	apt_purge rdma-lossless-dkms
	[[ ! -e /var/lib/dkms/rdma-lossless ]]
}

# Change only one file, so that only that file is recompiled.
test_export_changed()
{
	break_source sed -i '1i #define qed_fcoe_ops planted' drivers/net/ethernet/qlogic/qed/qed_fcoe.c
	keeps_stock "another CRC than in the stock kernel: qed_get_fcoe_ops" "would not load"
}

test_other_drivers()
{
	local name theirs=/lib/modules/$release/updates/mlx5_core.ko

	break_source
	for name in mlnx-ofed-kernel-dkms doca-ofed; do
		make_package "$name" 1
		apt_install "./$name.deb"
		keeps_stock "MLNX_OFED or DOCA is installed ($name)" "Remove it"
		apt_purge "$name"
	done

	tiny_module "$theirs" 24.10
	runs 1 rdma-lossless update
	has out "another vendor's driver is installed ($theirs)"
}
