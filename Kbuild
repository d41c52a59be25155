# SPDX-License-Identifier: GPL-2.0
#
# The out-of-tree build, in a directory that scripts/prepare has filled. The
# scripts read the "rebuilt" lines to learn what to take from upstream.

# The patched headers must win over the kernel's, and ccflags-y comes too late.
export LINUXINCLUDE := -I$(abspath $(src))/include $(LINUXINCLUDE)

rebuilt += drivers/infiniband/core/ib_core
rebuilt += drivers/infiniband/hw/mlx5/mlx5_ib
rebuilt += drivers/net/ethernet/qlogic/qed/qed
rebuilt += drivers/net/ethernet/qlogic/qede/qede

obj-m += $(dir $(rebuilt))
