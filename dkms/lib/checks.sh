# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153,SC2154
#
# The reasons for a kernel to keep its stock modules. Each check dies with the cause and the
# fix. The checks are called in conditions, so none relies on "set -e".

. "$TOP/dkms/lib/settings.sh"
. "$TOP/dkms/lib/initramfs.sh"

RETRY="Then run 'rdma-lossless update'."

# check_age VERSION FLOOR: the version of a Debian kernel says which drivers its source has,
# which saves the download. A source that the settings name is judged by its contents instead,
# since a vendor's "5.14" may have the drivers of 6.12.
check_age()
{
	[[ $(setting source) ]] || printf '%s\n' "$2" "$1" | sort -CV ||
		die "Linux $1 is too old: the patches fit $2 and later." \
		    "Upgrade the kernel, with its headers and source." \
		    "If a vendor has given it newer drivers, name its source in $SETTINGS."
}

check_supported()
{
	local module

	check_age "$series" "${KERNELS[0]}"
	has_image ||
		die "the kernel itself is not installed." "Run 'apt install linux-image-$release'."
	for module in "${REBUILT[@]}"; do
		module_file "$modules_dir/kernel/$module" >/dev/null ||
			die "this kernel is not supported: ${module##*/} is not a module in it." \
			    "Use a kernel that has all of these as modules: ${MODULES[*]}."
	done
}

# Finds other vendors' modules that replace ours, or the module that ours depend on.
foreign_modules()
{
	local module names=() file

	for module in "${MODULES[@]}"; do
		names+=(-o -name "$module.ko*")
	done
	find "$modules_dir/" -path "$modules_dir/kernel" -prune -o \
	     \( -name 'mlx5_core.ko*' "${names[@]}" \) -print | while read -r file; do
		[[ $(module_version "$file") == "$NAME"-* ]] || our_files | grep -xF "$file" >/dev/null ||
			echo "$file"
	done
}

check_no_other_drivers()
{
	local found

	found=$(installed_packages 'mlnx-ofed-kernel-*' 'mlnx-en-*' 'doca-*' | cut -d' ' -f1
		command -v ofed_info || true
		[[ ! -e /usr/src/ofa_kernel ]] || echo /usr/src/ofa_kernel)
	[[ -z $found ]] ||
		die "MLNX_OFED or DOCA is installed (${found%%$'\n'*})." \
		    "It has its own ib_core and mlx5 drivers, which do not mix with ours." \
		    "Remove it if you want ours instead. $RETRY"

	found=$(foreign_modules)
	[[ -z $found ]] ||
		die "another vendor's driver is installed (${found%%$'\n'*})." \
		    "Remove it if you want ours instead. $RETRY"
}

package_version()
{
	installed_packages "$@" | awk 'NR == 1 { print $2 }'
}

# The whole version must match: Debian's revisions of one upstream version differ by security
# fixes.
check_debian_source()
{
	local custom="For a kernel that is not Debian's, name its source in $SETTINGS."
	local package=linux-source-$series image headers source

	image=$(package_version "linux-image-$release"{,-unsigned})
	headers=$(package_version "linux-headers-$release")
	source=$(package_version "$package")

	[[ $image ]] || die "no Debian package holds this kernel, so its source is unknown." "$custom"
	[[ $headers == "$image" ]] ||
		die "the kernel is of version $image and its headers are of ${headers:-no package}." \
		    "Upgrade both its linux-image package and linux-headers-$release."
	[[ $source && -e /usr/src/$package.tar.xz ]] ||
		die "the kernel's source is missing." "Run 'apt install $package=$image'." "$custom"
	[[ $source == "$image" ]] ||
		die "the kernel is of version $image and $package is of $source." \
		    "Run 'apt install $package=$image', or use the kernel of version $source." \
		    "$custom"
}

# Prints the tree or tarball to build from.
find_source()
{
	local source

	source=$(setting source) || (check_debian_source) 2>/dev/null || check_settings || exit
	if [[ -z $source ]]; then
		check_debian_source
		source=/usr/src/linux-source-$series.tar.xz
	fi
	[[ -e $source ]] || die "the source $source is missing." "Correct $SETTINGS. $RETRY"
	echo "$source"
}

# check_buildable HEADERS
check_buildable()
{
	local version

	check_supported
	check_no_other_drivers
	[[ -e $1/Module.symvers ]] ||
		die "the kernel's headers are missing." "Run 'apt install linux-headers-$release'."
	# Check this first, so as not to ask for a source that would be of no use.
	version=$(headers_version "$1") || exit
	check_age "$version" "${FLOORS[$series]-0}"
	find_source >/dev/null
}

