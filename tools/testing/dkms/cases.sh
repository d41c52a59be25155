# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The Debian packages, tried in throwaway roots. Each test_ function in tests/ is a
# case. The root 6.1 or 6.12 is Debian 12 with that kernel, and debian13 is Debian 13
# with its own. A test runs on 6.1, unless its name has an ending that runs_on lists.

declare here=tools/testing/dkms root suite_name file name short ending roots more

declare -A runs_on=(
	[_on_each]='6.1 6.12 debian13'
	[_on_each_debian]='6.1 debian13'
	[_on_debian13]=debian13
)
declare -A long=([all_modules_or_none]=80 [cut_at_every_step]=150 [leftovers]=40
		 [new_kernel_of_the_same_name]=50 [package_then_clone]=250)

add_step dkms/deb takes=10 packages='deb fabctl' -- scripts/build-deb
add_step dkms/released takes=15 packages='deb fabctl' -- $here/released
for suite_name in bookworm trixie; do
	add_step "dkms/$suite_name" takes=45 needs=dkms/deb packages=deb-test -- \
		 $here/set-up "$suite_name"
done
add_step dkms/debian13 takes=45 needs='dkms/trixie linux/6.12' -- $here/set-up debian13

for root in 6.1 6.12; do
	add_step "dkms/$root" takes=25 needs="dkms/bookworm modules/$root" -- $here/set-up "$root"
	add_case "dkms/$root/install_remove_boot" tier=ci takes=80 timeout=1200 \
		 needs="dkms/$root guest/$root" -- $here/boot "$root"
done

add_case dkms/lintian tier=ci takes=20 needs=dkms/deb packages=deb-test -- bash -c \
	 'lintian --allow-root --display-info --fail-on error,warning,info build/deb/*.changes'

for file in "$here"/tests/*.sh; do
	more=
	[[ $file != */upgrade.sh ]] || more=' dkms/released fabctl-tests'
	for name in $(test_names "$file"); do
		short=$name roots=6.1
		for ending in "${!runs_on[@]}"; do
			[[ $name != *"$ending" ]] || short=${name%"$ending"} roots=${runs_on[$ending]}
		done
		for root in $roots; do
			add_case "dkms/$root/$short" tier=ci takes="${long[$short]-10}" timeout=1200 \
				 needs="dkms/$root$more" -- \
				 $here/in-root "$root" "${file##*/}" "test_$name"
		done
	done
done
