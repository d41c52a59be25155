/* SPDX-License-Identifier: GPL-2.0 */
/* What was read of a fabric, as a survey. */
#ifndef FABCTL_IB_SETTINGS_H
#define FABCTL_IB_SETTINGS_H

#include "ib/sweep.h"
#include "survey/survey.h"

/* One that holds only the nodes that have failed or are passed over */
struct survey ib_survey_unread(const struct ib_fabric *fabric);
/* Add the links, and sort it. */
void ib_survey_links(struct survey *survey, const struct ib_nodes *nodes);
/* With those, and the settings of the rest */
struct survey ib_survey(const struct ib_sweep *sweep);

#endif
