# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What guests are made of, and the tests that run in them. Tests that ask for the
# same machine share a boot.

. tools/testing/lib/directives.sh

declare here=tools/testing/guest kernel script tier
declare -A machine=() sharers=() boots=()

# Those that take much longer than 10 seconds
declare -A long=([doctor-faults]=50 [doctor-health]=30 [doctor-many-qps]=40
		 [mlx5-poll]=50 [mlx5-unanswered]=50 [qed-recovery-requests]=50
		 [qed-recovery-unlocked]=50 [roce-apply]=40 [roce-faults]=40 [roce-links]=30)

for script in $here/demo.sh "$here"/tests/*.sh; do
	machine[$script]=$(machine_of "$script")
	sharers[on-${machine[$script]}]+=x
done

# add_guest_test KERNEL SCRIPT ours|stock TIER
add_guest_test()
{
	local name=${2##*/} step=boot/$1/$3/${machine[$2]} program=$here/boot options

	name=${name%.sh}
	options=(tier="$4" takes="${long[$name]-10}" timeout=700)
	[[ $3 == ours ]] || name+=/stock program=$here/on-stock

	if [[ ${sharers[on-${machine[$2]}]} == x ]]; then
		add_case "$1/$name" "${options[@]}" needs="guest/$1" -- "$program" "$1" "$2"
		return
	fi
	[[ ${boots[$step]-} ]] ||
		add_step "$step" needs="guest/$1" -- env DRIVERS="$3" $here/boot --share "$1"
	boots[$step]=added
	add_case "$1/$name" "${options[@]}" within="$step" -- "$program" --judge "$1" "$2"
}

add_step qemu takes=190 packages='modules guest' -- $here/build-qemu
add_step userland needs=qemu -- $here/build-userland
add_step fabctl takes=5 packages=fabctl -- scripts/build-fabctl

for kernel in "${KERNELS[@]}"; do
	add_step "linux/$kernel" takes=40 packages=modules -- scripts/fetch "$kernel"
	add_step "modules/$kernel" takes=120 needs="linux/$kernel" -- scripts/build-modules "$kernel"
	add_step "guest/$kernel" takes=5 needs="modules/$kernel userland fabctl" -- \
		 $here/build-image "$kernel"

	tier=ci
	[[ $kernel != "${KERNELS[0]}" ]] || tier='test'
	add_guest_test "$kernel" $here/demo.sh ours $tier
	for script in "$here"/tests/*.sh; do
		[[ $(directive "$script" kernel) == @(|"$kernel") ]] || continue
		if [[ $(directive "$script" drivers) == stock ]]; then
			add_guest_test "$kernel" "$script" stock $tier
			continue
		fi
		add_guest_test "$kernel" "$script" ours $tier
		[[ $kernel != @("${KERNELS[0]}"|"$MAINLINE") ]] ||
			add_guest_test "$kernel" "$script" stock ci
	done
done
