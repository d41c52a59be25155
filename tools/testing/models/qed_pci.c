// SPDX-License-Identifier: GPL-2.0-or-later
/* The qed model as a PCI function: its BARs, its options and the test controls */
#include "qed.h"
#include "hw/pci/msix.h"
#include "hw/pci/pcie.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"

enum { BAR_REGISTERS = 0, BAR_DOORBELLS = 2, BAR_MSIX = 4 };
enum { CONFIG_POWER = 0x40, CONFIG_EXPRESS = 0x70, CONFIG_ARI = 0x100, CONFIG_SRIOV = 0x110 };

/* The ID is from qede_main.c. qed_iov_hw_info() takes function 16 for VF 0. */
#define TYPE_QED_VF		"qed-model-vf"
#define QED_VF_DEVICE_ID	0x8090
#define VF_0_FUNCTION		16

#define BAR_TYPE		(PCI_BASE_ADDRESS_MEM_TYPE_64 | PCI_BASE_ADDRESS_MEM_PREFETCH)
#define MIN_DOORBELL_ORDER	16
#define MAX_DOORBELL_ORDER	30

static struct qed *to_qed(PCIDevice *pci)
{
	return container_of(pci, struct qed, pci);
}

void qed_trace(struct qed *s, const char *fmt, ...)
{
	va_list args;

	if (!s->trace)
		return;

	fputs("qed: ", stderr);
	va_start(args, fmt);
	vfprintf(stderr, fmt, args);
	va_end(args);
}

static const MemoryRegionOps reg_ops = {
	.read = qed_bar0_read,
	.write = qed_bar0_write,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 1, .max_access_size = 8 },
	.impl = { .min_access_size = 1, .max_access_size = 4 },
};

static uint64_t doorbell_read(void *opaque, hwaddr addr, unsigned int size)
{
	return 0;
}

static const MemoryRegionOps doorbell_ops = {
	.read = doorbell_read,
	.write = qed_doorbell,
	.endianness = DEVICE_LITTLE_ENDIAN,
	.valid = { .min_access_size = 1, .max_access_size = 8 },
	.impl = { .min_access_size = 1, .max_access_size = 4 },
};

static uint32_t config_read(PCIDevice *pci, uint32_t addr, int len)
{
	struct qed *s = to_qed(pci);

	switch (addr) {
	case QED_CTL_DATA:
		return REG(s, s->ctl_addr);
	case QED_CTL_EDPM_WRITES:
		return s->edpm_writes;
	case QED_CTL_BUSY:
		return qed_mfw_event_pending(s) || s->attn_bits || s->attn_ack;
	case QED_CTL_PF_UPDATES:
		return s->pf_updates;
	case QED_CTL_LOADS:
		return s->loads;
	}
	return pci_default_read_config(pci, addr, len);
}

static void set_mode(struct qed *s, uint32_t mode)
{
	s->notify = mode & QED_MODE_NOTIFY;
	s->first_pf = !(mode & QED_MODE_NOT_FIRST_PF);
	s->rdma = mode >> QED_MODE_RDMA_SHIFT & QED_MODE_RDMA_MAX;
}

static void qed_reset(DeviceState *dev)
{
	size_t start = offsetof(struct qed, attn_bits);
	struct qed *s = to_qed(PCI_DEVICE(dev));

	memset((char *)s + start, 0, sizeof(*s) - start);
	set_mode(s, s->power_on_mode);
	qed_grc_reset(s);
	qed_irq_reset(s);
	qed_mfw_reset(s);
}

static void config_write(PCIDevice *pci, uint32_t addr, uint32_t val, int len)
{
	struct qed *s = to_qed(pci);

	switch (addr) {
	case QED_CTL_POWER:
		qed_reset(DEVICE(pci));
		break;
	case QED_CTL_ADDR:
		s->ctl_addr = val;
		break;
	case QED_CTL_DATA:
		REG(s, s->ctl_addr) = val;
		break;
	case QED_CTL_EVENT:
		qed_mfw_event(s, val);
		break;
	case QED_CTL_MODE:
		set_mode(s, val);
		break;
	default:
		pci_default_write_config(pci, addr, val, len);
	}
}

