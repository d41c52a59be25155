// SPDX-License-Identifier: GPL-2.0
/* What a port is tied to, in trees that have the shapes of the kernel's. */

#include "kernel/port.h"
#include "kernel/sysfs.h"
#include "unit.h"

/* add NAME PARENT DRIVER, and put FILE TEXT */
static const char tree[] =
	"add() { mkdir -p class devices/$2/infiniband/$1; cd devices/$2/infiniband/$1;"
	"        ln -s ../.. device; [ -z $3 ] || ln -s ../drivers/$3 ../../driver; cd $OLDPWD;"
	"        ln -s ../devices/$2/infiniband/$1 class; };"
	"put() { mkdir -p class/${1%/*}; echo $2 >class/$1; };"
	"add roce pci0000:00/0000:00:03.0/0000:3b:00.1 mlx5_core;"
	"put roce/ports/1/gid_attrs/ndevs/0 bond0; put roce/device/net/eth1/dev_port 0;"
	"add sf pci0000:00/0000:5e:00.0/mlx5_core.sf.2 mlx5_core.sf;"
	"add vf pci0000:00/10000:01:00.2 mlx5_core; ln -s .. class/vf/device/physfn;"
	"add ib pci0000:00/0000:81:00.0 mlx4_core; put ib/device/net/ib0/dev_port 0;"
	"put ib/device/net/ib1/dev_port 1; put ib/device/net/ib1.8001/dev_port 1;"
	"put ib/device/net/ib1.8001/parent ib1;"
	"add sw pci0000:00/0000:82:00.0 mlx5_core;"
	"net() { put sw/device/net/$1/dev_port 0; put sw/device/net/$1/ifindex $2; };"
	"net a 9; net b 10; net up3 3; net z 8;"
	"add rxe0 virtual; put rxe0/ports/1/gid_attrs/ndevs/0 veth0";

static const struct {
	const char *device;
	u32 number;
	const char *ties;
} ports[] = {
	{ "roce", 1, "mlx5_core 0000:3b:00.1 bond0" },
	{ "sf", 1, "mlx5_core.sf 0000:5e:00.0 - function" },
	{ "vf", 1, "mlx5_core 10000:01:00.2 - function" },
	{ "ib", 1, "mlx4_core 0000:81:00.0 ib0" },
	{ "ib", 2, "mlx4_core 0000:81:00.0 ib1" },
	{ "sw", 1, "mlx5_core 0000:82:00.0 up3" },
	{ "rxe0", 1, "- - veth0" },
	{ "gone", 1, "- - -" },
};

static void check_port(size_t index)
{
	struct port port = port_read(ports[index].device, ports[index].number);
	char *ties = xasprintf("%s %s %s%s", port.driver ?: "-", port.pci ?: "-",
			       port.netdev ?: "-", port.is_function ? " function" : "");

	CHECK_STR(ties, ports[index].ties);
	free(ties);
	record_free(&port_record, &port);
}

int main(void)
{
	CHECK(!system(tree));
	sysfs_devices = "class";
	for (size_t i = 0; i < ARRAY_SIZE(ports); i++)
		check_port(i);
	return 0;
}
