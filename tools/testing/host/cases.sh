# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Tests of the scripts, the patches, the harness and the manual

for script in tools/testing/host/*.sh; do
	[[ $script != */cases.sh ]] || continue
	for name in $(test_names "$script"); do
		add_case "host/$(basename "$script" .sh)/$name" tier=ci timeout=900 \
			 needs="guest/${KERNELS[0]}" -- tools/testing/host/run-one "$script" "test_$name"
	done
done
