# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What -o does to files, links, pipes and devices. All commands share that code.

. "$TOP/tools/testing/fabctl/counters/fake-kernel.sh"

METRIC='rdma_hw_n_total{device="a",port="1"} 1'

# export_to FILE: with the caller's own descriptors
export_to()
{
	echo 'a 0 x 1 ok n=1' >kernel
	"${ON_KERNEL[@]}" fabctl counters --prometheus -o "$1"
}

test_a_dash_is_standard_output()
{
	exits 0 export_to -
	has out "$METRIC"
	[[ ! -e - ]]
}

# The links have the targets of /dev/stdout and its like, which a failure must not harm.
test_open_files_are_appended_to()
{
	local fd

	for fd in 1 2 7; do
		ln -s /proc/self/fd/$fd link$fd
		echo earlier >log$fd
		eval "export_to link$fd $fd>>log$fd"
		has log$fd earlier "$METRIC"
		[[ -L link$fd ]]
	done

	exec 7>unlinked
	rm unlinked
	export_to link1 >&7
	has /dev/fd/7 "$METRIC"
	[[ -L link1 ]]
}

test_pipes_and_devices()
{
	mkfifo pipe
	cat pipe >got &
	export_to pipe
	wait $!
	has got "$METRIC"
	[[ -p pipe ]]

	export_to >(cat >got-too)
	wait $!
	has got-too "$METRIC"

	exits 2 export_to /dev/full
	has err "No space left"
	exits 2 export_to .
	has err "Is a directory"
}

test_links_stay_links()
{
	mkdir here there
	ln -s ../there/second here/first
	ln -s target there/second
	export_to here/first
	has there/target "$METRIC"
	echo old >there/target
	export_to here/first
	has there/target "$METRIC"
	[[ -L here/first && -L there/second ]]

	ln -s loop loop
	exits 2 export_to loop
	has err "Too many levels"
}

test_a_new_metrics_file_is_public()
{
	(umask 077 && export_to new.prom)
	exits 0 stat -c %a new.prom
	has out 644
}

# fakeroot lets any user give a file away.
test_a_replaced_file_keeps_its_owner_mode_and_acl()
{
	echo 'a 0 x 1 ok n=1' >kernel
	: >old.prom
	# shellcheck disable=SC2016
	exits 0 fakeroot sh -ec 'chown 12:34 old.prom; chmod 640 old.prom
		FAKE_KERNEL=kernel LD_PRELOAD="$LD_PRELOAD $1" "$2" counters --prometheus -o old.prom
		stat -c "%u:%g %a" old.prom' - "$FAKE_KERNEL_LIBRARY" "$BUILD/fabctl"
	has out "12:34 640"
	has old.prom "$METRIC"

	setfacl -m "u:$UID:r,g::-" old.prom
	getfacl old.prom >before
	export_to old.prom
	getfacl old.prom | diff before -

	setfacl -b old.prom
	setfacl -dm u:12:rw .
	getfacl old.prom >before
	export_to old.prom
	getfacl old.prom | diff before -
}

test_a_limit_on_size_leaves_nothing_behind()
{
	local status=0

	mkdir directory
	echo old >directory/a.prom
	echo "a 0 x 1 ok $(echo n{1..50}=1)" >kernel
	(ulimit -f 1 && exec "${ON_KERNEL[@]}" fabctl counters --prometheus -o directory/a.prom 2>err) ||
		status=$?
	expect "the status" $status 2
	has err "cannot write directory/a.prom: File too large"
	grep -r '' directory | diff - <(echo directory/a.prom:old)
}
