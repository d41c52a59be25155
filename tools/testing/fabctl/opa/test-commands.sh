# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# What the commands of "fabctl opa" make of good and bad replies

. "$TOP/tools/testing/fabctl/opa/lib.sh"

test_json_forms()
{
	start_fabric
	exits 0 opa query swcongset --lid 10 --json
	expect_json '[.type, .records[].switch_congestion_setting.victim_mask]' \
		    '["swcongset",[1,2,3,4,5,6,7,8]]'
	exits 0 opa query path --lid 3 --json
	expect_json '.records[0] | [.dgid, .service_id]' \
		    '["0xfe80000000000000:0x0011750101000003","0x0000000000000000"]'
	exits 0 opa query PortInfo --lid 9 --port 5 --json
	expect_json '[.records[].rid]' '[{"end_port_lid":9,"port_num":5}]'
	exits 0 opa query node --lid 99 --json
	expect_json . '{"type":"node","records":[]}'
}

test_raw_and_decode()
{
	start_fabric
	exits 0 opa query portinfo --raw reply
	mv out asked
	(($(wc -c <reply) > 4 * 2048))
	exits 0 fabctl opa decode reply
	cmp out asked
}

test_a_reply_with_a_key_is_private()
{
	local type

	start_fabric
	umask 022
	: >portinfo
	for type in sminfo portinfo service node; do
		exits 0 opa query $type --raw $type
	done
	opa query sminfo --raw - >redirected
	cmp sminfo redirected
	stat -c '%n %a' sminfo portinfo service redirected node | xargs >modes
	has modes "sminfo 600 portinfo 600 service 600 redirected 600 node 644"
	exits 0 fabctl opa decode - <sminfo
	has out sm_key
}

test_every_type_decodes()
{
	local type attribute

	fabctl opa types --json | jq -r '.types[] | "\(.type) \(.attribute)"' >list
	expect "the number of types" "$(wc -l <list)" 43
	while read -r type attribute; do
		{ header opa 0x92 0 "$attribute" 1024; zeros 1024; } | unhex >reply
		exits 0 fabctl opa decode reply --json
		expect_json '[.type, (.records | length)]' "[\"$type\",1]"
	done <list
}

test_bad_usage()
{
	start_fabric
	exits 2 opa query portstateinfo
	has err portstateinfo "no record layout"
	exits 2 opa query nonsense
	exits 2 opa query swcongset --name x
	has err "they take --lid"
	exits 2 opa query trace
	has err "needs one destination"
	exits 2 opa query path --lid 70000
	[[ ! -e sim/requests ]]
}

# undecodable TEXT: the reply on stdin
undecodable()
{
	cat >reply
	exits 1 fabctl opa decode reply --json
	has err "$1"
	[[ ! -s out ]]
}

test_bad_replies()
{
	start_fabric
	opa query node --raw whole >/dev/null
	head -c -1 whole | undecodable "record 11 has 119 of 120 bytes"
	head -c -120 whole | undecodable "10 of 11 node records"
	head -c 30 whole | undecodable "30 of the header's 56 bytes"
	od -An -tx1 whole | undecodable "not the raw bytes"
	header opa 0x92 0 0x77 8 | unhex | undecodable "unknown attribute 0x0077"
	header opa 0x92 0x0700 0x11 0 | unhex | undecodable "denies the request"
	{ header opa 0x92 0 0x11 8; zeros 8; } | unhex | undecodable "stride of 8 bytes"

	head -c -1 whole >sim/reply-11
	exits 1 opa query node
	has err truncated
	exits 1 opa congestion
}

test_stride_comes_from_the_reply()
{
	{ header opa 0x92 0 0x91 24; printf '%08x%040x' 1 0 2 0; } | unhex >reply
	exits 0 fabctl opa decode reply --json
	expect_json '[.records[].lid]' '[1,2]'
}

test_busy_late_and_silent_sa()
{
	start_fabric
	put_files sim busy=2 stale=1
	exits 0 opa query node --json
	expect_json '.records | length' 11
	put_files sim busy=99
	exits 1 opa query node
	has err "is busy"
	put_files sim silent=1
	exits 3 opa query node
	has err "did not reply"
}

test_ports_that_cannot_ask()
{
	mkdir sim
	exits 3 opa query node
	start_fabric
	exits 3 opa query node -C hfi1_7
	put_files "$OPA_PORT" pkeys/{1,2}=0x0000
	exits 3 opa query node
	has err "full management partition key"
	put_files "$OPA_PORT" 'state=2: INIT'
	exits 3 opa congestion
	has err "not active"
}

test_a_limited_member_gets_what_the_sa_allows()
{
	local type

	start_fabric
	put_files "$OPA_PORT" pkeys/2=0x0000
	for type in node path service mcmember classportinfo vfinfo inform; do
		exits 0 opa query $type
		has err "limited member"
		opasaquery -o $type >/dev/null
	done
	rm sim/requests
	exits 3 opa query portinfo
	has err 0xffff portinfo
	[[ ! -e sim/requests ]]
	exits 3 opa congestion
	has err 0xffff
}

# Only umad0 leads anywhere, so an error tells which adapter was chosen.
test_the_driver_tells_an_omni_path_port()
{
	add_adapter hfi_by_name_only 1 mlx5_core
	add_adapter ibp1s0 2 mlx5_core
	add_adapter opap129s0 3
	rm sim/dev/infiniband/*
	exits 3 opa query node
	has err "cannot open opap129s0 port 1"
	exits 3 opa query node -C ibp1s0
	has err "ibp1s0 port 1 is not Omni-Path but InfiniBand"

	rm -r sim/sys/class/infiniband/opap129s0
	exits 3 opa query node
	has err "there is no Omni-Path port, only hfi_by_name_only port 1 (InfiniBand), ibp1s0"
}

test_names_are_untrusted()
{
	start_fabric
	sed -i 's/6c65616632000000/1b5b324aff225c0a/' sim/records
	for command in 'query node' congestion; do
		# shellcheck disable=SC2086
		exits 0 opa $command
		has out '\x1b[2J\xff"\\x0a'
		lacks out $'\033'
	done
	exits 0 opa query node --lid 10 --json
	expect_json '.records[0].node_desc | explode' '[27,91,50,74,65533,34,92,10]'
}

test_congestion()
{
	start_fabric
	exits 0 opa congestion --json
	expect_json '[.groups[] | select(.outlier) | [.kind, .count, .nodes[0].name]] | sort' \
		    '[["hfi",1,"node06 hfi1_0"],["hfi_table",1,"node03 hfi1_0"],["switch",1,"leaf2"],["switch_port",8,"leaf2"]]'
	expect_json '[.groups[].outlier] | . == (sort | reverse)' true
	exits 0 opa congestion
	has out "not measured congestion" "differs in threshold: 3, where most have 8"

	sed -i '/^95 00000005 0001/d' sim/records
	exits 1 opa congestion
	has out 'failed: "node05 hfi1_0"' hficongcon

	start_fabric CONGESTION=0
	exits 0 opa congestion
	has out "congestion control is disabled"
}

test_snapshots()
{
	start_fabric EVEN=1
	exits 0 opa snapshot -o a.json
	has a.json '"local_port":{"ca":"hfi1_0","port":1,"guid":"0x0011750101000001"}'
	exits 0 fabctl diff a.json a.json
	start_fabric
	exits 0 opa snapshot -o b.json
	exits 1 fabctl diff a.json b.json
	has out '"leaf2"' "switch settings: threshold was 8, is 3" "ccti_timer was 10, is 40"
	lacks out leaf1
}
