# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Running the jobs of plan.sh, with their logs and times in $results. A free
# slot takes the first job that is ready. make(1) is unsuitable: it skips a job
# that is not ready, and comes back only after all others.

declare -gA job_result=() job_pid=() job_digest=() lock_holder=()

log_of()
{
	echo "$results/${1//\//.}.log"
}

# A stamp holds the digest of the inputs with which the case last passed.
stamp_of()
{
	echo "$stamps/${1//\//.}"
}

# digest_inputs JOB: a missing input counts as a change on every run
digest_inputs()
{
	local paths

	read -ra paths <<<"${job_inputs[$1]}"
	{
		echo "${job_command[$1]}"
		find "${paths[@]}" -type f -exec sha256sum {} + || echo "$EPOCHREALTIME"
	} | sort | digest
}

# is_unchanged JOB
is_unchanged()
{
	[[ ${job_inputs[$1]} ]] || return
	job_digest[$1]=$(digest_inputs "$1")
	[[ $may_leave_out ]] && grep -qsxF "${job_digest[$1]}" "$(stamp_of "$1")"
}

# run_job JOB: runs JOB, and writes "JOB STATUS MILLISECONDS" to $endings
run_job()
{
	local start=${EPOCHREALTIME/./} limit=${job_timeout[$1]} status=0 command took

	export TOOK=$results/${1//\//.}.took
	eval "command=(${job_command[$1]})"
	trap 'kill $!; wait; exit' TERM
	timeout -k 10 "$limit" "${command[@]}" </dev/null {endings}>&- &
	wait $! || status=$?
	((status != 124 && status != 137)) || say "error: the job timed out. Its limit is $limit s."
	took=$(((${EPOCHREALTIME/./} - start) / 1000))
	[[ ! -e $TOOK ]] || { took=$(<"$TOOK"); rm "$TOOK"; }
	echo "$1 $status $took" >&"$endings"
}

# record JOB ok|same|FAIL MILLISECONDS
record()
{
	local word=$2 seconds

	job_result[$1]=$2
	printf -v seconds %d.%d $(($3 / 1000)) $(($3 % 1000 / 100))
	[[ $1 != set-up/* ]] || { word=${word/ok/ready} && word=${word/FAIL/error}; }
	echo "$seconds $word $1" >>"$results/times"
	case $2 in
	ok)
		printf '%-5s %s (%d s)\n' "$word" "$1" "${seconds%.*}"
		[[ -z ${job_digest[$1]-} ]] || echo "${job_digest[$1]}" >"$(stamp_of "$1")"
		;;
	same)
		printf '%-5s %s (left out: nothing has changed since it passed)\n' "$word" "$1"
		;;
	FAIL)
		printf '%-5s %s\n' "$word" "$1"
		tail -n 40 "$(log_of "$1")" | sed 's/^/      /'
		rm -f "$(stamp_of "$1")"
		;;
	esac
}

# abandon JOB CAUSE
abandon()
{
	echo "The job cannot run, because $2." >"$(log_of "$1")"
	record "$1" FAIL 0
}

# try_to_start JOB: starts JOB, or adds it to $waiting if it is not ready
try_to_start()
{
	local step lock=${job_lock[$1]:-$1}

	for step in ${job_needs[$1]}; do
		case ${job_result[$step]-} in
		'')	waiting+=("$1"); return ;;
		FAIL)	abandon "$1" "$step failed"; return ;;
		esac
	done
	if [[ ${lock_holder[$lock]-} ]]; then
		waiting+=("$1")
		return
	fi
	if is_unchanged "$1"; then
		record "$1" same 0
		return
	fi
	lock_holder[$lock]=$1
	run_job "$1" &>"$(log_of "$1")" &
	job_pid[$1]=$!
}

await_ending()
{
	local job status milliseconds result=ok

	read -ru "$endings" job status milliseconds
	unset "job_pid[$job]" "lock_holder[${job_lock[$job]:-$job}]"
	((status == 0)) || result=FAIL
	record "$job" "$result" "$milliseconds"
}

# run_jobs JOB...: in that order, as far as their needs allow
run_jobs()
{
	local slots endings waiting job

	# The extra slot uses the time in which other jobs wait for a timer or a download.
	slots=$(($(nproc) + 1))
	mkfifo "$results/endings"
	exec {endings}<>"$results/endings"
	rm "$results/endings"
	trap 'kill "${job_pid[@]}" 2>/dev/null; wait; exit 130' HUP INT TERM

	while (($# || ${#job_pid[@]})); do
		waiting=()
		for job; do
			if ((${#job_pid[@]} < slots)); then
				try_to_start "$job"
			else
				waiting+=("$job")
			fi
		done
		set -- "${waiting[@]}"
		((${#job_pid[@]} == 0)) || await_ending
	done
}
