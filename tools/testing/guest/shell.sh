# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What "make shell" runs: a prompt in the demo's guest
# device: qed-model
# device: mlx5-model
# timeout: none
# expect-log: .

load qede
load mlx5_ib qedr ib_uverbs
stty onlcr
cat <<EOF
Linux $(uname -r), drivers: $DRIVERS. 'exit' ends the guest. Try:

  rdma statistic show link mlx5_0/1
  qedctl mib try roce:8 v2:8
  devlink health diagnose $QED reporter edpm

qedctl and mlx5ctl drive the device models, and list their commands.
EOF
PS1='guest:\w# ' setsid -c bash --norc -i || true
pass
