// SPDX-License-Identifier: (GPL-2.0-only OR BSD-3-Clause)
/* The "edpm" devlink health reporter.
 *
 * It reads the device on every request and keeps no copy, because the port's
 * other functions write NIG_REG_TX_EDPM_CTRL too.
 */

#include <net/devlink.h>

#include "qed.h"
#include "qed_dev_api.h"
#include "qed_devlink.h"
#include "qed_edpm_health.h"
#include "qed_hw.h"
#include "qed_reg_addr.h"
#include "qed_sriov.h"

static int qed_edpm_read_ctrl(struct qed_dev *cdev, u32 *ctrl,
			      struct netlink_ext_ack *extack)
{
	struct qed_hwfn *hwfn = QED_LEADING_HWFN(cdev);
	struct qed_ptt *ptt;

	ptt = qed_ptt_acquire(hwfn);
	if (!ptt) {
		NL_SET_ERR_MSG_MOD(extack, "No register window is free, try again");
		return -EBUSY;
	}

	*ctrl = qed_rd(hwfn, ptt, NIG_REG_TX_EDPM_CTRL);
	qed_ptt_release(hwfn, ptt);

	/* The register has nine bits, so this is a failed PCI read. */
	if (*ctrl == U32_MAX) {
		NL_SET_ERR_MSG_MOD(extack, "Device does not answer on the PCI bus");
		return -EIO;
	}

	return 0;
}

static int qed_edpm_diagnose(struct devlink_health_reporter *reporter,
			     struct devlink_fmsg *fmsg,
			     struct netlink_ext_ack *extack)
{
	struct qed_devlink *qdl = devlink_health_reporter_priv(reporter);
	struct qed_dev *cdev;
	u32 ctrl;
	int rc;

	cdev = qed_devlink_get_dev(qdl, extack);
	if (!cdev)
		return -ENODEV;

	rc = qed_edpm_read_ctrl(cdev, &ctrl, extack);
	qed_devlink_put_dev(qdl);
	if (rc)
		return rc;

	devlink_fmsg_u32_pair_put(fmsg, "edpm_ctrl", ctrl);

	return 0;
}

static const struct devlink_health_reporter_ops qed_edpm_reporter_ops = {
	.name = "edpm",
	.diagnose = qed_edpm_diagnose,
};

void qed_edpm_reporter_create(struct devlink *devlink)
{
	struct qed_devlink *qdl = devlink_priv(devlink);
	struct devlink_health_reporter *reporter;
	struct qed_dev *cdev = qdl->cdev;

	/* A VF cannot read the register, and storage does not use EDPM. */
	if (IS_VF(cdev) || !QED_IS_L2_PERSONALITY(QED_LEADING_HWFN(cdev)))
		return;

	reporter = devlink_health_reporter_create(devlink,
						  &qed_edpm_reporter_ops, qdl);
	if (IS_ERR(reporter)) {
		DP_NOTICE(cdev, "Failed to create edpm reporter: %pe\n",
			  reporter);
		return;
	}

	qdl->edpm_reporter = reporter;
}

void qed_edpm_reporter_destroy(struct devlink *devlink)
{
	struct qed_devlink *qdl = devlink_priv(devlink);

	if (qdl->edpm_reporter)
		devlink_health_reporter_destroy(qdl->edpm_reporter);
}
