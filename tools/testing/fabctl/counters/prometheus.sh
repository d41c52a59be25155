# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the tests with Debian's Prometheus and node_exporter share

. "$TOP/tools/testing/fabctl/counters/fake-kernel.sh"
. "$TOP/tools/testing/fabctl/roce/lib.sh"

PATH=$CACHE/prometheus/usr/bin:$PATH
shipped=$TOP/tools/fabctl/data

# names_of DRIVER: all that the catalogue has, as NAME=7
names_of()
{
	jq -rs --arg driver "$1" '[.[] | ., .others[] | select(.driver == $driver).names[] |
				   gsub(" "; "%20") | sub("\\[0-7]"; "3") + "=7"] | join(" ")' catalogue
}

# Every name of the catalogue, and some that it lacks
many_devices()
{
	fabctl explain --all --json >catalogue
	ethernet mlx5_0 eth0 "$(names_of mlx5_core)"
	ethernet qedr0 eth4 "$(names_of qede)"
	ethernet bnxt_re0 eth5 "$(names_of bnxt_en)"
	ethernet ionic_0 eth9 "$(names_of ionic)"
	# shellcheck disable=SC2046
	infiniband hfi1_0 $(names_of ib_core)
	cat >kernel <<-EOF
	mlx5_0 0 mlx5_core 1 ok $(names_of mlx5_ib)
	mlx5_0 0 mlx5_core 2 ok $(awk '/^[^#]/ { printf "vport_%s=8 ", $1 }' "$VECTORS/mlx5-q-counters.txt")
	irdma0 1 ice 1 ok $(names_of irdma)
	hfi1_0 2 hfi1 1 ok RcResend=3 TxWaitVL0=4
	r%22x%5ce%0a%ff 3 none 1 ok duplicate_request=5 odd-name%20here=6
	qedr0 4 qede 1 none
	bnxt_re0 5 bnxt_en 1 ok $(names_of bnxt_re)
	efa0 6 efa 1 ok $(names_of efa)
	mana_0 7 mana 1 ok $(names_of mana_ib)
	rxe0 8 none 1 ok $(names_of rdma_rxe)
	ionic_0 9 ionic 1 ok $(names_of ionic_rdma)
	EOF
}

# serve PROGRAM ARGUMENT...: on a free port of loopback, which is then in $address
serve()
{
	: >"$1.log"
	"$@" --web.listen-address=127.0.0.1:0 2>"$1.log" &
	at_exit "kill $!; wait $!"
	wait_for "$1" grep -q 'msg="Listening on"' "$1.log"
	address=$(grep -om1 '127\.0\.0\.1:[1-9][0-9]*' "$1.log")
}

# start_exporter DIRECTORY
start_exporter()
{
	serve prometheus-node-exporter --collector.disable-defaults --collector.textfile \
	      "--collector.textfile.directory=$1"
}

# words_of UNIT DIRECTORY: the arguments of its fabctl, with that directory as the setting, in $words
words_of()
{
	read -ra words < <(sed -n "s|\${TEXTFILE_DIR}|$2|; s|^ExecStart=/usr/bin/fabctl ||p" \
			   "$shipped/systemd/$1.service")
}
