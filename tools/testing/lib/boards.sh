# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# The machine that QEMU emulates for each architecture

# What QEMU is configured with
declare -A DEVICES=([amd64]='Q35 PCIE_PORT HPET SERIAL_ISA VIRTIO_PCI'
		    [arm64]='ARM_VIRT PCIE_PORT SERIAL_PCI VIRTIO_PCI')
declare -A DEVICE_TREE=([amd64]=--disable-fdt [arm64]=--enable-fdt=system)

# What it is started with. Later Arm CPUs authenticate pointers, which is slow to emulate.
declare -A BOARD=([amd64]='-M q35 -cpu qemu64' [arm64]='-M virt,gic-version=3 -cpu cortex-a72')

# A device that the kernel calls ttyS
declare -A SERIAL=([amd64]=isa-serial [arm64]=pci-serial)
