# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Guests with a kernel of our own, for what Debian's are not configured for. The
# kernels are built in the cache, and hold nothing of the checkout.

. "$TOP/scripts/lib/kernel.sh"
. "$TOP/tools/testing/lib/initramfs.sh"

# Modules may use the exports of those that the checkout builds later.
compile_kernel()
{
	kernel_make "$1" "$2" vmlinux modules_prepare
	kernel_make "$1" "$2" KBUILD_MODPOST_WARN=1 "${@:3}"
	sync -f "$2"
	touch "$2/.compiled"
}

# build_kernel KERNEL CONFIG [MODULE.ko...]: for QEMU, with tools/testing/qemu.config
# and CONFIG. Print the path of a directory that holds vmlinux and those modules, or
# else all, and that kbuild takes as headers. An interrupted build goes on.
build_kernel()
{
	local configs=("$TOP/tools/testing/qemu.config" "$2") modules=("${@:3}") tree name dir

	tree=$("$TOP/scripts/fetch-tree" "$1")
	name=$(basename "${2%/*}")
	dir=$tree-$name-$(settings "${configs[@]}" | digest - <(echo "${modules[*]}"))
	cached "$dir" "Configuring Linux $1 for $name" configure_kernel "$tree" "${configs[@]}"
	[[ -e $dir/.compiled ]] || (
		lock "$dir.lock"
		[[ -e $dir/.compiled ]] ||
			step "Building Linux $1 for $name (minutes, the first time)" \
			     "$dir/compile.log" compile_kernel "$tree" "$dir" "${modules[@]:-modules}"
	)
	echo "$dir"
}

# assemble_guest DIR LINUX ROOT: for guest/boot, from the kernel that build_kernel
# made, the guest's tools and the files in ROOT
assemble_guest()
{
	local userland

	userland=$("$TOP/tools/testing/guest/build-userland")
	rm -rf "$1"
	mkdir "$1"
	pack "$3" | cat "$userland/userland.cpio" - >"$1/initramfs"
	cp -a "$userland"/{bios,qemu} "$1"
	ln -s "$2/vmlinux" "$1"
	touch "$1/.complete"
}
