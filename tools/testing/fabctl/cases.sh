# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# fabctl's tests. Each directory here is an area, and may hold:
#
#   set-up           a program that fetches what the area needs
#   build.mk         rules for its simulators
#   test-NAME.sh     functions test_*, each a case, in which "fabctl" has sanitizers
#   unit-NAME.c      a program that checks with unit.h, in an empty directory
#   fuzz-NAME.c      a libFuzzer target, which is run briefly as a case
#   fuzz-NAME.seeds  a program that writes first inputs into the current directory

declare here=tools/testing/fabctl needs=fabctl-tests file name prefix
declare inputs=".clang-tidy tools/fabctl $here"

add_step fabctl-tests takes=40 needs=fabctl packages='fabctl-tests fabctl-opa-tests' -- $here/build
for file in "$here"/*/set-up; do
	name=fabctl-$(basename "${file%/*}")
	add_step "$name" takes=10 packages='fabctl fabctl-counters fabctl-ib' -- "$file"
	needs+=" $name"
done

for name in $(find tools/fabctl $here -name '*.c' -printf '%P\n' | xargs dirname | sort -u); do
	prefix=fabctl/${name/./main}/lint
	add_case "$prefix/checkpatch" takes=5 needs="linux/$MAINLINE" packages=lint \
		 inputs="$inputs $CACHE/linux/choice-$MAINLINE" -- $here/lint checkpatch "$name"
	add_case "$prefix/clang-tidy" takes=15 timeout=900 packages='lint fabctl fabctl-opa-tests' \
		 inputs="$inputs" -- $here/lint clang-tidy "$name"
done

for file in "$here"/*/{unit-*.c,fuzz-*.c,test-*.sh}; do
	name=${file#"$here"/}
	name=${name%.*}
	case $name in
	*/unit-*)
		add_case "fabctl/${name/unit-/unit/}" needs="$needs" -- $here/unit "$name"
		;;
	*/fuzz-*)
		add_case "fabctl/${name/fuzz-/fuzz/}" takes=5 needs="$needs" -- $here/fuzz --brief "$name"
		;;
	*)
		add_tests "fabctl/${name/test-/}" "$file" needs="$needs" -- $here/lib.sh
		;;
	esac
done
add_case fabctl/demo needs="$needs" -- $here/demo
