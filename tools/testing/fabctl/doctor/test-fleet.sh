# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016
# fabctl diff on the snapshots of hosts

. "$FABCTL_TESTS/doctor/lib.sh"

test_the_odd_host_is_found()
{
	fleet 12
	exits 0 fabctl diff fleet
	expect "the report" "$(<out)" "12 hosts agree."
	odd 10 'ports(8; 3; link.pfc.priorities = [4])'
	exits 1 fabctl diff fleet
	expect "the report" "$(<out)" "gpu-10 mlx5_3: PFC on 4, where most have 3
11 hosts agree; 1 differs."
	exits 1 fabctl diff --json fleet/*
	expect_json '[.hosts, .agreeing, .identical, .outliers]' \
		    '[12,11,false,[{"hosts":["gpu-10"],"differences":[{"port":"mlx5_3","aspect":"PFC","value":"4","unknown":null,"usual":"3"}]}]]'
}

test_what_means_nothing_is_no_difference()
{
	fleet 3
	odd 2 'loss | tos(104) | no_qps | port.qps.items = [] | view.index = 9 | one_of(8; .) |
	       .roce.ports[].gids.items[] |= (.address |= sub("192.0"; "10.9")) |
	       (.. | objects | select(.netdev == "eth1").netdev) = "enp1s0" |
	       (.. | objects | select(.name == "eth1").name) = "enp1s0" |
	       .ports.items[].pci = "0000:aa:00.0" | .ports.items |= reverse |
	       .ports.items += [view + { device: "mlx5_40", is_virtual: true }]'
	exits 0 fabctl diff fleet
}

test_each_kind_of_difference()
{
	local row

	fleet 3
	odd 2 'one_of(8; .) | .host.kernel = "5.14"'
	exits 1 fabctl diff fleet
	has out "gpu-2: kernel 5.14, where most have 7.3"
	while read -r row; do
		odd 2 "${row#* ; }"
		exits 1 fabctl diff fleet
		says "gpu-2 ${row%% ;*}"
	done <<-'EOF'
	mlx5_7: missing, where most have it ; one_of(7; .)
	mlx5_8: present, though most hosts have no such port ; one_of(9; .)
	mlx5_0, mlx5_1, mlx5_2 and 5 more: missing ; .ports.items = [] | .roce.ports = []
	mlx5_0: state down, where most have up ; one_of(8; down)
	mlx5_0: state hung, where most have up ; one_of(8; view.hung = true | .roce.ports = [])
	mlx5_0: RoCE off, where most have on ; one_of(8; .roce.ports = [])
	mlx5_0: rate 50 Gb/s, where most have 100 Gb/s ; one_of(8; speed(50))
	mlx5_0: PCIe at 16 GT/s x8, where most have 16 GT/s x16 ; one_of(8; pcie(8; 16; 16))
	mlx5_0: PCIe unknown (a reason), where most have 16 GT/s x16 ; one_of(8; view.bus = hidden)
	mlx5_0: ACS on, where most have off ; one_of(8; view.bus.acs = "0000:00:01.0")
	mlx5_0: firmware 1\x1b, where most have 16.35.1000 ; one_of(8; view.firmware = "1\u001b")
	mlx5_0: default DSCP 0, where most have 26 ; one_of(8; tos(0))
	mlx5_0: default DSCP unknown (a reason), where most have 26 ; one_of(8; port.cm = hidden)
	mlx5_0: trust in VLAN priority, where most have DSCP ; one_of(8; pcp)
	mlx5_0: rp_ai_rate 9, where most have 5 ; one_of(8; link.tuning.items[7].value = 9)
	mlx5_0: PFC on 3 or 4, where most have 3 ; one_of(8; bond | member.pfc.priorities = [4])
	EOF
}

test_a_forced_tos_is_compared()
{
	snapshot 'forced(null)' a.json
	snapshot 'forced(162)' b.json
	exits 1 fabctl diff a.json a.json b.json
	says "forced DSCP 40, where most have none"
	snapshot 'by_address(106)' b.json
	exits 1 fabctl diff a.json a.json b.json
	says "forced DSCP 26 by address, where most have none"
	snapshot 'by_address(104) | port.forced_tos.rules[0].match = "src_ip=192.0.2.9"' c.json
	exits 0 fabctl diff b.json b.json c.json
	snapshot . old.json
	exits 0 fabctl diff a.json a.json old.json
}

# As in issue 2157 of NVIDIA's NCCL, where an address came back at another index
test_a_moved_gid_index_is_found()
{
	fleet 4
	odd 3 'one_of(8; (port.gids.items[].index | select(. > 1)) += 2)'
	exits 1 fabctl diff fleet
	expect "the report" "$(<out)" "gpu-3 mlx5_0: GID index 5, where most have 3
3 hosts agree; 1 differs."
	exits 1 fabctl diff --json fleet/gpu-{1,3}.json
	expect_json '[.changes[] | .aspect, .from, .to]' '["GID index","3","5"]'
	odd 3 'one_of(8; port.gids.items[2, 3].address = "2001:db8::1")'
	exits 1 fabctl diff fleet
	says "GID index 3 (IPv6), where most have 3"
}

test_other_addresses_and_gids_are_no_difference()
{
	fleet 5
	odd 2 'one_of(8; port.gids.items[2, 3].address = "10.9.8.7")'
	odd 3 'one_of(8; port.gids.items |= [.[3] + { index: 7, address: "10.9.8.7" }] + .)'
	odd 4 'one_of(8; port.gids.items[0, 1].address = "2001:db8::1")'
	exits 0 fabctl diff fleet
}

test_a_port_without_a_routable_gid_has_no_index()
{
	fleet 3
	odd 2 'one_of(8; port.gids.items |= .[:2])'
	exits 1 fabctl diff fleet
	says "gpu-2 mlx5_0: routable address none, where most have one"
	lacks out GID
	odd 2 'one_of(8; .) | .roce.ports[0].gids = hidden'
	exits 1 fabctl diff fleet
	says "routable address unknown"
	lacks out GID
	snapshot 'port.gids.items |= .[:2]' a.json
	snapshot 'port.gids.items |= (.[:2] | .[].index += 2)' b.json
	exits 0 fabctl diff a.json a.json b.json
}

test_one_odd_host_takes_one_screen()
{
	fleet 3
	odd 2 'fresh | view.firmware = "1" | one_of(8; .) | .roce.ports |= [to_entries[] |
	       .key as $i | .value | .links[0].tuning.items[].value += $i + 1]'
	exits 1 fabctl diff fleet
	fits_the_screen
	says "gpu-2 mlx5_0, mlx5_1, mlx5_2 and 5 more: PFC on none" "more, which --json lists"
}

test_hosts_that_differ_alike_are_one_group()
{
	local host

	fleet 20
	for host in 2 3 10 11 12; do
		odd $host 'view.firmware = "16.1" | one_of(8; .)'
	done
	odd 7 'one_of(8; down)'
	exits 1 fabctl diff fleet
	expect "the report" "$(<out)" "gpu-7 mlx5_0: state down, where most have up
gpu-2, gpu-3, gpu-10 and 2 more:
  mlx5_0, mlx5_1, mlx5_2 and 5 more: firmware 16.1, where most have 16.35.1000
14 hosts agree; 6 differ."
}

test_a_bad_file_hides_nothing()
{
	fleet 6
	odd 2 'one_of(8; down)'
	: >fleet/gpu-3.json
	truncate -s 1000 fleet/gpu-4.json
	cp "$VECTORS/snapshot-v1.json" fleet/fabric.json
	exits 1 fabctl diff fleet nowhere
	says "gpu-2 mlx5_0: state down" "fleet/gpu-3.json as a saved host: it is empty" \
	     "fleet/gpu-4.json as a saved host: it is not JSON" \
	     "fleet/fabric.json as a saved host" \
	     "cannot read nowhere" "3 hosts agree; 1 differs; 4 files could not be read."
	mkdir empty
	exits 2 fabctl diff empty
	exits 2 fabctl diff fleet/gpu-1.json fleet/gpu-3.json
	refused "two or more" -- fabctl diff fleet/gpu-1.json
}

test_what_no_host_could_read_is_not_agreed_on()
{
	snapshot 'port.cm = hidden'
	exits 0 fabctl diff host.json host.json host.json
	says "Not compared on mlx5_0, since most hosts could not read it: default DSCP and CM version."
	snapshot . known.json
	exits 0 fabctl diff host.json host.json known.json
	says "Not compared on mlx5_0"
}

test_namesakes_go_by_their_files()
{
	snapshot . a.json
	snapshot . b.json
	snapshot 'pfc([])' c.json
	exits 1 fabctl diff ./?.json
	has out "c mlx5_0: PFC on none"
}

test_two_files_are_before_and_after()
{
	snapshot 'one_of(2; .)' monday.json
	snapshot 'link.pfc.priorities = [4] | one_of(1; .)' today.json
	exits 1 fabctl diff <(cat monday.json) today.json
	expect "the changes" "$(tail -n +2 out)" "  mlx5_1: is missing
  mlx5_0: PFC on 4, was 3"
	exits 1 fabctl diff --json today.json - <monday.json
	expect_json '[.changes[] | [.change, .port, .from, .to]]' \
		    '[["added","mlx5_1",null,"present"],["changed","mlx5_0","4","3"]]'
	exits 0 fabctl diff "$VECTORS"/host-v{1,2}.json
	has out "no differences"
}