# Print why the kernel will load only signed modules, if it will.
signature_rule()
{
	local variable=/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c

	# The variable's value follows four bytes of attributes.
	if [[ -e $variable && $(od -An -tu1 "$variable") == *' 1' ]]; then
		echo "Secure Boot is on"
	elif grep -qs '\[[ic]' /sys/kernel/security/lockdown; then
		echo "the kernel is locked down"
	elif grep -qsx Y /sys/module/module/parameters/sig_enforce ||
	     grep -qsx CONFIG_MODULE_SIG_FORCE=y "$modules_dir/build/.config"; then
		echo "the kernel enforces module signatures"
	fi
}

# is_signed_with CERTIFICATE: kmod names a signature's key by its serial number.
is_signed_with()
{
	local serial module key

	serial=$(openssl x509 -inform DER -in "$1" -noout -serial 2>/dev/null) || return
	for module in "$built_dir"/module/*.ko*; do
		key=$(modinfo -F sig_key "$module" | tr -d ':[:space:]')
		[[ $key == "${serial#serial=}" ]] || return
	done
}

# mokutil's status is the same for a key that is enrolled, pending or blocked.
is_enrolled()
{
	[[ $(mokutil --test-key "$1" 2>&1) == \
	   *"$1 is already "@(enrolled|in the built-in trusted keyring)* ]]
}

# check_signatures new|installed: if a bad line in the settings may have been meant to trust
# the key, modules that are already installed are kept.
check_signatures()
{
	local rule certificate trusted

	rule=$(signature_rule)
	[[ $rule ]] || return 0

	certificate=$(dkms_setting mok_certificate /var/lib/dkms/mok.pub)
	is_signed_with "$certificate" ||
		die "$rule, and the modules are not signed with $certificate." \
		    "Install openssl, and run 'dkms unbuild $NAME/$VERSION -k $release'." "$RETRY"

	! is_enrolled "$certificate" || return 0
	if ! trusted=$(setting trust-key); then
		[[ $1 == installed ]] || check_settings || exit
	elif [[ -z $trusted ]]; then
		die "$rule, and the key that signed the modules is not enrolled." \
		    "Run 'mokutil --import $certificate', reboot, and confirm on the console." "$RETRY"
	fi
}

# check_boot_writable NEXT-STEP
check_boot_writable()
{
	[[ ! -e $initramfs || -w ${initramfs%/*} ]] ||
		die "$initramfs could not be updated." \
		    "${initramfs%/*} is read-only. Run 'mount -o remount,rw ${initramfs%/*}'." "$1"
}

# update-initramfs rebuilds only one file, which a boot loader's hook may copy.
check_initramfs()
{
	local image paths

	[[ ! -e $initramfs ]] || type update-initramfs lsinitramfs &>/dev/null ||
		die "$initramfs is not made by initramfs-tools, so it cannot be updated." \
		    "Use initramfs-tools. $RETRY"
	check_boot_writable "$RETRY"

	while read -r image; do
		! cmp -s "$image" "$initramfs" || continue
		if paths=$(initramfs_modules "$image"); then
			[[ $paths ]] || continue
		else
			[[ $image == *"$release"* ]] || continue
		fi
		die "$image would keep the stock modules." \
		    "update-initramfs renews only $initramfs." \
		    "Boot with that one, and move the other out of ${image%/*}." "$RETRY"
	done < <(other_initramfs_files)
}

# check_safe new|installed: the checks of modules that are already built
check_safe()
{
	is_built || die "the built modules are damaged, or the kernel has changed since." \
			"Check that /var has room. $RETRY"
	check_no_other_drivers
	check_signatures "$1"
}

check_installable()
{
	check_safe new
	check_initramfs
}

# dpkg removes a package that it has only unpacked without running its prerm, so
# nothing would take the modules out again.
check_package_configured()
{
	[[ ${DPKG_MAINTSCRIPT_PACKAGE-} == "$NAME-dkms" ||
	   $(dpkg-query -W -f '${db:Status-Status}' "$NAME-dkms" 2>/dev/null) != @(unpacked|half-installed) ]] ||
		die "$NAME-dkms is not configured yet." \
		    "Let apt finish. If it was interrupted, run 'dpkg --configure -a'."
}
