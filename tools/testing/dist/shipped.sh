# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# For run-test: "fabctl" is the file of build/dist/ for the architecture SHIPPED, under the
# loader of the oldest glibc that it is meant for. For "host" it runs on this machine's.

. "$TOP/scripts/lib/portable.sh"

# Print the command that starts the file.
launcher()
(
	local glibc

	if [[ $SHIPPED == host ]]; then
		gcc -Wall -Werror -shared -fPIC -o shipped/umad-header.so "$TOP/tools/testing/dist/umad-header.c"
		echo "LD_PRELOAD=\"$scratch/shipped/umad-header.so \$LD_PRELOAD\" exec $BUILD/dist/fabctl-$cpu"
		return
	fi
	use_arch "$SHIPPED"
	glibc=$(old_glibc)/lib64
	echo "exec ${foreign:+qemu-$cpu} $glibc/${LOADER_OF[$arch]} --library-path $glibc $BUILD/dist/fabctl-$cpu"
)

mkdir shipped
printf '#!/bin/bash\n%s "$@"\n' "$(launcher)" >shipped/fabctl
chmod +x shipped/fabctl
PATH=$scratch/shipped:$PATH
