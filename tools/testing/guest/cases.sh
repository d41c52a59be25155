# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What guests are made of, and the tests that run in them. Tests that ask for the
# same machine share a boot.

. tools/testing/lib/directives.sh

declare here=tools/testing/guest target kernel on script tier
declare -A machine=() sharers=() boots=()

# Those that take much longer than 10 seconds
declare -A long=([doctor-faults]=50 [doctor-health]=30 [doctor-many-qps]=40
		 [mlx5-poll]=50 [mlx5-unanswered]=50 [qed-recovery-requests]=50
		 [qed-recovery-unlocked]=50 [roce-apply]=40 [roce-faults]=40 [roce-links]=30)

for script in $here/demo.sh "$here"/tests/*.sh; do
	machine[$script]=$(machine_of "$script")
	sharers[on-${machine[$script]}]+=x
done

# add_guest_test TARGET SCRIPT ours|stock TIER: on $kernel, through the command $on
add_guest_test()
{
	local name=${2##*/} step=boot/$1/$3/${machine[$2]} program=$here/boot options

	name=${name%.sh}
	options=(tier="$4" takes="${long[$name]-10}" timeout=700)
	[[ $3 == ours ]] || name+=/stock program=$here/on-stock

	if [[ ${sharers[on-${machine[$2]}]} == x ]]; then
		add_case "$1/$name" "${options[@]}" needs="guest/$1" -- "${on[@]}" "$program" "$kernel" "$2"
		return
	fi
	[[ ${boots[$step]-} ]] ||
		add_step "$step" needs="guest/$1" -- "${on[@]}" DRIVERS="$3" $here/boot --share "$kernel"
	boots[$step]=added
	add_case "$1/$name" "${options[@]}" within="$step" -- "${on[@]}" "$program" --judge "$kernel" "$2"
}

add_step qemu takes=190 packages='modules guest' -- $here/build-qemu
add_step userland needs=qemu -- $here/build-userland
add_step fabctl takes=5 packages=fabctl -- scripts/build-fabctl

add_step userland-arm64 takes=300 timeout=3600 packages='modules modules-arm64 guest guest-arm64 fabctl' -- \
	 env ARCH=arm64 $here/build-userland

# A target is a kernel, and then its architecture if that is not the host's.
for target in "${KERNELS[@]}" 7.2 6.1-arm64 6.12-arm64; do
	kernel=${target%-*} on=(env)
	[[ $target == "$kernel" ]] || on+=("ARCH=${target#*-}")
	add_step "linux/$target" takes=40 packages=modules -- "${on[@]}" scripts/fetch "$kernel"
	add_step "modules/$target" takes=120 needs="linux/$target" -- \
		 "${on[@]}" scripts/build-modules "$kernel"
	add_step "guest/$target" takes=5 needs="modules/$target userland${target#"$kernel"} fabctl" -- \
		 "${on[@]}" $here/build-image "$kernel"

	tier='more'
	[[ " ${KERNELS[*]} " != *" $target "* ]] || tier=ci
	[[ $target != "${KERNELS[0]}" ]] || tier='test'
	add_guest_test "$target" $here/demo.sh ours $tier
	for script in "$here"/tests/*.sh; do
		[[ $(directive "$script" kernel) == @(|"$kernel") ]] || continue
		if [[ $(directive "$script" drivers) == stock ]]; then
			add_guest_test "$target" "$script" stock $tier
			continue
		fi
		add_guest_test "$target" "$script" ours $tier
		[[ $target != @("${KERNELS[0]}"|"$MAINLINE") ]] ||
			add_guest_test "$target" "$script" stock ci
	done
done
