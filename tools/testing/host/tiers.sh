# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# "make test-more" has only repeats, and CI has every driver test on the oldest and the newest kernel.

. "$TOP/dkms/lib/kernels.sh"
. "$TOP/tools/testing/lib/directives.sh"

# list_cases RUN-ARGUMENT
list_cases()
{
	tools/testing/run --list "$1" | grep -v ^set-up/
}

# Replaces the kernel or the root in each case name, and sorts the names.
without_kernel()
{
	sed -E 's,(^|/)([0-9]+\.[0-9]+(-arm64)?|debian13)(/|$),\1KERNEL\4,' | sort -u
}

test_ci_runs_each_case_on_some_kernel()
{
	local missing

	list_cases . | without_kernel >in-ci
	list_cases --more | without_kernel >repeats
	has repeats KERNEL/qed-recovery/stock kunit/KERNEL dkms/KERNEL/cut_at_every_step
	missing=$(comm -13 in-ci repeats)
	expect "the cases that CI never runs" "$missing" ""
}

test_ci_runs_each_guest_test()
{
	local script name missing

	list_cases . >in-ci
	for script in tools/testing/guest/tests/*.sh; do
		name=$(basename "$script" .sh)
		grep -qx "[0-9.]*/$name/stock" in-ci || fail "CI does not run $name on the stock drivers."
		[[ $(directive "$script" drivers) == stock ]] ||
			printf '%s\n' {"${KERNELS[0]}","${KERNELS[-1]}"}/"$name" >>driver-tests
	done
	missing=$(matches -vxFf in-ci driver-tests)
	expect "the driver tests that CI leaves out" "$missing" ""
}
