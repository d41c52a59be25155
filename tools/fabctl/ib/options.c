// SPDX-License-Identifier: GPL-2.0
/* Turning the options that the "fabctl ib" commands share into an open fabric. */

#include "ib/options.h"
#include "lib/complain.h"
#include "lib/print.h"

struct ib_options ib_options;

char *ib_finding_text(const struct finding *finding)
{
	const char *severity = severity_name(finding_severity(finding));

	if (!finding->line)
		return xasprintf("%s: %s: %s", ib_options.path, severity, finding->message);
	return xasprintf("%s:%zu: %s: %s '%s': %s", ib_options.path, finding->line, severity,
			 finding->subject, finding->found.text, finding->message);
}

static int complain_of(const struct opensm_conf *conf, bool only_access)
{
	size_t errors = conf->errors[OPENSM_ACCESS];

	if (!only_access)
		errors += conf->errors[OPENSM_SETTING];
	for_each(finding, &conf->findings)
		if (!only_access || finding->rule == &opensm_rules[OPENSM_ACCESS])
			fail_with(STATUS_USAGE, ib_finding_text(finding));
	if (conf->dropped)
		complain("%s: and %zu more problems", ib_options.path, conf->dropped);
	if (errors)
		return fail(STATUS_USAGE, "%s has %zu error%s; nothing was sent", ib_options.path,
			    errors, plural(errors));
	return STATUS_OK;
}

int ib_prepare(const struct args *args, struct opensm_conf *conf, bool to_compare)
{
	char *why;

	if (!ib_options.no_fold)
		fold_printing();
	ib_options.target.port.ca = args->ca;
	ib_options.target.port.number = args->port;
	if (opensm_read(conf, ib_options.path, &why))
		return fail_with(STATUS_USAGE, why);
	if (to_compare && conf->wanted.enabled)
		opensm_advise(conf);
	if (complain_of(conf, !to_compare))
		return STATUS_USAGE;
	if (to_compare && !conf->wanted.enabled)
		return fail(STATUS_USAGE,
			    "%s does not say 'congestion_control TRUE', so there is nothing to apply or verify",
			    ib_options.path);
	return STATUS_OK;
}

void ib_fabric_warn(const struct ib_fabric *fabric)
{
	for_each(warning, &fabric->warnings)
		complain("warning: %s", *warning);
}

int ib_with_fabric(const struct args *args, int (*use)(struct ib_fabric *fabric))
{
	struct opensm_conf conf;
	struct ib_fabric fabric;
	char *why = NULL;
	int status;

	status = ib_prepare(args, &conf, false) ?:
		 ib_fabric_open(&fabric, &ib_options.target, &conf.access, &why);
	if (status) {
		fail_with(status, why);
	} else {
		ib_fabric_warn(&fabric);
		status = use(&fabric);
		ib_fabric_close(&fabric);
	}
	opensm_free(&conf);
	return status;
}
