/* SPDX-License-Identifier: (GPL-2.0-only OR BSD-3-Clause) */

#ifndef _QED_EDPM_HEALTH_H
#define _QED_EDPM_HEALTH_H

struct devlink;

void qed_edpm_reporter_create(struct devlink *devlink);
void qed_edpm_reporter_destroy(struct devlink *devlink);

#endif
