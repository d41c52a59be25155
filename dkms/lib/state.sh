# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Where a kernel's modules are on this host, and whose they are. Nothing here
# changes anything or needs root. Call select_kernel first.

. "$TOP/dkms/lib/kernels.sh"
. "$TOP/dkms/lib/patches.sh"

NAME=rdma-lossless
VERSION=$(sed -n 's/^PACKAGE_VERSION=//p' "$TOP/dkms.conf")
MODULES=("${REBUILT[@]##*/}")
MACHINE=$(uname -m)

# Holds two files for each kernel: RELEASE.log from the last attempt, and RELEASE.pending
# while a change to that kernel is unfinished.
RECORDS=/var/lib/$NAME

# What "modinfo -F version" and /sys/module/*/version show. The stock modules
# have no version, and dkms does not replace a module by one of equal version.
MODULE_VERSION=$NAME-$VERSION

# dkms_setting NAME DEFAULT: prints the value that dkms itself would use
dkms_setting()
(
	set +eu
	kernelver=$release
	for file in /etc/dkms/framework.conf /etc/dkms/framework.conf.d/*.conf; do
		# shellcheck source=/dev/null
		. "$file" &>/dev/null
	done
	echo "${!1:-$2}"
)

# select_kernel RELEASE: chooses the kernel that the other functions work on
select_kernel()
{
	release=$1
	series=$release
	[[ ! $release =~ ^[0-9]+\.[0-9]+ ]] || series=${BASH_REMATCH[0]}
	modules_dir=/lib/modules/$release
	our_dir=$modules_dir/updates/dkms
	initramfs=/boot/initrd.img-$release
	log=$RECORDS/$release.log
	pending=$RECORDS/$release.pending
	registry=$(dkms_setting dkms_tree /var/lib/dkms)/$NAME
	built_dir=$registry/$VERSION/$release/$MACHINE
	active_link=$registry/kernel-$release-$MACHINE
	originals=$registry/original_module/$release/$MACHINE
}

has_image()
{
	[[ -e $modules_dir/modules.order ]]
}

# Prints the kernels that have an image or headers.
all_kernels()
{
	local dir

	for dir in /lib/modules/*; do
		[[ ! -e $dir/modules.order && ! -e $dir/build ]] || echo "${dir##*/}"
	done | sort -V
}

# Prints the kernels that have been removed, and may have left files of ours.
removed_kernels()
{
	local path

	for path in /lib/modules/* "$RECORDS"/*.{log,pending}; do
		path=${path##*/}
		path=${path%.log}
		echo "${path%.pending}"
	done | sort -u | comm -23 - <(all_kernels | sort)
}

# installed_packages PATTERN...: prints "NAME VERSION" for each package whose files are
# present
installed_packages()
{
	{ dpkg-query -W -f '${db:Status-Status} ${Package} ${Version}\n' "$@" 2>/dev/null || true; } |
		awk '$1 != "not-installed" && $1 != "config-files" { print $2, $3 }'
}

# module_file STEM: STEM.ko, compressed or not
module_file()
{
	local files=("$1".ko*)

	((${#files[@]})) && echo "${files[0]}"
}

module_version()
{
	modinfo -F version "$1" 2>/dev/null
}

# is_theirs FILE: is it a readable module, and not one of ours?
is_theirs()
{
	local version

	version=$(module_version "$1") && [[ $version != "$NAME"-* ]]
}

# Prints our modules in the kernel's directory, of any version. A truncated module does not
# say whose it is. It counts as ours, since it is of no use to anyone else.
our_files()
{
	local module file

	for module in "${MODULES[@]}"; do
		for file in "$our_dir/$module".ko*; do
			is_theirs "$file" || echo "$file"
		done
	done
}

# Debian may replace a kernel and keep its release name. This digest tells the two apart.
stock_digest()
{
	local module files=()

	for module in "${REBUILT[@]}"; do
		files+=("$modules_dir/kernel/$module".ko*)
	done
	digest /dev/null "${files[@]}"
}

# Are all modules built, whole, and for the kernel as it is now?
is_built()
{
	local module file

	grep -qsx "$(stock_digest)" "$built_dir/stock-digest" || return
	for module in "${MODULES[@]}"; do
		file=$(module_file "$built_dir/module/$module") || return
		[[ $(module_version "$file") == "$MODULE_VERSION" ]] || return
	done
}

# same_as_built MODULE FILE
same_as_built()
{
	cmp -s "$2" "$(module_file "$built_dir/module/$1")"
}

# resolves_to_ours MODULE: would modprobe load the very file that was built?
resolves_to_ours()
{
	same_as_built "$1" "$(modinfo -k "$release" -n "$1" 2>/dev/null)"
}

# "MODULE VERSION" for each of the modules that the running kernel has loaded
loaded_modules()
{
	local module

	for module in "${MODULES[@]}"; do
		[[ ! -e /sys/module/$module ]] ||
			echo "$module $(cat "/sys/module/$module/version" 2>/dev/null || echo stock)"
	done
}
