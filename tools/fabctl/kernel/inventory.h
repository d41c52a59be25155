/* SPDX-License-Identifier: GPL-2.0 */
/* The host's RDMA ports, and what each belongs to. */
#ifndef FABCTL_KERNEL_INVENTORY_H
#define FABCTL_KERNEL_INVENTORY_H

#include "kernel/netlink.h"
#include "lib/record.h"

/* Omni-Path calls itself InfiniBand, and efa is none of the two. */
enum link_layer { LAYER_OTHER, LAYER_ETHERNET, LAYER_INFINIBAND };

/* A text is NULL if there is no such thing, or if it cannot be read. */
struct host_port {
	char *device;
	u32 index;		/* new each time that a driver registers the device */
	u32 number;
	char *driver;		/* of the device's parent, as "mlx5_core" */
	char *pci;		/* as "0000:3b:00.1" */
	char *netdev;		/* a guess if the port has no GID: see link_netdev() */
	bool is_auxiliary;	/* to another device, and carries no traffic */
	bool manages_nvswitch;	/* see kernel/nvswitch.h */
};

extern const struct record host_port_record;

/* The ports of a device follow each other. */
struct inventory {
	struct host_port *ports;
	size_t count;
};

/* @nl is on NETLINK_RDMA. Gives 0 or a negative errno. Free the inventory whatever it is. */
int inventory_read(struct netlink *nl, struct inventory *inventory);
/* The same on a socket of its own. Returns NULL, or why it failed; it is then empty. */
char *inventory_list(struct inventory *inventory);
void inventory_free(struct inventory *inventory);

/* For a port that is known only by its names. It costs no request and no firmware command. */
struct host_port host_port_read(const char *device, u32 number);
void host_port_free(struct host_port *port);

/* A RoCE port's first GID names its netdev, also where that is a bond. NULL if it has none. */
char *netdev_of_gid(const char *device, u32 number);

/* It costs no firmware command. */
enum link_layer link_layer_of(const struct host_port *port);

/*
 * Returns a text that identifies the port's device through renames and reloads, or NULL for
 * a device in software. Subfunctions and SMI devices share a PCI address with their parent.
 */
char *host_port_hardware(const struct host_port *port);

/* Returns PCI's vendor and device, as "0x15b3:0x1021", or NULL. */
char *host_port_model(const struct host_port *port);
/* Returns a PCI address without its function. */
char *pci_slot(const char *pci);

/* Is it a virtual function or a subfunction of another? */
bool host_port_is_function(const struct host_port *port);
bool host_port_has_gids(const struct host_port *port);
bool host_port_is_representor(const struct host_port *port);

#endif
