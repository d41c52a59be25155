# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Running programs on the stand-in for an HFI and its SA, whose files are in ./sim

OPA_TESTS=$TOP/tools/testing/fabctl/opa
OPA_TOOLS=$CACHE/opa-tools
OPA_PORT=sim/sys/class/infiniband/hfi1_0/ports/1

# put_files DIRECTORY NAME=TEXT...
put_files()
{
	local file

	for file in "${@:2}"; do
		echo "${file#*=}" >"$1/${file%%=*}"
	done
}

# add_adapter NAME INDEX [DRIVER]: an active one, at LID 1 of the fabric, whose manager is at LID 2
add_adapter()
{
	local ca=sim/sys/class/infiniband/$1 umad=sim/sys/class/infiniband_mad/umad$2
	local guid=0011:7501:0100:0001

	mkdir -p "$ca"/{device,ports/1/{gids,pkeys}} "$umad" sim/dev/infiniband
	ln -sfn "../../../bus/pci/drivers/${3-hfi1}" "$ca/device/driver"
	put_files "$ca" 'node_type=1: CA' node_guid=$guid sys_image_guid=$guid
	put_files "$ca/ports/1" lid=0x1 lid_mask_count=0 sm_lid=0x2 sm_sl=3 'state=4: ACTIVE' \
		'phys_state=5: LinkUp' 'rate=100 Gb/sec (4X EDR)' cap_mask=0x00410020 \
		link_layer=InfiniBand gids/0=fe80:0000:0000:0000:$guid \
		pkeys/0=0x8001 pkeys/1=0x7fff pkeys/2=0xffff
	put_files "$umad" "ibdev=$1" port=1 ../abi_version=5
	: >"sim/dev/infiniband/umad$2"
}

# start_fabric [SETTING=VALUE...]: the settings are those of ./fabric
start_fabric()
{
	add_adapter hfi1_0 0
	env "$@" "$OPA_TESTS/fabric" >sim/records
}

on_sim()
{
	OPA_SIM=$PWD/sim LD_PRELOAD=$FABCTL_BUILD/opa/sim.so "$@"
}

opa()
{
	on_sim fabctl opa "$@"
}

opasaquery()
{
	on_sim "$OPA_TOOLS/usr/sbin/opasaquery" "$@"
}

# Hex on stdin, with any blanks, as bytes
unhex()
{
	tr -d '[:space:]' | tr a-f A-F | basenc --decode --base16
}

# zeros BYTES: in hex
zeros()
{
	printf "%0$((2 * $1))d" 0
}

# header VERSIONS METHOD STATUS ATTRIBUTE STRIDE: of a reply, in hex. VERSIONS is "opa" or "ib".
header()
{
	local -A versions=([opa]=800380 [ib]=010302)

	printf '%s%02x %04x0000 %016x %04x0000 %048x %04x0000 %016x\n' "${versions[$1]}" \
	       "$2" "$3" 1 "$4" 0 $(($5 / 8)) 0
}
