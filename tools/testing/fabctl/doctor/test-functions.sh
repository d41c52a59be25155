# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The health check of a host that has virtual functions, on the fake kernel

. "$FABCTL_TESTS/counters/fake-kernel.sh"

# health PORTS OPTION...: it must have read those
health()
{
	rm -f state
	"${ON_KERNEL[@]}" fabctl health --state state "${@:2}" >out || true
	expect "the ports that were read" "$(jq -r '.ports.items[].device' state | xargs)" "$1"
}

host_with_functions()
{
	local vf

	printf '%s\n' 'pf 0 mlx5_core 1 ok n=0' 'vf1 1 mlx5_core 1 ok n=0' \
	       'vf2 2 mlx5_core 1 ok n=0' >kernel
	connectx_7 pf 0000:05:00.0 -
	for vf in 1 2; do
		connectx_7 "vf$vf" "0000:05:00.$vf" -
		ln -s ../0000:05:00.0 "sys/devices/0000:05:00.$vf/physfn"
	done
}

test_they_are_read_only_if_jobs_use_them()
{
	host_with_functions
	health pf
	health "pf vf2" vf2
	health "pf vf1 vf2" -x pf
}

test_a_section_may_name_one_that_is_not_read()
{
	host_with_functions
	printf '[vf1]\npriority = 3\n[vf9]\npriority = 3\n' >profile
	health pf -c profile --json
	has out '[vf9] names no port'
	lacks out '[vf1]'
}