static void qed_realize(PCIDevice *pci, Error **errp)
{
	struct qed *s = to_qed(pci);
	unsigned int i;

	if (s->doorbell_order < MIN_DOORBELL_ORDER || s->doorbell_order > MAX_DOORBELL_ORDER) {
		error_setg(errp, "db-order must be from %d to %d",
			   MIN_DOORBELL_ORDER, MAX_DOORBELL_ORDER);
		return;
	}

	s->power_on_mode = (s->notify ? QED_MODE_NOTIFY : 0) |
			   (s->first_pf ? 0 : QED_MODE_NOT_FIRST_PF) |
			   s->rdma << QED_MODE_RDMA_SHIFT;

	memory_region_init_io(&s->reg_bar, OBJECT(s), &reg_ops, s, "qed-regs", 128 * KiB);
	memory_region_init_io(&s->doorbell_bar, OBJECT(s), &doorbell_ops, s, "qed-db",
			      BIT_ULL(s->doorbell_order));
	pci_register_bar(pci, BAR_REGISTERS, BAR_TYPE, &s->reg_bar);
	pci_register_bar(pci, BAR_DOORBELLS, BAR_TYPE, &s->doorbell_bar);
	pci->config[PCI_INTERRUPT_PIN] = 1;

	if (pci_pm_init(pci, CONFIG_POWER, errp) < 0 ||
	    pcie_endpoint_cap_init(pci, CONFIG_EXPRESS) < 0 ||
	    msix_init_exclusive_bar(pci, QED_STATUS_BLOCKS, BAR_MSIX, errp))
		return;
	for (i = 0; i < QED_STATUS_BLOCKS; i++)
		msix_vector_use(pci, i);

	if (s->sriov) {
		pcie_ari_init(pci, CONFIG_ARI);
		pcie_sriov_pf_init(pci, CONFIG_SRIOV, TYPE_QED_VF, QED_VF_DEVICE_ID,
				   QED_VFS, QED_VFS, VF_0_FUNCTION + QED_FIRST_VF, 1, errp);
	}
}

static const Property qed_options[] = {
	DEFINE_PROP_UINT32("rdma", struct qed, rdma, 1),
	DEFINE_PROP_UINT32("edpm-reset", struct qed, edpm_reset, 0),
	DEFINE_PROP_UINT32("db-order", struct qed, doorbell_order, 23),
	DEFINE_PROP_BOOL("notify", struct qed, notify, true),
	DEFINE_PROP_BOOL("first-pf", struct qed, first_pf, true),
	DEFINE_PROP_BOOL("sriov", struct qed, sriov, false),
	DEFINE_PROP_BOOL("trace", struct qed, trace, false),
};

static void qed_class_init(ObjectClass *class, void *data)
{
	PCIDeviceClass *pci = PCI_DEVICE_CLASS(class);

	pci->realize = qed_realize;
	pci->config_read = config_read;
	pci->config_write = config_write;
	pci->vendor_id = QED_VENDOR_ID;
	pci->device_id = QED_DEVICE_ID;
	pci->revision = 2;
	pci->class_id = PCI_CLASS_NETWORK_ETHERNET;
	device_class_set_legacy_reset(DEVICE_CLASS(class), qed_reset);
	device_class_set_props(DEVICE_CLASS(class), qed_options);
}

/* A VF is an empty shell, to which no driver can bind. */
static void vf_realize(PCIDevice *pci, Error **errp)
{
	pcie_endpoint_cap_init(pci, CONFIG_EXPRESS);
	pcie_ari_init(pci, CONFIG_ARI);
}

static void vf_class_init(ObjectClass *class, void *data)
{
	PCI_DEVICE_CLASS(class)->realize = vf_realize;
	PCI_DEVICE_CLASS(class)->class_id = PCI_CLASS_NETWORK_ETHERNET;
	DEVICE_CLASS(class)->user_creatable = false;
}

static InterfaceInfo interfaces[] = { { INTERFACE_PCIE_DEVICE }, { } };

static const TypeInfo qed_types[] = {
	{
		.name = "qed-model",
		.parent = TYPE_PCI_DEVICE,
		.instance_size = sizeof(struct qed),
		.class_init = qed_class_init,
		.interfaces = interfaces,
	}, {
		.name = TYPE_QED_VF,
		.parent = TYPE_PCI_DEVICE,
		.instance_size = sizeof(PCIDevice),
		.class_init = vf_class_init,
		.interfaces = interfaces,
	},
};

DEFINE_TYPES(qed_types)
