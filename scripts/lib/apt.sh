# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Downloads from any Debian suite, without root and without touching the
# system's apt state. Each suite has a private set of package lists in the
# cache. They use this machine's mirror and proxy and Debian's keyring, so apt
# checks every file against a signed index.
#
# A SUITE is a codename such as "trixie", "trixie-src" for its sources, or
# "trixie-arm64" for its packages of another architecture than the host's.

# arch_of SUITE
arch_of()
{
	if [[ ${CPU_OF[${1##*-}]-} ]]; then echo "${1##*-}"; else echo "$HOST_ARCH"; fi
}

# mirror LABEL: prints this machine's mirror of that Debian archive
mirror()
{
	# shellcheck disable=SC2016
	apt-get indextargets --format '$(REPO_URI)' \
		'Origin: Debian' "Label: $1" | sed -n 1p
}

apt_sources()
{
	local suite opts main security

	suite=${1%-"$(arch_of "$1")"}
	opts="[arch=$(arch_of "$1") signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"
	main=${DEBIAN_MIRROR:-$(mirror Debian)}
	[[ $main ]] || die "apt knows no Debian mirror on this machine." \
			   "Run 'apt-get update' as root, or set DEBIAN_MIRROR."

	case $suite in
	bookworm)
		echo "deb $opts $main bookworm main non-free-firmware"
		echo "deb $opts $main bookworm-updates main"
		security=$(mirror Debian-Security)
		[[ -z $security ]] ||
			echo "deb $opts $security bookworm-security main"
		;;
	*-src)	echo "deb-src $opts $main ${suite%-src} main" ;;
	*)	echo "deb $opts $main $suite main" ;;
	esac
}

# apt_in SUITE apt-get|apt-cache ARGUMENT...
apt_in()
{
	local state=$CACHE/apt/$1 tool=$2

	shift 2
	APT_CONFIG=$state/apt.conf "$tool" -o Dir::Cache::pkgcache=pkgcache.bin "$@"
}

# Of the system's configuration only Acquire is kept: its hooks need root.
apt_config()
{
	local state=$1

	apt-config dump --no-empty Acquire | grep -v '^Acquire::IndexTargets'
	cat <<-EOF
	Dir::Etc::Main "/dev/null";
	Dir::Etc::Parts "$state/empty";
	Dir::Etc::Preferences "$state/empty/preferences";
	Dir::Etc::PreferencesParts "$state/empty";
	Dir::Etc::SourceList "$state/sources.list";
	Dir::Etc::SourceParts "$state/empty";
	Dir::State::Lists "$state/lists";
	Dir::State::status "/dev/null";
	Dir::Cache "$state";
	APT::Architecture "$(arch_of "${state##*/}")";
	APT::Sandbox::User "$(id -un)";
	Acquire::Languages "none";
	Acquire::Retries "3";
	EOF
}

# apt_update SUITE: renew its lists if they are older than a day
apt_update()
(
	local suite=$1 state=$CACHE/apt/$1

	lock "$state.lock"
	! is_fresh "$state/updated" || return 0

	mkdir -p "$state/lists/partial" "$state/empty"
	apt_sources "$suite" >"$state/sources.list" || return
	apt_config "$state" >"$state/apt.conf"
	apt_in "$suite" apt-get -qq --error-on=any update >&2 ||
		die "cannot read Debian's package lists for $suite." \
		    "Check the network, or set DEBIAN_MIRROR to an up-to-date mirror of that suite."
	touch "$state/updated"
)

# apt_fetch SUITE APT-GET-ARGUMENT...: download into the current directory
apt_fetch()
{
	local suite=$1

	shift
	apt_update "$suite"
	apt_in "$suite" apt-get -q "$@" && return

	# Debian drops a package when it replaces it, so the lists may be stale.
	rm -f "$CACHE/apt/$suite/updated"
	die "cannot download from $suite: ${*:2}." \
	    "Check the network and run the command again, which renews the lists."
}

# unpack_debs SUITE PACKAGE[=VERSION]...: into the current directory
unpack_debs()
{
	local suite=$1 deb

	shift
	apt_fetch "$suite" download "$@"
	for deb in *.deb; do
		echo "Unpacking $deb"
		dpkg-deb -x "$deb" .
		rm "$deb"
	done
}

# unpack_with_dependencies SUITE PACKAGE...: a root that a compiler or a loader can use
unpack_with_dependencies()
{
	local packages link

	apt_update "$1"
	packages=$(apt_in "$1" apt-get -s --no-install-recommends install "${@:2}" |
		   awk '$1 == "Inst" { print $2 }')
	# shellcheck disable=SC2086
	unpack_debs "$1" $packages
	find . -type l -lname '/*' | while read -r link; do
		ln -sfnr "$PWD$(readlink "$link")" "$link"
	done
}

# unpack_source SUITE PACKAGE: its upstream tarball, into the current directory
unpack_source()
{
	apt_fetch "$1-src" source --download-only "$2"
	tar -xf "$2"_*.orig.tar.?z --strip-components=1 --no-same-owner
	rm "$2"_*
}
