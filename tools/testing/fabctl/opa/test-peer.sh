# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2119
#
# fabctl against the real opasaquery, and against replies that it has printed

. "$TOP/tools/testing/fabctl/opa/lib.sh"

shared_types()
{
	sed -n 's/^\[\(.*\)\]$/\1/p' "$OPA_TESTS/values" | xargs -n 1 | sort -u
}

# rows TYPE: of ./values
rows()
{
	awk -v type="$1" '/^\[/ { on = $0 ~ "[[ ]" type "[] ]"; next } on' "$OPA_TESTS/values"
}

decimal()
{
	perl -pe 's/^0x([0-9a-f]+)$/hex $1/e; s/^0+(?=\d)//'
}

# compare_values TEXT JSON: by the rows on stdin
compare_values()
{
	local label path count=0

	while IFS=$'\t' read -r label path; do
		[[ $label == *'\K'* ]] || label+='\s*\K[0-9a-fx:]*[0-9a-f]'
		LABEL=${label#=} perl -nle 'print $& while /$ENV{LABEL}/g' "$1" | decimal >theirs
		jq -r 'def hex: "0123456789abcdef" as $d | [(. / 16 | floor), . % 16] | map($d[.:. + 1]) | add;
		       .records[] | '"$path"' | values' "$2" | decimal >ours
		[[ -s theirs ]] || die "$1 has no '$label'."
		diff theirs ours | head -n 6 || die "$1 and $2 differ in '$label', $path."
		count=$((count + 1))
	done
	((count))
}

# The last request. The two programs pad theirs to different lengths.
last_request()
{
	tail -n 1 sim/requests | sed 's/0*$//'
}

# ask_both TYPE THEIR-OPTIONS OUR-OPTIONS
ask_both()
{
	local theirs

	# shellcheck disable=SC2086
	opasaquery -o "$1" $2 >"$1.txt"
	theirs=$(last_request)
	# shellcheck disable=SC2086
	opa query "$1" $3 --json >"$1.json"
	expect "the request for $1 $3" "$(last_request)" "$theirs"
}

ask_both_for_all()
{
	local filter=

	[[ $1 != trace ]] || filter='--lid 6'
	ask_both "$1" "$filter" "$filter"
}

test_all_shared_types_on_a_fabric()
{
	local type

	start_fabric
	expect "the number of types" "$(shared_types | wc -l)" 37
	for type in $(shared_types); do
		ask_both_for_all "$type"
		rows "$type" | compare_values "$type.txt" "$type.json"
	done
}

# A fabric's records are mostly zeros, which any offset would give.
test_all_shared_types_on_patterned_bytes()
{
	local type

	start_fabric
	for type in $(shared_types); do
		rows "$type" | grep -qv '^=' || continue
		patterned_record "$type" >sim/records
		ask_both_for_all "$type"
		rows "$type" | grep -v '^=' | compare_values "$type.txt" "$type.json"
	done
}

# patterned_record TYPE: the fabric's first, with printable bytes after those that select it
patterned_record()
{
	local -A kept=([path]=80 [trace]=128)

	"$FABCTL_BUILD/opa/list-fields" | awk -v type="$1" '
		$1 == type && $2 == "attribute" { printf "%02x ", $3 }
		$1 == type && $2 == "size" { print $3 }' | {
		read -r attribute size
		"$OPA_TESTS/fabric" | grep "^$attribute " | tr -d ' \t' | cut -c3- |
			awk -v attribute="$attribute" -v size="$size" -v type="$1" -v kept="${kept[$1]-0}" '
			type != "trace" || substr($0, 81, 4) == "0006" {
				if (done++)
					next
				printf "%s %s", attribute, substr($0, 1, kept)
				for (i = type == "trace" ? 0 : kept / 2; i < size; i++)
					printf "%02x", 33 + (i * 7) % 89
				print ""
			}'
	}
}

# cable_with IDENTIFIER POWER RATE: the two records of a page of printable bytes
cable_with()
{
	awk -v given="128 $1 129 $2 140 $3" 'BEGIN {
		for (i = 128; i < 256; i++)
			page[i] = 33 + (i * 7) % 89
		for (i = split(given, words); i; i -= 2)
			page[words[i - 1]] = words[i]
		for (i = 128; i < 256; i++)
			printf "%s%02x%s", i % 64 ? "" : sprintf("88 00000001 01 7e %03x4 ", i),
			       page[i], i % 64 == 63 ? "\n" : ""
	}'
}

test_cables()
{
	local cable

	start_fabric
	exits 0 opa query cableinfo --lid 1
	has out "vendor_name: Example Cables"$'\n' "vendor_sn: CBL1-1" "10 (passive copper)"

	for cable in '17 0 100' '17 192 255' '13 66 250' '24 65 65'; do
		# shellcheck disable=SC2086
		cable_with $cable >sim/records
		opasaquery -o cableinfo |
			sed -En 's/Power Class //; s/(\.0+)?( ?W max| Gb)//; s/(OUI: )0x0*/\1/; s/0x//
				 /^ +(Identifier|.*Power.*|Nominal.*|Vendor.*|CC_.*|DateCode): /s/^ +//p' |
			sort >theirs
		exits 0 opa query cableinfo --json
		jq -r 'def hex: if . > 15 then (. / 16 | floor | hex) else "" end +
				"0123456789abcdef"[. % 16:. % 16 + 1];
		       .cables[] | "Identifier: \(.identifier | hex)", "VendorName: \(.vendor_name)",
		       "VendorOUI: \(.vendor_oui | hex)", "VendorPN: \(.vendor_pn)",
		       "VendorRev: \(.vendor_rev)", "VendorSN: \(.vendor_sn)",
		       (.date_code | "DateCode: 20\(.[:2])/\(.[2:4])/\(.[4:6])-\(.[6:])"),
		       if .power_class then "PowerClass: \(.power_class), \(.max_watts)",
			       "NominalBR: \(.nominal_mbps / 1000 | floor)",
			       "CC_BASE: \(.cc_base | hex)", "CC_EXT: \(.cc_ext | hex)"
		       else "CableMaxPower: \(.max_watts)" end' out | sort | diff theirs -
	done
}

test_filters()
{
	local type

	start_fabric
	for type in node swinfo portinfo link linfdb mcfdb pkey scsc slsc scsl scvlt scvlnt scvlr \
		    vlarb bfrctrl conginfo swcongset swportcong cableinfo portgroup; do
		ask_both $type '--lid 9' '--lid 9'
		rows $type | compare_values $type.txt $type.json
	done
	ask_both node '-d leaf2' '--name leaf2'
	expect "by name" "$(jq -c '[.records[].rid.lid]' node.json)" '[10]'
	ask_both node '-n 0x0011750101000003' '--guid 0011:7501:0100:0003'
	expect "by GUID" "$(jq -c '[.records[].rid.lid]' node.json)" '[3]'
}

test_recorded_replies()
{
	local hex type

	for hex in "$VECTORS"/opa-sa/*.hex; do
		type=$(basename "$hex" .hex)
		sed -n 's/^response //p' "$hex" | unhex >reply
		fabctl opa decode reply --json >reply.json
		rows "${type%-lid}" | grep -v '^=' | compare_values "${hex%.hex}.txt" reply.json
	done
}
