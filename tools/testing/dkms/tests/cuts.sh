# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
#
# Cut an installation, an update and a removal before each step that writes.
#
# A hang-up is real. A power loss is worked out from the journal of a whole run:
# no trap runs, and of what was written since a disk's last sync, either the files
# are there and empty, or one disk or all have lost it.

. "$TOP/tools/testing/dkms/cuts/disks.sh"

# Each state that a cut leaves, and the first cut that does
declare -A cause=() hung_up=()
states=()

found()
{
	[[ -z ${cause[$1]-} ]] || return 0
	cause[$1]=$2
	states+=("$1")
}

# stepped COMMAND...: in a process group of its own, until the last of that has ended
stepped()
{
	echo 0 >"$STORE/count"
	# Descriptor 5 keeps the pipe open in those that write to a log.
	PATH=/run/steps:$PATH setsid -fw "$@" 2>&1 5>&1 | cat >"$STORE/output"
}

# power_fails CUT: with the disks as in $now, and last synced as in $synced
power_fails()
{
	local disk lost empty=()

	for disk in "${!DISKS[@]}"; do
		lost=("${now[@]}")
		lost[disk]=${synced[disk]}
		found "${lost[*]}" "$1, a power loss that costs ${DISKS[disk]}"
		empty+=("$(emptied "${now[disk]}" "${synced[disk]}")")
	done
	found "${now[*]}" "$1, a power loss that costs nothing"
	found "${synced[*]}" "$1, a power loss that costs all"
	found "${empty[*]}" "$1, a power loss that leaves empty files"
}

# hang_up CUT NUMBER START COMMAND...
hang_up()
{
	# shellcheck disable=SC2086
	restore_state $3
	! HANG_UP_AT=$2 stepped "${@:4}" || fail "$1: the command exited with 0 after a hang-up."
	found "$(current_state)" "$1, a hang-up"
}

# note_sync ARGUMENT...
note_sync()
{
	local path

	for path; do
		case ${path#/usr} in
		/boot*)		synced[0]=${now[0]} ;;
		/etc* | /lib/*)	synced[1]=${now[1]} ;;
		/var/*)		synced[2]=${now[2]} ;;
		esac
	done
}

# walk START COMMAND...: find what its cuts leave
walk()
{
	local now synced words cut cuts=0

	read -ra synced <<<"$1"
	restore_state "${synced[@]}"
	: >"$STORE/journal"
	stepped "${@:2}" || fail "'${*:2}' failed uncut." "$(<"$STORE/output")"
	echo "0 $(current_state) the end" >>"$STORE/journal"

	while read -ru 4 -a words; do
		now=("${words[@]:1:3}")
		cut="'${*:2}' before '${words[*]:4}'"
		power_fails "$cut"
		[[ ${words[4]} != sync ]] || note_sync "${words[@]:5}"
		# Steps that change nothing, or that the commands share, are cut once.
		if [[ ${words[0]} != 0 && -z ${hung_up[${now[*]}]-} ]]; then
			hung_up[${now[*]}]=yes
			hang_up "$cut" "${words[0]}" "$@"
			cuts=$((cuts + 1))
		fi
	done 4<"$STORE/journal"
	((cuts)) || fail "no step of '${*:2}' was seen."
	say "'${*:2}': $(wc -l <"$STORE/journal") steps, $cuts hang-ups, ${#states[@]} states so far"
}

# modprobe finds four whole modules, all ours or all stock.
expect_drivers()
{
	local file ours=0 files

	mapfile -t files < <(/sbin/modprobe -S "$release" --show-depends -a "${modules[@]}" |
			     cut -d' ' -f2)
	modinfo "${files[@]}" >/dev/null
	for file in "${files[@]}"; do
		[[ $file != */updates/* ]] || ours=$((ours + 1))
	done
	[[ ${#files[@]}/$ours == 4/[04] ]] || fail "modprobe would load: ${files[*]}"
}

# expect_true_status STATE
expect_true_status()
{
	local status=0 output

	output=$(rdma-lossless status) || status=$?
	if [[ $output == *"half changed"* ]]; then
		[[ $status == 1 && $output =~ "$release"\ +(yes|no)\ +no ]] && return
	elif [[ $output =~ "$release"\ +(yes|no)\ +yes ]]; then
		[[ ${1% *} == "${with_ours% *}" ]] && return
	else
		[[ $status == 1 && ${1% *} == "${with_stock% *}" ]] && return
	fi
	fail "the status is not true:" "$output"
}

# recovers COMMAND WANTED-STATE
recovers()
{
	local state output

	rm -f "$STORE/joined"
	output=$(PATH=/run/join:$PATH setsid -fw rdma-lossless "$1" 2>&1) ||
		[[ -e $STORE/joined ]] || fail "'$1' failed:" "$output"
	[[ ! -e $STORE/joined ]] || return 0
	state=$(current_state)
	[[ $state == "$2" ]] && return
	paste -d'\n' <(tr ' ' '\n' <<<"$2") <(tr ' ' '\n' <<<"$state") |
		(cd "$STORE" && xargs -n2 diff -rq --no-dereference) || true
	fail "'$1' did not end where it does uncut."
}

# cut_at_every_step CHANGE...: install, remove or update
cut_at_every_step()
{
	local with_ours with_stock outdated program change state ours_alone number=0

	install_tiny
	with_ours=$(current_state)
	echo other >"/var/lib/dkms/rdma-lossless/$version/$release/x86_64/stock-digest"
	outdated=$(current_state)
	runs 0 rdma-lossless remove
	expect_stock
	with_stock=$(current_state)

	mkdir /run/steps /run/join
	ln -s "$TOP/tools/testing/dkms/cuts/join" /run/join/dkms
	for program in cp depmod ln mkdir mv rm rmdir sync touch unxz xz; do
		ln -s "$TOP/tools/testing/dkms/cuts/step" "/run/steps/$program"
	done
	for change; do
		case $change in
		install)	walk "$with_stock" rdma-lossless update ;;
		remove)		walk "$with_ours" rdma-lossless remove ;;
		update)		walk "$outdated" rdma-lossless update ;;
		esac
	done
	# dkms deletes the modules before it tells us, so these may have no drivers.
	ours_alone=${#states[@]}
	walk "$with_ours" dkms uninstall "rdma-lossless/$version"

	# shellcheck disable=SC2086
	for state in "${states[@]}"; do
		say "${cause[$state]}"
		restore_state $state
		((number++ >= ours_alone)) || expect_drivers
		expect_true_status "$state"
		recovers update "$with_ours"
		restore_state $state
		recovers remove "$with_stock"
	done
}

test_cut_at_every_step()
{
	cut_at_every_step install remove update
}

# Our removal does not call dkms, and an update is a removal and an installation.
test_cut_at_every_step_on_debian13()
{
	cut_at_every_step install
}
