# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The next run repairs whatever an interrupted run leaves behind.

test_killed_step()
{
	export XDG_CACHE_HOME=$scratch/cache
	refused "this step failed: Killed" -- with_libraries 'half() { touch half; kill -9 $BASHPID; }
		cached "$CACHE/thing" Killed half'
	[[ -e $XDG_CACHE_HOME/rdma-lossless/thing/half ]]

	with_libraries 'cached "$CACHE/thing" Whole touch whole
			cached "$CACHE/thing" Again false'
	[[ $(ls "$XDG_CACHE_HOME/rdma-lossless/thing") == whole ]]
}

test_step_stops_at_its_first_error()
{
	export XDG_CACHE_HOME=$scratch/cache
	refused "the cause" "this step failed: Title" -- \
		with_libraries 'two() { echo the cause; false; true; }; cached "$CACHE/thing" Title two'
	[[ ! -e $XDG_CACHE_HOME/rdma-lossless/thing/.complete ]]
}

test_interrupted_download()
{
	local fetch='cached "$CACHE/bios" Fetching unpack_debs bookworm seabios'

	export XDG_CACHE_HOME=$scratch/cache
	mock dpkg-deb 'truncate -s 1000 "$2"; kill -9 $PPID'
	refused "this step failed: Fetching" -- with_libraries "$fetch"
	rm "$scratch/bin/dpkg-deb"

	with_libraries "$fetch"
	[[ -s $XDG_CACHE_HOME/rdma-lossless/bios/usr/share/seabios/bios-256k.bin ]]
}

test_mirror_out_of_reach()
{
	local linux own=$scratch/cache/rdma-lossless

	linux=$(scripts/fetch 7.3)
	export XDG_CACHE_HOME=$scratch/cache DEBIAN_MIRROR=file:$scratch/nowhere
	refused "cannot read Debian's package lists" DEBIAN_MIRROR -- scripts/fetch 7.3

	# With a kernel in the cache, however old, the build goes on.
	mkdir "$own/linux/${linux##*/}"
	ln -s "$linux"/{.complete,source-*} "$own/linux/${linux##*/}"
	cp "$CACHE/linux/choice-7.3" "$own/linux"
	touch -d '1 week ago' "$own/linux/choice-7.3"
	[[ $(scripts/fetch 7.3) == "$own/linux/${linux##*/}" ]]
}

test_killed_compiler()
{
	mock make 'touch "${3#M=}/half.o"; kill -9 $$'
	refused "this step failed: Building" -- scripts/build-modules 6.1
	[[ -e build/6.1/src/half.o ]]

	# The objects are deleted after a kill, and kept after an ordinary error.
	mock make 'touch "${3#M=}/whole.o"; exit 2'
	refused "this step failed: Building" -- scripts/build-modules 6.1
	mock make 'exit 2'
	refused "this step failed: Building" -- scripts/build-modules 6.1
	[[ ! -e build/6.1/src/half.o && -e build/6.1/src/whole.o && ! -e build/6.1/modules ]]
}
