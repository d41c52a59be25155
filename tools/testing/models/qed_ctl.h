/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the qed model shares with qedctl: its test controls, which are dwords in
 * PCI configuration space that no driver touches and no NIC has, and the
 * places that tests reach through them.
 */
#ifndef QED_CTL_H
#define QED_CTL_H

#define QED_VENDOR_ID		0x1077
#define QED_DEVICE_ID		0x8070

enum qed_ctl {
	QED_CTL_POWER		= 0xdc,	/* write: forget all since power-on */
	QED_CTL_ADDR		= 0xe0,	/* write: the address for QED_CTL_DATA */
	QED_CTL_DATA		= 0xe4,	/* that word, without side effects */
	QED_CTL_EVENT		= 0xe8,	/* write: raise this enum qed_mfw_event */
	QED_CTL_EDPM_WRITES	= 0xec,	/* read: the driver's writes of TX_EDPM_CTRL */
	QED_CTL_BUSY		= 0xf0,	/* read: an event is not yet acknowledged */
	QED_CTL_MODE		= 0xf4,	/* write: QED_MODE_*, for the next load */
	QED_CTL_PF_UPDATES	= 0xf8,	/* read: PF_UPDATE ramrods */
	QED_CTL_LOADS		= 0xfc,	/* read: completed driver loads */
};

/* These stand for the options notify, first-pf and rdma. */
#define QED_MODE_NOTIFY		0x1
#define QED_MODE_NOT_FIRST_PF	0x2
#define QED_MODE_RDMA_SHIFT	4
#define QED_MODE_RDMA_MAX	3

enum qed_mfw_event {
	QED_EVENT_REMOTE_MIB		= 4,
	QED_EVENT_OPERATIONAL_MIB	= 5,
	QED_EVENT_RECOVERY		= 6,
	QED_EVENT_MAX			= 27,
};

#define DORQ_REG_PF_DPM_ENABLE	0x100510
#define NIG_REG_TX_EDPM_CTRL	0x501f0c

/* Where the port's data stands in the scratchpad is the model's choice. */
#define MCP_SCRATCH		0xe20000
#define PUBLIC_PORT		(MCP_SCRATCH + 0x2000)
#define ADMIN_MIB		(PUBLIC_PORT + 0x390)
#define REMOTE_MIB		(PUBLIC_PORT + 0x438)
#define OPERATIONAL_MIB		(PUBLIC_PORT + 0x4e4)

/* Byte offsets in struct dcbx_mib. The admin MIB has the same features. */
enum qed_mib {
	MIB_PREFIX_SEQ		= 0x00,
	MIB_VERSION		= 0x04,
	MIB_FEATURES		= 0x08,
	MIB_ETS_FLAGS		= 0x08,
	MIB_ETS_PRIO_TC		= 0x0c,
	MIB_ETS_BANDWIDTH	= 0x10,
	MIB_ETS_TSA		= 0x18,
	MIB_PFC			= 0x20,
	MIB_APP_FLAGS		= 0x24,
	MIB_APP_TABLE		= 0x28,
	MIB_SUFFIX_SEQ		= 0xa8,
};

#define MIB_APP_ENTRIES		32
#define MIB_VERSION_MASK	0x7
#define MIB_VERSION_IEEE	1

#endif
