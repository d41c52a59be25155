# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The Debian roots that the cases start from, unpacked in the cache

HERE=$TOP/tools/testing/dkms
ROOTS=$CACHE/dkms

# What Debian's kernel packages need, and the tests. The rest of a root is what
# our packages depend on, so a dependency that they lack makes a case fail.
declare -A ROOT_PACKAGES=(
	[bookworm]="initramfs-tools libelf1 linux-compiler-gcc-12-x86 mount pahole rsync"
	[trixie]="gcc-14 initramfs-tools libelf1t64 mount pahole rsync"
)

# To keep depmod and the initramfs cheap, a root has only these modules, which
# the guest loads, and those that they need.
mapfile -t ROOT_MODULES < <(grep '^[^#]' "$HERE/stock-modules"; printf '%s\n' mlx5_ib qede)

as_root()
{
	if ((EUID == 0)); then
		"$@"
	else
		sudo env "http_proxy=${http_proxy-}" "https_proxy=${https_proxy-}" \
			 "no_proxy=${no_proxy-}" "$@"
	fi
}

throwaway()
{
	mkdir -p "$ROOTS/mount-point"
	as_root "$HERE/throwaway" "$ROOTS/mount-point" "$@"
}

our_dependencies()
{
	local debs=("$BUILD"/deb/*.deb) deb

	((${#debs[@]})) || die "there are no packages." "Run 'make deb'."
	for deb in "${debs[@]}"; do
		[[ $deb == *-dbgsym_* ]] || dpkg-deb -f "$deb" Depends
	done | tr , '\n' | awk '{ print $1 }' | sort -u
}

# bootstrap SUITE PACKAGES
bootstrap()
{
	apt_sources "$1" >sources.list
	apt-config dump --no-empty Acquire | grep -v '^Acquire::IndexTargets' >apt.conf
	throwaway --bootstrap "$PWD/root" --variant=apt --include="$2" --aptopt="$PWD/apt.conf" \
		  --dpkgopt='path-exclude=/usr/share/locale/*' \
		  "$1" "$ROOTS/mount-point" "$PWD/sources.list"
}

# base_root SUITE: print the path of that Debian without a kernel
base_root()
{
	local packages dir

	packages="${ROOT_PACKAGES[$1]} $(our_dependencies | xargs)"
	dir=$ROOTS/base-$1-$(declare -f bootstrap | digest - <(echo "$packages"))
	cached "$dir" "Making a root of Debian $1" bootstrap "$1" "$packages"
	echo "$dir/root"
}

# download_kernel SUITE SERIES RELEASE VERSION
download_kernel()
{
	local packages

	apt_update "$1"
	packages=("linux-image-$3-unsigned" "linux-source-$2"
		  linux-headers-{"$3","${3%-amd64}-common"}
		  "$(apt_in "$1" apt-cache depends "linux-headers-$3=$4" | grep -o 'linux-kbuild-.*')")
	apt_fetch "$1" download "${packages[@]/%/=$4}"
}

# kernel_packages SERIES LINUX: print the directory that has that kernel's packages
kernel_packages()
{
	local dir=$ROOTS/packages-${2##*/} version

	version=$(grep -oP 'Debian \K[^"]+' "$2/headers/include/generated/package.h")
	cached "$dir" "Fetching the packages of Linux $1" \
	       download_kernel bookworm "$1" "$(<"$2/release")" "$version"
	echo "$dir"
}

# download_with_source SUITE SERIES RELEASE VERSION: also what we patch, in source/
download_with_source()
{
	local paths=("${UPSTREAM_PATHS[@]}" Makefile)

	download_kernel "$@"
	mkdir source
	dpkg-deb --fsys-tarfile linux-source-*.deb | tar -xO "./usr/src/linux-source-$2.tar.xz" |
		tar -xJC source --strip-components=1 --no-same-owner "${paths[@]/#/linux-source-$2/}"
}

# trixie_packages SERIES: as kernel_packages, for the kernel that Debian 13 installs
trixie_packages()
{
	local depends release version dir

	apt_update trixie
	depends=$(apt_in trixie apt-cache --no-all-versions show linux-headers-amd64 |
		  grep -oP '^Depends: linux-headers-\K\S+ \(= [^)]+')
	release=${depends%% *} version=${depends##* }
	dir=$ROOTS/packages-trixie-${version//\~/_}-$(digest <<<"${UPSTREAM_PATHS[*]}")
	cached "$dir" "Fetching the packages of Linux $release" \
	       download_with_source trixie "$1" "$release" "$version"
	echo "$dir"
}

install_kernel()
{
	local linux=$1 debs_dir=$2 base=$3 modules

	mapfile -t modules < <(modprobe -C /dev/null -d "$(realpath "$linux/modules")/../.." \
					-S "$(<"$linux/release")" --show-depends -a "${ROOT_MODULES[@]}" |
			       grep -oP '^insmod .*/\Kkernel/\S+' | sort -u)
	throwaway --root "$base" --read "$HERE" /test --read "$debs_dir" /kernel --save "$PWD/root" \
		  /test/install-kernel "${modules[@]}"
}

# kernel_root SUITE LINUX PACKAGES: print the path of that Debian with
# the image, the headers and the source in PACKAGES. LINUX is of the same series.
kernel_root()
{
	local base dir name=${3##*/packages-}

	base=$(base_root "$1")
	dir=$ROOTS/root-$name-$(digest "$HERE"/{install-kernel,kernel-files.sh} - <<<"$base ${ROOT_MODULES[*]}")
	cached "$dir" "Installing Linux $name in the root" install_kernel "$2" "$3" "$base"
	echo "$dir/root"
}
