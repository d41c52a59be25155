# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What a test finds in its throwaway root, and what must hold when it ends. The root
# has one kernel, with headers and source, and these directories:
#
#   /checkout   this project, with its packages built
#   /kernel     Debian's packages of that kernel. /srv/image.deb is quicker to install.
#   /objects    on Debian 12, what "make modules" has compiled for it
#   /source     the part of its source that we patch
#
# All output goes to stderr. What a test writes to descriptor 3 goes to stdout.

[[ $TOP == /checkout && -d /kernel ]] || fail "this runs only in a throwaway root."
exec 3>&1 >&2

. "$TOP/dkms/lib/patches.sh"
. "$TOP/tools/testing/dkms/kernel-files.sh"
. "$TOP/tools/testing/dkms/helpers.sh"
. "$TOP/tools/testing/dkms/stand-ins.sh"

release=$(ls /lib/modules)
series=$(grep -oE '^[0-9]+\.[0-9]+' <<<"$release")
image=linux-image-$release-unsigned
debian_version=$(dpkg-query -W -f '${Version}' "$image")
tarball=/usr/src/linux-source-$series.tar.xz
package=$(echo /checkout/build/deb/rdma-lossless-dkms_*.deb)
version=$(dpkg-deb -f "$package" Version)
stock_files=$(</srv/stock-files)
modules=("${REBUILT[@]##*/}")

echo "$release" >/run/release
cp "$TOP"/tools/testing/dkms/mocks/* /usr/local/bin
ln -s modprobe /usr/local/bin/rmmod
ln -s modprobe /usr/local/bin/insmod
echo "DPkg::Path \"$PATH\"; Dpkg::Use-Pty \"false\";" >/etc/apt/apt.conf.d/mocks

after_test()
{
	[[ ! -e /run/module-calls ]] || fail "a module was loaded or unloaded: $(</run/module-calls)"
	exits 0 dpkg --audit
	[[ ! -s out ]] || fail "dpkg's work is unfinished."
}
