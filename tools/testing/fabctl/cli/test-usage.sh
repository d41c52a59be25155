# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The command line, and what describes it

commands()
{
	fabctl --help | sed -En 's/^  ([a-z]+( [a-z]+)?) +[A-Z].*/\1/p'
}

# completions WORD...: what bash offers for the last
completions()
{
	# shellcheck disable=SC2034
	local COMP_WORDS=(fabctl "$@") COMP_CWORD=$# COMPREPLY

	. "$TOP/tools/fabctl/completion.bash"
	_fabctl fabctl
	echo "${COMPREPLY[*]}"
}

test_bad_usage()
{
	exits 2 fabctl
	exits 2 fabctl ib frob
	has err "unknown command 'ib frob'; try 'fabctl help ib'"
	exits 2 fabctl ib verify
	has err "needs --config FILE"
	exits 2 fabctl ib show --force
	has err "'fabctl ib show' has no option '--force'"
	exits 2 fabctl ib show -P 1x
	has err "from 0 to 254"
	exits 2 fabctl ib apply -c x --watch 0
	exits 2 fabctl diff only-one
}

test_a_mistyped_name_gets_a_suggestion()
{
	local words wanted

	while IFS=: read -r words wanted; do
		# shellcheck disable=SC2086
		exits 2 fabctl $words
		has err "; did you mean $wanted?"
	done <<-EOF
	docter:'doctor'
	help docter:'doctor'
	hepl:'help'
	self:'selftest'
	rcoe check:'roce'
	ib vreify:'ib verify'
	roce aply:'roce apply'
	top:'ib top'
	check:'roce check' or 'ib check'
	doctor --intervall=3:'--interval'
	ib show --con:'--conf' or '--config'
	EOF
}

test_help_groups_the_commands()
{
	exits 0 fabctl help
	has out $'\nSet up lossless RoCE:\n  roce show '
	exits 0 fabctl help ib
	expect "the headings" "$(grep -c '^[A-Z].*:$' out)" 2
	expect "the headings of InfiniBand" "$(grep -c 'InfiniBand.*:$' out)" 2
}

test_version()
{
	exits 0 fabctl --version
	sed -n 's/^PACKAGE_VERSION=/fabctl /p' "$TOP/dkms.conf" | diff - out
}

test_each_command_has_help_with_an_example()
{
	local words example

	exits 0 fabctl help
	awk 'length > 80' out | diff /dev/null -
	commands >list
	has list "ib apply"
	while read -ra words; do
		fabctl "${words[@]}" --help >wanted
		exits 0 fabctl help "${words[@]}"
		diff wanted out
		awk 'length > 80' out | diff /dev/null -
		read -ra example < <(sed -n '/^Example:/{n;s/>.*//;p}' out)
		exits 0 "${example[@]}" --help
		diff wanted out
	done <list

	exits 0 fabctl help opa
	lacks out "ib apply"
	exits 2 fabctl help frob
	has err "unknown command 'frob'; try 'fabctl help'"
}

test_each_option_with_a_value_states_its_default()
{
	local command

	# An option on each line, with the lines that continue its help
	while read -r command; do
		# shellcheck disable=SC2086
		fabctl help $command | sed -Ez 's/\n {20,}/ /g' |
			sed -En "s/^ +(-., )?(--[a-zA-Z-]+ [A-Z])/$command \2/p"
	done < <(commands) >options
	has options "doctor --interval SECONDS" "ib show --Port PORT"
	matches -vE '\bdefault: .|\(required\)$' options | diff /dev/null -
}

test_only_commands_that_use_a_local_port_take_one()
{
	local command

	for command in diff explain 'ib check' 'opa types' 'opa decode'; do
		# shellcheck disable=SC2086
		exits 0 fabctl help $command
		lacks out --Ca --Port
		# shellcheck disable=SC2086
		exits 2 fabctl $command -C mlx5_0
		has err "'fabctl $command' has no option '-C'"
	done
	exits 0 fabctl help ib show
	has out --Ca --Port
	exits 0 fabctl -C mlx5_0 ib -P 1 show --help
	exits 2 fabctl --json -P1 doctor
	has err "has no option '-P'; name the port as an argument"
}

test_a_second_file_does_not_drop_the_first()
{
	local words host=$VECTORS/host-v2.json

	while read -ra words; do
		exits 2 fabctl "${words[@]}" a "${words[-1]}" b
		has err "takes one file, but was given 'a' and 'b'"
	done <<-EOF
	doctor --from
	health --from
	roce check -c
	ib check --config
	ib top --compare
	snapshot -o
	EOF
	exits 0 fabctl roce check --from "$host" --from "$host"

	# As from /etc/default/fabctl-health, and then from the caller
	echo 'dscp = 26' >profile
	exits 0 fabctl health --from "$host" --ports 9 --state / -c missing \
				--ports 1 --state state -c profile
}

test_output_that_cannot_be_written()
{
	exits 2 sh -c 'fabctl --help >/dev/full'
	has err "No space left"
}

test_completion()
{
	expect "a command" "$(completions ib v)" verify
	expect "an option" "$(completions -C mlx5_0 ib apply --w)" --watch
	expect "after help" "$(completions help ib v)" verify
	# The first leaves file names to the shell, and the second has nothing to offer.
	exits 1 fabctl --complete ib apply -c ''
	exits 0 fabctl --complete ib apply --watch ''
	[[ ! -s out ]]
}

test_man_page_has_every_command_and_option()
{
	local command option

	MANWIDTH=200 man --warnings -l "$TOP/tools/fabctl/fabctl.8" >page 2>warnings
	[[ ! -s warnings ]]
	(($(commands | wc -l) > 5))
	while read -r command; do
		has page "fabctl $command"
		# shellcheck disable=SC2086
		for option in $(fabctl $command --help | sed -En 's/^ +(-., )?(--[a-zA-Z-]+).*/\2/p'); do
			has page "$option"
		done
	done < <(commands)
}

test_units_are_valid()
{
	make -s -C "$TOP/tools/fabctl" O="$BUILD/objects/fabctl" prefix="$PWD/usr" install
	mv usr/lib/systemd/system/fabctl-ib@{,0x11}.service
	exits 0 systemd-analyze verify --man=no usr/lib/systemd/system/*
	lacks err fabctl
}
