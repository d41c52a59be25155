# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Debian's whole kernel source in the cache, and configuring a build of it

extract_tree()
{
	# Half of the source, of which no configuration of ours needs more than Kconfig
	local unused=('drivers/gpu/*.[ch]' 'drivers/media/*.[ch]' 'drivers/net/wireless/*.[ch]'
		      'drivers/staging/*.[ch]' 'sound/*.[ch]' 'arch/*/boot/dts' tools/perf
		      tools/testing Documentation/devicetree)

	tar -xf "$1"/usr/src/linux-source-*.tar.xz --strip-components=1 --no-same-owner \
	    --anchored "${unused[@]/#/--exclude=linux-source-$2/}"
}

# kernel_tree KERNEL: print the path of its source, which nobody may change
kernel_tree()
{
	local linux tree

	linux=$("$TOP/scripts/fetch" "$1")
	tree=$linux/tree-$(declare -f extract_tree | digest)
	cached "$tree" "Extracting the source of Linux $1" extract_tree "$linux" "$1"
	echo "$tree"
}

# kernel_make TREE OBJECTS MAKE-ARGUMENT...
kernel_make()
{
	make -C "$1" O="$2" -j "$(nproc)" ARCH=x86_64 CC=gcc-12 "${@:3}"
}

# settings CONFIG...: the lines of these files that set an option
settings()
{
	grep -h '^CONFIG_' "$@"
}

# configure_kernel TREE CONFIG...: in the current folder, with all else off.
# Kconfig drops a setting without a word if it lacks a dependency.
configure_kernel()
{
	local dropped

	settings "${@:2}" >wanted.config
	kernel_make "$1" "$PWD" KCONFIG_ALLCONFIG="$PWD/wanted.config" allnoconfig
	dropped=$(grep -vxFf .config wanted.config | xargs) || true
	[[ -z $dropped ]] || die "Kconfig did not take: $dropped" "Add what they depend on."
}
