# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# No assertion passes on a command that has failed, or on an empty search text.

# run_body CODE: as the body of a test
run_body()
{
	printf 'test_it() {\n%s\n}\n' "$1" >body.sh
	tools/testing/run-test body.sh test_it
}

# each_fails: on its input are "CODE => WHAT IT SAYS" lines
each_fails()
{
	local line

	while read -r line; do
		refused "${line#* => }" -- run_body "${line% => *}" </dev/null
	done
}

test_failure_in_a_subshell()
{
	each_fails <<-'EOF'
	expect it "$(echo a; false)" a => status 1
	expect it "$(echo a; /bin/false | sort)" a => status 1
	expect it "$(echo a; no-such-program)" a => status 127
	f() { echo a; die why; }; expect it "$(f)" a => FAIL: why
	f() { check inner a b; echo a; }; expect it "$(f)" a => FAIL: inner
	local found=$(false) => status 1
	for word in $(false); do :; done => status 1
	diff <(false) /dev/null => status 1
	while read -r _; do :; done < <(/bin/false) => status 1
	EOF
}

test_each_assertion_can_fail()
{
	each_fails <<-'EOF'
	expect it a b => FAIL: it
	check one a b; check two a b => FAIL: one; two
	expect it a b a => has 4 arguments
	exits 0 false => exited with 1, not 0
	exits 0 echo 1; expect_json . 2 => FAIL: .
	exits 0 echo text; expect_json . '' => parse error
	echo a >file; has file a b => lacks 'b'
	echo a >file; has file $'a\nb' => lacks 'a
	echo a >file; has file '' => not empty
	echo a >file; lacks file b a => has 'a'
	echo a >file; lacks file => not empty
	lacks file a => no file
	matches a file => status 1
	refused a -- echo a => succeeded
	refused a -- false => did not say 'a'
	refused '' -- false => not empty
	refused -- false => not empty
	WAIT_SECONDS=0 wait_for rain false => gave up waiting for rain
	after_test() { fail later; } => FAIL: later
	EOF
}

test_conditions_may_fail()
{
	exits 0 run_body '
		at_exit "echo second"
		at_exit "echo first"
		found=$(false) || true
		if found=$(false); then fail "false is true"; fi
		expect "a count" "$(echo a | matches -c b)" 0
		expect "a first line" "$(yes | head -n 1)" y'
	expect "what ran at the end" "$(<out)" $'first\nsecond'
}

# The dollar sign is apart, so that the linter does not find these lines themselves.
test_linter_finds_the_rest()
{
	local line

	while read -r line; do
		echo "${line//%/\$}" >tools/testing/host/planted.sh
		refused planted.sh:1: -- tools/testing/lint/check assertions
	done <<-'EOF'
	expect it "%(command)" ""
	[[ -z %(command) ]] || fail
	[[ ! "%(command)" ]] || fail
	[[ %(command) != *error* ]] || fail
	EOF
	echo 'has()' >tools/testing/host/planted.sh
	refused planted.sh:1: -- tools/testing/lint/check assertions
}
