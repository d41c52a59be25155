# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Saved hosts, made from the lossless one that the mlx5 model gave

# shellcheck disable=SC2016
HOST_WORDS='
def port: .roce.ports[0];
def link: port.links[0];
def hidden: { unknown: "a reason" };
def pfc($on): link.pfc.priorities = $on |
	link.buffers.buffer_of = [range(8) as $i | if $on | index($i) then 1 else 0 end];
def pause: pfc([]) | link.pause = { rx: true, tx: true };
def pcp: link.app.dscp |= map(null);
def idle: port.qps.items = [] | link.traffic = null;
def tos($tos): port.cm.tos = $tos;
def forced($tos): port.forced_tos = { tos: $tos, rules: [] };
def by_address($tos): port.forced_tos.rules += [{ match: "dst_ip=192.0.2.0/24", tos: $tos }] |
	port.forced_tos.tos //= null;
def fresh: idle | pause | pcp | tos(0);
def vlan($name; $priority):
	port.interfaces += [{ name: $name, mtu: 4200, vlan: 5,
			      egress: [0, 0, $priority, 0, 0, 0, 0, 0] }] |
	port.gids.items += [{ index: (port.gids.items | length), version: "v2",
			      address: "198.51.100.1", netdev: $name }];
def only_vlan($priority): idle | pcp | port.gids.items |= .[:2] | vlan("eth0.5"; $priority);
def qps($more): port.qps.items +=
	[{ pid: 7, name: "job", kernel: false, dscp: 26, sl: 0, gid: 3, count: 1 } + $more];
def peer($pfc; $roce):
	link.peer = { name: "leaf", pfc: $pfc, app: { dscp: [range(64) | null], roce: $roce } };
def bond: port.netdev = "bond0" | port.interfaces += [port.interfaces[0] | .name = "bond0"] |
	port.links += [link | .netdev = "eth1"];
def member: port.links[1];
def lag: bond | member |= (.device = null | .cnp = hidden | .dcqcn = hidden);
def qede: link |= (.driver = "qede" | .dcbx.owner = "firmware" | .app.roce = 3 |
	.edpm = { classes: [3], roce_class: 3, off_reason: null }) | pcp;
def nic($n): { device: "mlx5_\($n)", netdev: "eth\($n)", pci: "0000:0\($n + 1):00.0" } as $names |
	.roce.ports += [port + $names | .links[0] += $names |
			(.interfaces[0].name, .gids.items[].netdev) = .netdev];
def vf($name): .roce.ports += [port | .device = $name | .netdev = "v" + $name |
	.is_virtual = true | .interfaces[0].name = .netdev | .gids.items[].netdev = .netdev];
'

# save FILTER: as host.json
save()
{
	jq "$HOST_WORDS $1" "$VECTORS/host-v1.json" >host.json
}

# roce STATUS COMMAND [OPTION...]: on that host
roce()
{
	exits "$1" fabctl roce "$2" --from host.json "${@:3}"
}

# says TEXT...: on either stream, wherever its lines were broken
says()
{
	cat out err | tr -s '\n ' ' ' >unwrapped
	has unwrapped "$@"
}

# names_of rule|key: those in fabctl's tables, sorted
names_of()
{
	"$FABCTL_BUILD/roce/unit-tables" | sed -n "s/^$1 //p" | sort
}
