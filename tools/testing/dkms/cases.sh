# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The Debian packages, tried in throwaway roots. Each test_ function in tests/ is a
# case. The root 6.1 or 6.12 is Debian 12 with that kernel, and debian13 is Debian 13
# with its own. A test runs on 6.1, unless its name has an ending that runs_on lists.

declare here=tools/testing/dkms root suite_name file name short ending roots extra

declare -A runs_on=(
	[_on_each]='6.1 6.12 debian13'
	[_on_each_debian]='6.1 debian13'
	[_on_debian13]=debian13
)
# The measured seconds of the tests that take much longer than 10
declare -A long=([all_modules_or_none]=70 [cut_at_every_step]=240 [leftovers]=40
		 [new_kernel_of_the_same_name]=20 [package_then_clone]=230)

# add_dkms_case ROOT NAME OPTION... -- COMMAND...: "make test-more" gets the expensive repeats of
# what CI runs in the root 6.1.
add_dkms_case()
{
	local tier=ci

	[[ $1/$2 != @(6.12/*|debian13/cut_at_every_step) ]] || tier='more'
	add_case "dkms/$1/$2" tier=$tier timeout=1200 "${@:3}"
}

add_step dkms/deb takes=55 packages='deb fabctl' -- scripts/build-deb
add_step dkms/released takes=90 packages='deb fabctl' -- $here/released
for suite_name in bookworm trixie; do
	add_step "dkms/$suite_name" takes=80 needs=dkms/deb packages=deb-test -- \
		 $here/set-up "$suite_name"
done
add_step dkms/debian13 takes=100 needs='dkms/trixie linux/6.12' -- $here/set-up debian13

for root in 6.1 6.12; do
	add_step "dkms/$root" takes=40 needs="dkms/bookworm modules/$root" -- $here/set-up "$root"
	add_dkms_case "$root" install_remove_boot takes=40 needs="dkms/$root guest/$root" -- \
		      $here/boot "$root"
done

add_case dkms/lintian tier=ci takes=8 needs=dkms/deb packages=deb-test -- bash -c \
	 'lintian --allow-root --display-info --fail-on error,warning,info build/deb/*.changes'

for file in "$here"/tests/*.sh; do
	extra=
	[[ $file != */upgrade.sh ]] || extra=' dkms/released fabctl-tests'
	for name in $(test_names "$file"); do
		short=$name roots=6.1
		for ending in "${!runs_on[@]}"; do
			[[ $name != *"$ending" ]] || short=${name%"$ending"} roots=${runs_on[$ending]}
		done
		for root in $roots; do
			add_dkms_case "$root" "$short" takes="${long[$short]-10}" \
				      needs="dkms/$root$extra" -- \
				      $here/in-root "$root" "${file##*/}" "test_$name"
		done
	done
done
