# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The script for Slurm's HealthCheckProgram

. "$FABCTL_TESTS/doctor/lib.sh"

# Slurm is a file with the node's reason here.
set_up()
{
	mkdir bin
	printf '#!/bin/sh\necho asked >>asked; cat reason\n' >bin/sinfo
	printf '#!/bin/sh\necho "$*" >>logged\n' >bin/logger
	cat >bin/scontrol <<-'EOF'
		#!/bin/sh
		case $3 in
		State=DRAIN) echo "${4#Reason=}" >reason ;;
		State=UNDRAIN) echo none >reason ;;
		*) exit 1 ;;
		esac
	EOF
	chmod +x bin/*
	echo none >reason
	snapshot 'one_of(2; .)' good.json
	snapshot 'one_of(2; down)' bad.json
	snapshot 'one_of(2; infiniband | view.link.state = "init" | view.best_mbits = 0)' waiting.json
}

# run_script STATUS REASON OPTION...
run_script()
{
	exits "$1" env PATH="$PWD/bin:$PATH" SLURMD_NODENAME=gpu-1 FABCTL_STATE=state/slurm.json \
	      "$TOP/tools/fabctl/data/slurm/slurm-health-check" "${@:3}"
	expect "the reason after ${*:3}" "$(<reason)" "$2"
}

WAITING="fabctl: mlx5_0/1: no subnet manager has made it active (until this clears)"

test_a_port_that_is_coming_up_does_not_drain()
{
	set_up
	snapshot 'infiniband | view.link.state = "init" | booting(90)'
	run_script 3 none --from host.json --ports 1
}

test_a_fault_that_clears_resumes_the_node_even_after_a_reboot()
{
	set_up
	run_script 1 "$WAITING" --from waiting.json
	run_script 0 none --from good.json
	run_script 1 "$WAITING" --from waiting.json
	rm -r state
	echo "$WAITING : reboot issued" >reason
	run_script 0 none --from good.json
	rm asked
	run_script 0 none --from good.json
	[[ ! -e asked ]] || fail "a healthy node asks Slurm at each check"
}

test_a_hardware_fault_keeps_the_node_drained()
{
	set_up
	run_script 1 "$WAITING" --from waiting.json
	run_script 1 "fabctl: mlx5_0/1: down" --from bad.json
	run_script 1 "fabctl: mlx5_0/1: down" --from waiting.json
	run_script 0 "fabctl: mlx5_0/1: down" --from good.json
}

test_another_reason_is_left_alone()
{
	set_up
	run_script 1 "$WAITING" --from waiting.json
	echo "new memory" >reason
	run_script 1 "new memory" --from bad.json
	run_script 0 "new memory" --from good.json
	echo "Not responding" >reason
	run_script 1 "Not responding" --from waiting.json
}

test_a_state_that_cannot_be_loaded_hides_no_fault()
{
	set_up
	mkdir state
	for text in "$(head -c 4096 bad.json)" garbage; do
		echo none >reason
		echo "$text" >state/slurm.json
		run_script 1 "fabctl: no-such-nic is missing (until this clears)" --ports 0 no-such-nic
	done
	cp state/slurm.json kept
	run_script 2 "$(<reason)" --no-such-option
	cmp kept state/slurm.json
}

test_what_keeps_it_from_draining_is_logged()
{
	set_up
	printf '#!/bin/sh\necho "Invalid node name" >&2; exit 1\n' >bin/scontrol
	run_script 1 none --from bad.json
	has logged "because scontrol failed: Invalid node name"
	printf '#!/bin/sh\nexec no-such-sinfo\n' >bin/sinfo
	run_script 0 none --from good.json
	has logged "because sinfo failed" "not found"
}

test_a_warning_is_logged_once()
{
	set_up
	snapshot fresh
	run_script 0 none --from host.json
	run_script 0 none --from host.json
	expect "the lines" "$(grep -c "roce check" logged)" 1
}

test_real_slurm_drains_and_resumes_the_node()
{
	snapshot 'one_of(2; .)' good.json
	snapshot 'one_of(2; view.has_verbs = false)' unset.json
	snapshot 'one_of(2; down)' bad.json
	unshare --map-user=nobody --map-group=nogroup --keep-caps --net \
		"$FABCTL_TESTS/doctor/under-slurm"
}
