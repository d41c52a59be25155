# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Tests of the scripts, the patches, the harness and the manual

# add_host_tests NAME OPTION...
add_host_tests()
{
	add_tests "host/$1" "tools/testing/host/$1.sh" "${@:2}" -- tools/testing/lib/checkout.sh
}

sources=${KERNELS[*]/#/linux/}

add_host_tests assertions
add_host_tests docs
add_host_tests runner
add_host_tests tiers takes=5
add_host_tests harness tier=ci takes=5 needs="guest/${KERNELS[0]}"
add_host_tests build tier=ci packages=lint needs="$sources guest/${KERNELS[0]}"
add_host_tests cache tier=ci needs="$sources"
add_host_tests patches tier=ci takes=3 needs="$sources"
add_host_tests point-releases tier=ci takes=110 timeout=1200 needs="$sources"
add_host_tests series tier=ci needs="$sources"
add_host_tests outbox tier=ci takes=30 packages=mail needs="linux/$MAINLINE"
add_host_tests compile tier=ci takes=400 timeout=1200 needs="sparse tree/$MAINLINE"
