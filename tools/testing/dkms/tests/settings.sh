# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Each line of rdma-lossless.conf takes effect or is refused by its number.

CONF=/etc/rdma-lossless.conf

# expect_setting KEY VALUE TEXT: a file with that printf text sets KEY to VALUE for Linux
# 6.12.5-custom
expect_setting()
{
	printf '%b' "$3" >"$CONF"
	# shellcheck disable=SC2016
	runs 0 bash -c '. /checkout/dkms/lib/base.sh; . "$TOP/dkms/lib/settings.sh"
			 release=6.12.5-custom; check_settings; setting "$0"' "$1"
	expect "the setting from '$3'" "$(<out)" "$2"
}

# is_refused LINE FAULT: and the next line still counts
is_refused()
{
	printf '# Mine\n%b\nsource 6.12.* /good\n' "$1" >"$CONF"
	# shellcheck disable=SC2016
	runs 1 bash -c '. /checkout/dkms/lib/base.sh; . "$TOP/dkms/lib/settings.sh"
			 release=6.12.5-custom; setting source; check_settings'
	has out "line 2 of $CONF is not a valid setting" "$2"
	expect "the line after '$1'" "$(head -n 1 out)" /good
}

test_lines_of_the_settings()
{
	local pattern

	for pattern in 6.12.5-custom '6.12.*-custom' '*' '*-custom' '6.12.?-*' '6.1[0-9].*' \
		       '6.@(1|12).*' '!(5.*)' '6\\.12\\.5-custom'; do
		expect_setting source /src "source $pattern /src\n"
	done
	expect_setting source '/my src' '\xef\xbb\xbf\tSOURCE\t*\t/my src \r\n'
	expect_setting source /src '#comment\r\n\r\n  # another\nsource * /src'
	expect_setting source /first 'source 6.1.* /no\nsource 6.* /first\nsource * /second\n'
	expect_setting source '' 'trust-key * yes\nsource 6.12.50-custom /src\n'
	expect_setting source /src 'source * /src # mine\n'
	expect_setting source /src#1 'source * /src#1\n'
	mkdir '/srv/linux #2'
	expect_setting source '/srv/linux #2' 'source * /srv/linux #2\n'
	expect_setting trust-key yes 'Trust-Key 6.12.* yes\t# built in\n'

	for pattern in '"6.12.*-custom"' "'*'" = RELEASE 6.12 'v6.12*' '6.12.*,6.1.*' '6.12.*:' \
		       '6.{1,12}.*' '6.12.5\xe2\x80\x93custom'; do
		is_refused "source $pattern /src" RELEASE
	done
	is_refused 'source /src' RELEASE
	is_refused 'source * src' PATH
	is_refused 'source * "/src"' PATH
	is_refused 'source * = /src' PATH
	is_refused 'source * # /src' PATH
	is_refused 'source=/src' "first word"
	is_refused 'trust_key * yes' "first word"
	is_refused 'trust-key * no' "last word"
	is_refused 'trust-key *' "last word"
	is_refused '# Mine\rsource * /src\r' "carriage return"
}

test_bad_line_keeps_the_modules()
{
	local line

	install_tiny
	install -D <(echo 'none [integrity] confidentiality') /sys/kernel/security/lockdown
	printf '%s\n' "trust-key $release yes" 'trust-key * yes' >"$CONF"
	runs 0 rdma-lossless update
	has out "Line 2 of $CONF has no effect"

	printf '%s\n' "trust-key $release yes" 'trust-key 6.12.* please' 'source = /src' >"$CONF"
	runs 1 rdma-lossless update
	has out "line 2 of" "line 3 of"
	expect_status 0 "yes yes none"
	has out "line 2 of" "line 3 of"
	# An upgrade takes the modules out, and must put them back.
	runs 0 dpkg -i "$package"
	expect_ours

	for line in "trust-key $release yse" "trust-key \"$release\" yes" "trustkey $release yes"; do
		echo "$line" >"$CONF"
		runs 1 rdma-lossless update
		has out "line 1 of"
		expect_ours
	done

	# A bad line does not allow an installation, and a bad line about another key does not
	# keep the modules.
	runs 0 rdma-lossless remove
	runs 1 rdma-lossless update
	has out "keeps the stock modules" "line 1 of"
	echo "trust-key $release yes" >"$CONF"
	runs 0 rdma-lossless update
	echo "source $release nowhere" >"$CONF"
	runs 1 rdma-lossless update
	has out "not enrolled"
	expect_stock
}
