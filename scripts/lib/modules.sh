# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Building the checkout's modules in a directory that keeps the objects, so that
# only what changed compiles

# sync_sources FROM TO [RSYNC-OPTION...]: copy those that differ, and keep the objects
sync_sources()
{
	rsync -rc --delete --exclude='*.mod.c' --include={'*/','*.[ch]',Makefile,Kbuild} \
	      --exclude='*' "${@:3}" "$1/" "$2/"
}

# update_source SOURCE HEADERS OUT: OUT/src, with the series applied
update_source()
{
	local out=$3

	# If this build fails, nobody must take the last one's modules for its result.
	rm -rf "$out/modules" "$out/modules.new" "$out/src.new"

	# A compiler that was killed may have left half an object with a new date.
	[[ ! -e $out/compiling && $(readlink "$out/headers") == "$2" ]] || rm -rf "$out/src"
	ln -sfn "$2" "$out/headers"

	check_versions "$1" "$2"
	"$TOP/scripts/prepare" "$1" "$out/src.new"
	sync_sources "$out/src.new" "$out/src"
	rm -r "$out/src.new"
}

# compile_modules OUT
compile_modules()
{
	local status=0

	touch "$1/compiling"
	kbuild "$(readlink "$1/headers")" "$1/src" modules || status=$?
	((status > 128)) || rm "$1/compiling"
	return "$status"
}
