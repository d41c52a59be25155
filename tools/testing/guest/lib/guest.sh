# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What every guest script can call. A command that fails ends the script.

set -Eeuo pipefail
shopt -s inherit_errexit
trap 'echo "FAIL: status $? at ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR

. "${BASH_SOURCE[0]%/*}/intercept.sh"
. "${BASH_SOURCE[0]%/*}/mlx5.sh"
. "${BASH_SOURCE[0]%/*}/qed.sh"

pass()
{
	checks_hold
	touch /tmp/passed
	exit 0
}

fail()
{
	echo "FAIL: $*" >&2
	exit 1
}

# check WHAT FOUND WANTED: note a difference, and go on. So one run on the stock
# drivers shows each fault that they have.
check()
{
	[[ $2 != "$3" ]] || return 0
	diff -U0 -L "$1: wanted" -L found <(echo "$3") <(echo "$2") >&2 || true
	failed_checks+=${failed_checks:+; }$1
}

checks_hold()
{
	[[ -z ${failed_checks-} ]] || fail "$failed_checks"
}

# expect WHAT FOUND WANTED: the same, but stop at a difference
expect()
{
	check "$@"
	[[ $2 == "$3" ]] || checks_hold
}

# refused MESSAGE COMMAND...: it must fail, and say that
refused()
{
	local output

	! output=$("${@:2}" 2>&1) || fail "'${*:2}' succeeded: $output"
	[[ $output == *"$1"* ]] || fail "'${*:2}' did not say '$1' but: $output"
}

# wait_for COMMAND...: until it succeeds. The host ends a guest that hangs.
wait_for()
{
	until "$@" &>/dev/null; do
		# Starting sleep(1) would take the emulated CPU from what is waited for.
		read -rt 0.1 -u "$silence" || true
	done
}

# rows NAME: of that file in vectors/
rows()
{
	grep '^[^#]' "/test/vectors/$1.txt"
}

kernel_series()
{
	uname -r | grep -oE '^[0-9]+\.[0-9]+'
}

# use_drivers ours|stock: unload the drivers, and take those from now on
use_drivers()
{
	local module

	for module in qedr qedf qedi qede qed mlx5_ib mlx5_core ib_uverbs ib_uverbs_support ib_core; do
		[[ ! -e /sys/module/$module ]] || rmmod "$module"
	done
	ln -sfn "/drivers/$1/lib/modules" /lib/modules
	loading=$1
}

# load MODULE...: modprobe, and see that it took the drivers that it should
load()
{
	local module origin

	modprobe -a "$@"
	for module in ib_core mlx5_ib qed qede; do
		[[ -e /sys/module/$module ]] || continue
		origin=stock
		[[ $(<"/sys/module/$module/taint") != *O* ]] || origin=ours
		expect "the origin of $module" "$origin" "$loading"
	done
}

# hold_qp DEVICE [COUNT]: open queue pairs, whose numbers are then in $qpn
hold_qp()
{
	# shellcheck disable=SC2034
	read -r qpn < <(exec holdqp "$@")
	qp_holder=$!
}

release_qp()
{
	kill "$qp_holder"
	wait "$qp_holder" || true
}

mkfifo /tmp/silence
exec {silence}<>/tmp/silence
use_drivers "$DRIVERS"
