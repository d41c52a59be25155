# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# What the tests of "fabctl ib" share. In their fabric the hosts have the LIDs
# 1 to 6, the leaves 7 and 8, and the spines 9 and 10.

. "$FABCTL_TESTS/ib/fabric.sh"

CC=$VECTORS/ib-cc
TYPICAL=$CC/01-typical-128.conf

# ib STATUS ARGUMENT...: run "fabctl ib". ./mads then holds the requests of this run.
ib()
{
	: >mads
	exits "$1" on_fabric fabctl ib "${@:2}"
}

# The Sets of the last run, as "LID ATTRIBUTE MODIFIER" on a line
sets()
{
	awk '$2 == "Set" { print $1, $3, $4 }' mads | sort -sn -k1,1 | paste -sd,
}

# expect_sets WHAT WANTED
expect_sets()
{
	expect "the Sets for $1" "$(sets)" "$2"
}

# typical_with LINE...: write ./my.conf, in which these lines have the last word
typical_with()
{
	{ cat "$TYPICAL"; printf '%s\n' "$@"; } >my.conf
}

# Many of its fields are 0, or are left out of their control map.
random_conf()
{
	local field sl i

	echo congestion_control TRUE
	for field in control_map=32 threshold=16 packet_size=256 credit_starvation_threshold=16 \
		     marking_rate=32768 victim_mask=9999 credit_mask=9999; do
		echo "cc_sw_cong_setting_${field%=*} $((RANDOM % 4 ? RANDOM % ${field#*=} : 0))"
	done
	echo "cc_sw_cong_setting_credit_starvation_return_delay $((RANDOM % 4)):$((RANDOM % 3))"
	echo "cc_ca_cong_setting_port_control $((RANDOM % 2))"
	echo "cc_ca_cong_setting_control_map $((RANDOM * 2 + RANDOM % 2))"
	for sl in {0..15}; do
		for field in ccti_timer ccti_increase trigger_threshold ccti_min; do
			echo "cc_ca_cong_setting_$field $sl $((RANDOM % 2 ? RANDOM % 256 : 0))"
		done
	done
	printf 'cc_cct 0:0'
	for ((i = RANDOM % 128; i; i--)); do
		printf ,%d:%d $((RANDOM % 4)) $((RANDOM % 16384))
	done
}

fits_80_columns()
{
	awk 'length > 80' out | diff /dev/null -
}

configured_fabric()
{
	start_fabric 2 2 3
	ib 0 apply -c "$TYPICAL"
}

# Of the last run's JSON, as "NAME RESULT" on a line
results()
{
	jq -r '[.results[] | "\(.name) \(.result)"] | join(",")' out
}

# has_cause NAME TEXT
has_cause()
{
	jq -r --arg name "$1" '.results[] | select(.name == $name) | .cause' out >cause
	has cause "$2"
}

# has_lines FILE PATTERN COUNT: at least
has_lines()
{
	(($(matches -c "$2" "$1") >= $3))
}

# start_watch [OPTION...]: it writes to ./log and ./watch.err
start_watch()
{
	mkfifo alive
	"${ON_FABRIC[@]}" fabctl ib apply -c "$TYPICAL" --watch 0.05 "$@" 9>alive >log 2>watch.err &
	watch=$!
	at_exit "kill $watch 2>/dev/null"
	exec {watch_pipe}<alive
}

# Wait until no process that it may have started is left.
stop_watch()
{
	kill "$watch"
	cat <&"$watch_pipe"
}
