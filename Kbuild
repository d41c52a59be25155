# SPDX-License-Identifier: GPL-2.0
#
# The out-of-tree build, in a folder that scripts/prepare has filled. The
# scripts read the obj-m lines to learn which of upstream's folders to take.

# The patched headers must win over the kernel's, and ccflags-y comes too late.
export LINUXINCLUDE := -I$(abspath $(src))/include $(LINUXINCLUDE)

obj-m += drivers/infiniband/hw/mlx5/
obj-m += drivers/net/ethernet/qlogic/qed/
obj-m += drivers/net/ethernet/qlogic/qede/
