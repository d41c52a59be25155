# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# The graph of set-up steps and cases, which each suite's cases.sh adds to:
#
#   add_step NAME [OPTION=VALUE...] -- COMMAND...
#   add_case NAME [OPTION=VALUE...] -- COMMAND...
#
#   needs='STEP...'      what must have succeeded first
#   packages='GROUP...'  of scripts/packages/, installed before anything runs
#   takes=SECONDS        its measured time, by which the longest chains start first (default: 1)
#   timeout=SECONDS      its time limit (default: 300 for a case, 1800 for a step)
#   lock=NAME            never runs beside another job with that lock
#   tier=ci              a case that "make test" leaves to CI
#   tier=more            a case that only "make test-more" runs
#   inputs='PATH...'     all the files and directories that a case's result depends on. The case is
#                        left out if they have not changed since it passed, unless it is named.
#   within=STEP          a case whose work STEP does, together with that of others. STEP's
#                        command gets the last word of each such case that is chosen. The
#                        case judges the result, and writes its milliseconds to $TOOK.
#
# A step runs only if a chosen case needs it. Commands start in the checkout.
# Steps and cases are both jobs, and the job of a step is called set-up/NAME.

declare -gA job_command job_needs job_packages job_takes job_timeout job_lock job_tier
declare -gA job_inputs job_within job_rank=()
all_cases=()

# add_job JOB [OPTION=VALUE...] -- COMMAND...
add_job()
{
	local job=$1 needs='' packages='' takes=1 timeout lock='' tier=test inputs='' within='' steps

	[[ $job =~ ^[[:alnum:]_./+-]+$ ]] || die "'$job' is not a valid name for a case or a step."
	[[ ! ${job_command[$job]-} ]] || die "there are two of $job."
	shift
	while [[ ${1-} != -- ]]; do
		[[ ${1-} =~ ^((needs|packages|lock|inputs|within)=.*|(takes|timeout)=[0-9]+|tier=(test|ci|more))$ ]] ||
			die "$job has the unknown option '${1-}'." "See tools/testing/lib/plan.sh."
		printf -v "${1%%=*}" %s "${1#*=}"
		shift
	done
	shift
	(($#)) || die "$job has no command."

	read -ra steps <<<"$needs $within"
	job_command[$job]=${*@Q}
	job_needs[$job]=${steps[*]/#/set-up/}
	job_packages[$job]=$packages
	job_takes[$job]=$takes
	job_timeout[$job]=$timeout
	job_lock[$job]=$lock
	job_tier[$job]=$tier
	job_inputs[$job]=$inputs
	job_within[$job]=$within
}

add_step()
{
	add_job "set-up/$1" timeout=1800 "${@:2}"
}

add_case()
{
	add_job "$1" timeout=300 "${@:2}"
	all_cases+=("$1")
}

# test_names FILE: prints NAME for each function test_NAME in FILE
test_names()
{
	grep -oP '^test_\K\w+(?=\(\))' "$1" || die "$1 has no test."
}

# add_tests PREFIX FILE [OPTION=VALUE...] [-- HELPERS...]: a case PREFIX/NAME for
# each function test_NAME, which run-test runs
add_tests()
{
	local prefix=$1 file=$2 options=() names name

	shift 2
	while (($#)) && [[ $1 != -- ]]; do
		options+=("$1")
		shift
	done
	names=$(test_names "$file")
	for name in $names; do
		add_case "$prefix/$name" "${options[@]}" -- \
			 tools/testing/run-test "${@:2}" "$file" "test_$name"
	done
}

# rank_job JOB [SECONDS [PATH]]: chooses JOB and the steps that it needs. A job's rank is
# the longest time from its start to the end of a case. SECONDS of work follow this job.
rank_job()
{
	local rank step

	[[ ${job_command[$1]-} ]] || die "there is no $1, which is needed by${3-}."
	[[ "${3-} " != *" $1 "* ]] || die "these steps need each other:${3-}."
	rank=$((${2:-0} + ${job_takes[$1]}))
	((rank > ${job_rank[$1]:--1})) || return 0
	job_rank[$1]=$rank
	for step in ${job_needs[$1]}; do
		rank_job "$step" "$rank" "${3-} $1"
	done
}

# hand_in CASE: passes its work to the step named by within=, if any
hand_in()
{
	local step=set-up/${job_within[$1]} words

	[[ ${job_within[$1]} && ${job_command[$step]-} ]] || return 0
	eval "words=(${job_command[$1]})"
	job_command[$step]+=" ${words[-1]@Q}"
	job_takes[$step]=$((${job_takes[$step]} + ${job_takes[$1]}))
}

# The chosen jobs, longest first
ranked_jobs()
{
	local job

	for job in "${!job_rank[@]}"; do
		echo "${job_rank[$job]} $job"
	done | sort -k1,1nr -k2 | cut -d' ' -f2
}
