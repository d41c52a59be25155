# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# The three disks that a change writes to. A copy of one is kept in $STORE under a
# name for its contents, so a state of the host is three names.

STORE=/run/cuts
DISKS=(boot modules var)
declare -A DIRS=(
	[boot]=boot
	[modules]="usr/lib/modules etc/initramfs-tools/hooks"
	[var]="var/lib/dkms var/lib/rdma-lossless"
)

# contents_name ROOT DISK: logs and dkms's scratch copy of the source do not count
contents_name()
(
	local dir dirs=() sum

	cd "$1" || exit
	for dir in ${DIRS[$2]}; do
		[[ ! -d $dir ]] || dirs+=("$dir")
	done
	sum=$(find "${dirs[@]}" -name build -prune -o -name log -prune -o -name '*.log' -o \
		   -name lock -o -type f -exec md5sum {} + -o -printf '%p %l\n' |
	      sed 's/\.tmp_[^/ ]*//' | sort | md5sum)
	echo "$2-${sum:0:12}"
)

# keep ROOT DISK: put it into the store, and print its name
keep()
{
	local name dir

	name=$(contents_name "$1" "$2")
	if [[ ! -d $STORE/$name ]]; then
		mkdir -p "$STORE/$name"
		for dir in ${DIRS[$2]}; do
			[[ ! -d $1/$dir ]] || (cd "$1" && cp -a --parents "$dir" "$STORE/$name")
		done
	fi
	echo "$name"
}

current_state()
{
	echo "$(keep / boot) $(keep / modules) $(keep / var)"
}

# restore_state BOOT MODULES VAR
restore_state()
{
	[[ $TOP == /checkout && -d /kernel ]] || fail "this runs only in a throwaway root."
	# shellcheck disable=SC2048,SC2086
	(cd / && rm -rf ${DIRS[*]})
	cp -a "$STORE/$1"/* "$STORE/$2"/* "$STORE/$3"/* /
}

# emptied NOW SYNCED: print the name of NOW with no data in the files whose data
# were not on the disk, under any name, when it was SYNCED
emptied()
{
	local memo=$STORE/emptied-$1-$2 copy=$STORE/copy

	if [[ ! -e $memo ]]; then
		cp -a "$STORE/$1" "$copy"
		awk 'FILENAME == ARGV[1] { synced[$1]; next } !($1 in synced) { print $2 }' \
		    <(find "$STORE/$2" -type f -exec md5sum {} +) \
		    <(find "$copy" -type f -exec md5sum {} +) | xargs -r truncate -s 0
		keep "$copy" "${1%-*}" >"$memo"
		rm -r "$copy"
	fi
	echo "$(<"$memo")"
}
