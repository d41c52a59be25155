# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Configuring and building in a whole kernel tree

# kernel_make TREE OBJECTS MAKE-ARGUMENT...
kernel_make()
{
	make -C "$1" O="$2" -j "$(nproc)" ARCH="${CPU_OF[$HOST_ARCH]}" CC="$GCC" "${@:3}"
}

# settings CONFIG...: the lines of these files that set an option
settings()
{
	grep -h '^CONFIG_' "$@"
}

# configure_kernel TREE CONFIG...: in the current directory, with all else off.
# Kconfig drops a setting without a word if it lacks a dependency.
configure_kernel()
{
	local dropped

	settings "${@:2}" >wanted.config
	kernel_make "$1" "$PWD" KCONFIG_ALLCONFIG="$PWD/wanted.config" allnoconfig
	dropped=$(grep -vxFf .config wanted.config | xargs) || true
	[[ -z $dropped ]] || die "Kconfig did not take: $dropped" "Add what they depend on."
}
