# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153
#
# Compiling the patches in a whole kernel tree, through their own Makefile and
# Kconfig hunks. The current directory is that tree, with a branch for each series
# and each batch. Only the objects that a patch touches are compiled.

# The lines of warnings.config that go when an option is off
declare -A OPTION_LINES=([DCB]=DCB [RDMA]='QEDR|USER_ACCESS' [SR-IOV]='IOV|ESWITCH')

PATCHED_MODULES=("${REBUILT[@]}" drivers/scsi/qedf/qedf)

start_compiling()
{
	"$TOP/scripts/install-packages" modules kernel
	sparse=$("$TOP/scripts/build-sparse")
	linux=$PWD
	objects=$PWD/../objects
}

# make_quietly ARGUMENT...: with its output in $objects/log
make_quietly()
{
	kernel_make "$linux" "$objects" -Otarget W=1 "$@" &>"$objects/log" && return
	tail -n 25 "$objects/log" >&2
	die "the build fails at \"$(plain_git log -1 --format=%s)\"."
}

# check_out COMMIT: and list in $objects/sources what the configuration builds of it
check_out()
{
	local kconfig makefiles

	plain_git checkout -q "$1"
	kconfig=$(plain_git ls-files -s '*Kconfig')
	makefiles=$kconfig$(plain_git ls-files -s '*Makefile')
	if [[ $kconfig != "$configured" ]]; then
		(cd "$objects" && configure_kernel "$linux" options >/dev/null)
		configured=$kconfig
	fi
	[[ $makefiles != "$listed" ]] || return 0
	make_quietly "${PATCHED_MODULES[@]/%/.mod}"
	(cd "$objects" && sed 's/\.o$/.c/' "${PATCHED_MODULES[@]/%/.mod}" >sources)
	listed=$makefiles
}

# touched_sources FROM TO: or, if it changes headers alone, what its batch touches
touched_sources()
{
	local batch

	plain_git diff --name-only "$1" "$2" -- '*.c' | grep '' && return
	plain_git diff --quiet "$1" "$2" -- '*.h' && return
	for batch in "${BATCHES[@]}"; do
		! plain_git merge-base --is-ancestor "$2" "$batch" ||
			plain_git diff --name-only "$batch-base" "$batch" -- '*.c'
	done | sort -u
}

# warnings SOURCE...: compile them, and print what gcc, kernel-doc and sparse say
warnings()
{
	(($#)) || return 0
	(cd "$objects" && rm -f "${@/%.c/.o}")
	make_quietly C=1 CHECK="$sparse" "${@/%.c/.o}"
	grep -q "^  CHECK .*$1" "$objects/log" || die "kbuild did not run sparse."
	sed -En "s|$linux/||; s/:[0-9]+//g; /([Ww]arning|error):/p" "$objects/log" | sort -u
}

# lacking_functions MODULE SOURCE...: that its objects among them call, and that
# this configuration leaves out of it. Linking would need all its objects.
lacking_functions()
{
	local dir=${1%/*} compiled absent

	mapfile -t compiled < <(printf '%s\n' "${@:2}" | grep "^$dir/")
	((${#compiled[@]})) || return 0
	mapfile -t absent < <(printf '%s\n' "$dir"/*.c | grep -vxFf "$objects/sources")

	(cd "$objects" && nm -P "${compiled[@]/%.c/.o}") |
		awk '$2 == "U" { called[$1] } $2 == "T" { defined[$1] }
		     END { for (name in called) if (!(name in defined)) print name }' |
		grep -xFf <(grep -ohP '^(\w[\w *]*[ *])?\K\w+(?=\()' "${compiled[@]}" "${absent[@]}") |
		sed "s/.*/${1##*/} calls &, which is not built/" || true
}

# check_step FROM TO: note the complaints about TO
check_step()
{
	local sources module

	check_out "$2"
	mapfile -t sources < <(touched_sources "$1" "$2" | grep -xFf "$objects/sources")
	warnings "${sources[@]}" >"$objects/found"
	[[ ! -s $objects/found ]] || printf '%s\n' "${sources[@]}" >>"$objects/noisy"

	for module in "${REBUILT[@]}"; do
		lacking_functions "$module" "${sources[@]}"
	done >>"$objects/found"
	[[ $off ]] || files_added_by <(plain_git diff "$1" "$2") | grep '\.c$' |
		grep -vxFf "$objects/sources" | sed 's/$/ is never built/' >>"$objects/found" || true

	awk -v subject="$(plain_git log -1 --format=%s)" '{ print subject "\t" $0 }' \
		"$objects/found" >>"$objects/complaints"
}

# Upstream has warnings of its own, so compile it too where there were any.
new_complaints()
{
	local sources

	check_out upstream
	mapfile -t sources < <(sort -u "$objects/noisy" | grep -xFf "$objects/sources")
	warnings "${sources[@]}" >"$objects/old"
	awk -F'\t' 'FILENAME == ARGV[1] { old[$0]; next } !($2 in old) { print $1 ": " $2 }' \
		"$objects/old" "$objects/complaints"
}

# steps each-patch|each-batch|ends: "FROM TO" lines
steps()
{
	local batch

	case $1 in
	each-patch)
		for batch in "${BATCHES[@]}"; do
			plain_git log --reverse --format='%P %H' "$batch-base..$batch" --
		done
		;;
	each-batch)
		for batch in "${BATCHES[@]}"; do
			echo "$batch-base $batch"
		done
		;;
	ends)
		plain_git merge-base --independent "${MAILED_SERIES[@]}" | sed 's/^/upstream /'
		;;
	esac
}

# compile_series each-patch|each-batch|ends [OPTION-THAT-IS-OFF...]
compile_series()
{
	local off=${*:2} configured=never listed=never lines='^#' option from to found

	for option in "${@:2}"; do
		lines+="|${OPTION_LINES[$option]}"
	done
	mkdir -p "$objects"
	grep -vE "$lines" "$TOP/scripts/lib/warnings.config" >"$objects/options"
	truncate -s 0 "$objects"/{noisy,complaints}

	steps "$1" >"$objects/steps"
	while read -r from to; do
		check_step "$from" "$to" </dev/null
	done <"$objects/steps"

	found=$(new_complaints)
	[[ -z $found ]] || die "there are new warnings with ${off:-nothing} off:" "$found"
	echo "ok    ${1/-/ }: no new warning with ${off:-nothing} off"
}
