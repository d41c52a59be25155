# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# The very files that "make dist" writes. It needs micromamba, so all of this is left to CI.

declare here=tools/testing/dist tests=tools/testing/fabctl name each

# Of fabctl's own tests: the decoders' vectors and the saved hosts
declare offline=(doctor/test-doctor.sh:{the_stored_versions_open,it_names_the_process_and_the_peer}
		 doctor/test-fleet.sh:the_odd_host_is_found
		 opa/test-peer.sh:recorded_replies opa/test-commands.sh:every_type_decodes
		 opensm/test-config.sh:every_problem_has_its_line_value_and_range
		 roce/test-check.sh:{each_rule_fires_and_spares_its_near_miss,names_stay_text}
		 roce/test-check.sh:{a_saved_host_of_version_1_opens_whole,bad_saved_hosts}
		 survey/test-diff.sh:stored_snapshot_opens)
# And those that drive the libraries that are linked in, on simulators of this machine
declare simulated=(ib/test-peers.sh:sends_the_bytes_that_opensm_sends opa/test-commands.sh:json_forms)

# add_shipped_test FILE:NAME ARCH|host OPTION...
add_shipped_test()
{
	add_case "dist/$2/${1#*:}" tier=ci takes=3 "${@:3}" -- env SHIPPED="$2" \
		 tools/testing/run-test $tests/lib.sh $here/shipped.sh "$tests/${1%:*}" "test_${1#*:}"
}

add_step dist takes=190 packages='deb dist dist-test fabctl modules modules-arm64' -- scripts/build-dist

for each in "${ARCHES[@]}"; do
	for name in "${offline[@]}"; do
		add_shipped_test "$name" "$each" needs='dist fabctl-tests'
	done
done
for name in "${simulated[@]}"; do
	add_shipped_test "$name" host needs='dist fabctl-tests fabctl-ib fabctl-opa'
done

add_tests dist/files $here/files.sh tier=ci takes=65 timeout=900 needs=dist
add_tests dist/rpm $here/rpm.sh tier=ci needs='dist dkms/released'

for each in 6.1 debian13; do
	add_case "dist/deb/$each" tier=ci needs="dist dkms/$each" -- \
		 tools/testing/dkms/in-root "$each" ../../dist/deb.sh install_and_remove
done

for name in fabctl-counters doctor-card; do
	add_case "dist/guest/$name" tier=ci takes=20 timeout=700 needs="dist guest/${KERNELS[0]}" -- \
		 $here/boot "${KERNELS[0]}" "tools/testing/guest/tests/$name.sh"
done
add_case dist/guest/old-kernel tier=ci takes=25 timeout=700 needs='dist userland' -- \
	 $here/boot old $here/old-kernel.sh
