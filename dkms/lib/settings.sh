# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154,SC2053
#
# The administrator's settings, which rdma-lossless.8 explains. A bad line is rejected, and
# the other lines still apply.

shopt -s extglob

SETTINGS=/etc/rdma-lossless.conf

# is_release_pattern WORD: could it match what "uname -r" prints?
is_release_pattern()
{
	local plain='^[0-9]+\.[0-9]+\.[0-9][[:alnum:]._+~-]*$'
	local wild='^([][0-9*?\]|[@+!]\()[][[:alnum:]._+~*?!^@()|\-]*$' dir

	[[ ! $1 =~ $plain ]] || return 0
	[[ ! ($1 =~ $wild && $1 == *[*?[\(\\]*) ]] || return 0
	for dir in /lib/modules/*; do
		[[ ${dir##*/} != $1 ]] || return 0
	done
	return 1
}

# line_fault KEY PATTERN VALUE: print what is wrong with them, if anything
line_fault()
{
	if [[ $* == *$'\r'* ]]; then
		echo "It contains a carriage return."
	elif [[ $1 != @(source|trust-key) ]]; then
		echo "Its first word is neither 'source' nor 'trust-key'."
	elif ! is_release_pattern "$2"; then
		echo "Its RELEASE must be like 6.12.5-custom or 6.12.*, without quotes."
	elif [[ $1 == source && $3 != /* ]]; then
		echo "Its PATH must begin with a slash."
	elif [[ $1 == trust-key && $3 != yes ]]; then
		echo "Its last word must be 'yes'."
	fi
}

# for_each_setting FUNCTION: calls FUNCTION for each line that is neither empty nor a comment,
# with $number, $key, $pattern, $value and $fault set
for_each_setting()
{
	local number=0 key pattern value fault

	[[ -e $SETTINGS ]] || return 0
	if [[ -d $SETTINGS || ! -r $SETTINGS ]]; then
		key='' pattern='' value='' fault="It must be a file that this user can read."
		"$1"
		return
	fi
	while read -r key pattern value || [[ $key ]]; do
		number=$((number + 1))
		# In a file with bare carriage returns, a comment would swallow the settings.
		[[ $key && ($key != '#'* || "$key $pattern $value" == *$'\r'[!$'\r ']*) ]] || continue
		key=${key,,}
		# What looks like a comment may be part of a path.
		[[ $value == /* && -e $value ]] || value=${value%%+([[:blank:]])#*}
		fault=$(line_fault "$key" "$pattern" "$value")
		"$1"
	done < <(sed '1s/^\xef\xbb\xbf//; s/\r$//' "$SETTINGS")
}

# Prints an error for the current line as die does, but does not exit.
refuse_line()
{
	if ((number)); then
		(die "line $number of $SETTINGS is not a valid setting." "$fault" \
		     "Write 'source RELEASE /PATH' or 'trust-key RELEASE yes'.") || true
	else
		(die "$SETTINGS cannot be read." "$fault") || true
	fi
}

refuse_if_bad()
{
	[[ $fault ]] || return 0
	refuse_line
	refused=yes
}

# Name each bad line, and fail if there is one.
check_settings()
{
	local refused=

	for_each_setting refuse_if_bad
	[[ -z $refused ]]
}

# Succeeds if the current, bad line is clearly about another key or kernel.
is_unrelated()
{
	[[ $key == @(source|trust-key) && $value != *$'\r'* ]] || return
	[[ $key != "$wanted" ]] || { is_release_pattern "$pattern" && [[ $release != $pattern ]]; }
}

take_if_wanted()
{
	if [[ $fault ]]; then
		is_unrelated || doubtful=yes
	elif [[ $key == "$wanted" && $release == $pattern ]]; then
		found=${found:-$value}
	fi
}

# setting KEY: prints the value of the first good line whose pattern matches the kernel. Fails
# if there is no such line and a bad line may have been meant as one.
setting()
{
	local wanted=$1 found='' doubtful=''

	for_each_setting take_if_wanted
	echo "$found"
	[[ $found || -z $doubtful ]]
}

note_if_idle()
{
	local kernel first=

	[[ -z $fault ]] || return 0
	for kernel in "${kernels[@]}"; do
		[[ $kernel != $pattern || ${taken[$key $kernel]-} ]] || first=yes
		[[ $kernel != $pattern ]] || taken[$key $kernel]=yes
	done
	[[ $first ]] || printf '%s\n' "Line $number of $SETTINGS has no effect on this host." \
		"       No installed kernel matches it, or an earlier line comes first."
}

# idle_settings RELEASE...: reports each good line that applies to none of these kernels
idle_settings()
{
	local kernels=("$@")
	local -A taken=()

	for_each_setting note_if_idle
}
