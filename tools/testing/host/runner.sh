# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The runner counts each chosen case once, and as passed only if it ran and succeeded.

# Replace all suites by the one on stdin.
plan()
{
	rm -f tools/testing/*/{cases.sh,suite}
	cat >tools/testing/host/cases.sh
}

expect_total()
{
	expect "the last line" "$(tail -n 1 out)" "$1"
}

test_failed_step()
{
	plan <<-'EOF'
	add_step good -- touch made
	add_step bad needs=good -- false
	add_step behind needs=bad -- touch never
	add_step unused -- touch never
	add_case first needs=good -- test -e made
	add_case second needs='good behind' -- touch never
	EOF
	exits 1 tools/testing/run
	has out "ok    first" "error set-up/bad" "FAIL  second" "because set-up/behind failed"
	expect_total "1 passed, 1 failed"
	[[ ! -e never ]]
	expect "the jobs with a time" "$(grep -E '^[0-9]+\.[0-9] ' build/tests/times | cut -d' ' -f3 | sort | xargs)" \
	       "first second set-up/bad set-up/behind set-up/good"
}

test_timeout()
{
	plan <<<'add_case stuck timeout=1 -- sleep 1000'
	exits 1 tools/testing/run
	has out "FAIL  stuck" "Its limit is 1 s."
	expect_total "0 passed, 1 failed"
}

test_missing_packages()
{
	plan <<<'add_case needy packages=no-such-group -- true'
	exits 1 tools/testing/run
	expect_total "0 passed, 1 failed"
}

test_slowest_cases_run_only_when_asked_for()
{
	plan <<-'EOF'
	add_case quick -- true
	add_case slow tier=ci -- true
	add_case slowest tier=more -- false
	EOF
	exits 0 .ci/run
	expect_total "2 passed, 0 failed"
	exits 0 make -s test ONLY=slow
	expect_total "1 passed, 0 failed"
	exits 2 make -s test-more
	expect_total "0 passed, 1 failed"
}

test_ci_counts_both_tiers()
{
	plan <<-'EOF'
	add_case early -- false
	add_case late tier=ci -- true
	EOF
	exits 2 make -s test
	expect_total "0 passed, 1 failed"
	exits 1 .ci/run
	expect_total "1 passed, 1 failed"
	exits 0 make -s test ONLY=^la
	expect_total "1 passed, 0 failed"
	refused "no case matches" -- tools/testing/run neither
}

test_longest_chain_first()
{
	plan <<-'EOF'
	add_case middle takes=20 -- true
	add_case short takes=5 needs=slow -- true
	add_step slow takes=16 -- true
	EOF
	exits 0 tools/testing/run --list
	expect "the order" "$(xargs <out)" "set-up/slow middle short"
}

test_lock()
{
	plan <<-'EOF'
	for name in a b c d; do
		add_case $name lock=one -- bash -c 'mkdir held && sleep 0.1 && rmdir held'
	done
	EOF
	exits 0 tools/testing/run
	expect_total "4 passed, 0 failed"
}

test_cases_within_a_step()
{
	plan <<-'EOF'
	add_step both -- touch
	for name in one two three; do
		add_case $name within=both -- bash -c 'echo 7500 >$TOOK; [[ -e $0 && $0 != two ]]' $name
	done
	EOF
	exits 1 tools/testing/run 'one|two'
	has out "ok    one (7 s)" "FAIL  two"
	expect_total "1 passed, 1 failed"
	[[ -e two && ! -e three ]]
}

test_unchanged_inputs()
{
	plan <<<'add_case one inputs=dir -- test ! -e broken'
	mkdir dir
	exits 0 tools/testing/run
	expect_total "1 passed, 0 failed"
	exits 0 tools/testing/run
	has out "1 unchanged"
	expect_total "0 passed, 0 failed"
	touch dir/new
	exits 0 tools/testing/run
	expect_total "1 passed, 0 failed"

	# By name it runs, and a failure is remembered.
	touch broken
	exits 1 tools/testing/run one
	exits 1 tools/testing/run
}

test_bad_plan()
{
	plan <<<'add_case one need=typo -- true'
	refused "unknown option 'need=typo'" -- tools/testing/run
	plan <<<'add_case one needs=absent -- true'
	refused "there is no set-up/absent" -- tools/testing/run
	plan <<<'add_case one -- true; add_case one -- false'
	refused "two of one" -- tools/testing/run
	plan <<<'add_step a needs=b -- true; add_step b needs=a -- true; add_case one needs=a -- true'
	refused "need each other" -- tools/testing/run
}
