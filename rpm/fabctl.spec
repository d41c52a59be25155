# SPDX-License-Identifier: GPL-2.0
#
# For scripts/build-dist, which has run fabctl's "make install" into the directory
# "staged", and defines that and "fabctl_version". Nothing is compiled here.

Name:		fabctl
Version:	%{fabctl_version}
Release:	1
Summary:	Flow control, congestion control and counters of RDMA fabrics
Group:		Applications/System
License:	GPL-2.0-only AND LGPL-2.1-or-later AND MIT
Packager:	The rdma-lossless developers <devel@rdma-lossless.invalid>
# "fabctl selftest" loads it.
Recommends:	libibverbs

%description
fabctl audits and sets up lossless RoCE, applies OpenSM's congestion control
settings to an InfiniBand fabric and proves that they took, reads the records
of Omni-Path's subnet administrator, and explains the hardware counters of RDMA
devices and exports them to Prometheus.

Its systemd units are installed, but not enabled. The one for RoCE does nothing
until /etc/fabctl/roce.conf exists.

%prep

%build

%install
cp -a %{staged}/. %{buildroot}
cd %{buildroot}
{
	find . -type d -path '*/fabctl*' -printf '%%%%dir /%%P\n'
	find . -type f -path './usr/share/licenses/*' -printf '%%%%license /%%P\n' -o \
	       -type f -path './etc/*' -printf '%%%%config(noreplace) /%%P\n' -o \
	       -type f -printf '/%%P\n'
} >%{_builddir}/files

%post
# On an upgrade, restart the running units with the new program.
if [ "$1" -gt 1 ]; then
	systemctl daemon-reload || :
	systemctl try-restart fabctl-doctor.service 'fabctl-ib*.service' || :
fi >/dev/null 2>&1

%preun
# On removal, and not on an upgrade. A host need not run systemd.
if [ "$1" = 0 ]; then
	for unit in /usr/lib/systemd/system/fabctl-*; do
		unit=${unit##*/}
		systemctl --no-reload disable "$unit" || :
		systemctl stop "${unit%%.*}*.${unit##*.}" || :
	done >/dev/null 2>&1
fi

%files -f files
%defattr(-,root,root,-)
