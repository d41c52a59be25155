# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# The distributions and architectures that these scripts run on and build for

# They run on these releases of Debian, on this architecture.
HOST_RELEASES=(12 13)
HOST_ARCH=amd64

# The suite that has each series of Linux. CI boots the first and the last in KERNELS.
declare -gA SUITE_OF=([6.1]=bookworm [6.12]=bookworm [7.2]=trixie-backports [7.3]=trixie-backports)

# By Debian's names: the CPU as gcc, QEMU and rpm call it, the C library's loader,
# and conda-forge's name for the platform
ARCHES=(amd64 arm64)
declare -gA CPU_OF=([amd64]=x86_64 [arm64]=aarch64)
declare -gA LOADER_OF=([amd64]=ld-linux-x86-64.so.2 [arm64]=ld-linux-aarch64.so.1)
declare -gA CONDA_OF=([amd64]=linux-64 [arm64]=linux-aarch64)

# Debian 12 has no other version of gcc, and Debian 13 has this one too.
GCC=gcc-12

# use_arch ARCH: by either name. It sets these:
#
#   arch      Debian's name
#   cpu       the CPU's name
#   triplet   the prefix of its compiler, and the name of its directory of libraries
#   foreign   "-ARCH", which ends the names of its directories, or nothing for the host's
use_arch()
{
	for arch in "${ARCHES[@]}"; do
		cpu=${CPU_OF[$arch]} triplet=${CPU_OF[$arch]}-linux-gnu foreign=-$arch
		[[ $arch != "$HOST_ARCH" ]] || foreign=
		[[ $1 != "$arch" && $1 != "$cpu" ]] || return 0
	done
	die "the architecture '$1' is not supported." "Set ARCH to one of: ${ARCHES[*]}."
}

known_kernel()
{
	[[ $1 && ${SUITE_OF[$1]-} ]] ||
		die "Linux '$1' is not supported." \
		    "Set KERNEL to one of: $(printf '%s\n' "${!SUITE_OF[@]}" | sort -V | xargs)."
}

# Prints the host's distribution, such as "debian 12".
host_release()
(
	# shellcheck source=/dev/null
	. /etc/os-release 2>/dev/null || true
	echo "${ID:-an unknown system}${VERSION_ID:+ $VERSION_ID}"
)

check_host()
{
	local host release releases=${HOST_RELEASES[*]}

	host="$(host_release) on $(uname -m)"
	for release in "${HOST_RELEASES[@]}"; do
		[[ $host != "debian $release on ${CPU_OF[$HOST_ARCH]}" ]] || return 0
	done
	die "this needs Debian ${releases// / or } on $HOST_ARCH, but this host is $host." \
	    "fabctl builds on any Linux, with 'make -C tools/fabctl'."
}
