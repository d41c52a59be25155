// SPDX-License-Identifier: GPL-2.0
/*
 * A NIC counts a link that software retrains as it counts one that a bad cable drops. mlx5
 * retrains for a change of PFC or FEC and when its netdev is closed, and other drivers also
 * for the MTU. So a flap is expected in an interval in which one of those has changed.
 *
 * The counters and the settings are not read at the same instant. A change that has caused no
 * flap yet is therefore expected to cause one in the next interval too.
 */

#include <string.h>
#include <sys/param.h>

#include "host/signals.h"
#include "sample/round.h"

/* A script may change a setting in several steps, of which only the result is seen. */
#define FLAPS_PER_CHANGE	4

/* Milliseconds in which a link must come up */
#define AFTER_BOOT		(10ULL * 60 * 1000)
#define AFTER_CHANGE		(2ULL * 60 * 1000)

static u64 digest_number(u64 sum, u64 number)
{
	return digest(sum, &number, sizeof(number));
}

/* PFC that DCBX negotiates changes whenever the link is lost, and so proves nothing. */
static u64 settings_digest(const struct host_sample *sample, const struct port *port)
{
	const struct roce_port *settings = sample_settings(sample, port);
	u64 sum = digest_number(0, port->fec.unknown ? NONE : port->fec.modes);

	if (!settings || !port->link.lowers.count)
		return NONE;
	for_each(link, &settings->links) {
		sum = digest_number(sum, link->mtu);
		if (roce_dcbx_owner(&sample->roce, link) != DCBX_HOST)
			continue;
		sum = digest_number(sum, link->pfc.priorities);
		sum = digest_number(sum, link->pause.rx | link->pause.tx << 1);
	}
	return (u32)sum;
}

/* Renamed, closed or opened, moved to another namespace, or bonded */
static bool netdevs_differ(const struct port_link *now, const struct port_link *before)
{
	if (now->unknown || before->unknown)
		return false;
	if (now->lowers.count != before->lowers.count)
		return true;
	for (size_t i = 0; i < now->lowers.count; i++)
		if (strcmp(now->lowers.items[i].name, before->lowers.items[i].name) != 0 ||
		    now->lowers.items[i].disabled != before->lowers.items[i].disabled)
			return true;
	return false;
}

/* fabctl notes each of its own resets twice. One that it takes back changes no setting. */
static u64 count_changes(const struct port_reconfig *now, const struct port_reconfig *old)
{
	u64 own = now->notes > old->notes ? (now->notes - old->notes + 1) / 2 : 0;
	bool has_changed = old->settings != NONE && now->settings != old->settings;

	return own + (has_changed ? FLAPS_PER_CHANGE : 0);
}

static void expect_flaps(struct port *port, const struct port *before)
{
	struct port_reconfig *reconfig = &port->reconfig;

	if (reconfig->settings == NONE)
		reconfig->settings = before->reconfig.settings;
	reconfig->changes = count_changes(reconfig, &before->reconfig);
	reconfig->expected_flaps = reconfig->changes;
	if (before->reconfig.changes && !(port_signals(before).moving & SIG(FLAPS)))
		reconfig->expected_flaps += before->reconfig.changes;
	if (port->reloaded || before->gone || netdevs_differ(&port->link, &before->link))
		reconfig->expected_flaps += FLAPS_PER_CHANGE;
}

/* A netdev that was closed is not on its way up, but one that its driver has just made is. */
static u64 ready_by(const struct host_sample *sample, const struct port *port,
		    const struct port *before)
{
	u64 old = before ? before->reconfig.ready_by : AFTER_BOOT;
	bool is_new = before && (port->reloaded || before->gone);

	if (link_is_whole(&port->link))
		return 0;
	if (is_new || port->reconfig.unit_runs ||
	    (port->reconfig.expected_flaps && !link_is_disabled(&port->link)))
		return MAX(sample->host.uptime + AFTER_CHANGE, old);
	return old;
}

static void reconfig_compare(const struct host_sample *sample, struct port *port,
			     const struct port *before)
{
	struct port_reconfig *reconfig = &port->reconfig;

	reconfig->settings = settings_digest(sample, port);
	if (before)
		expect_flaps(port, before);
	reconfig->ready_by = ready_by(sample, port, before);

	/* A link may take several attempts to train. */
	if (before && !before->link.unknown && !link_is_up(&before->link) &&
	    link_is_up(&port->link))
		reconfig->expected_flaps += FLAPS_PER_CHANGE;
}

void sample_compare(struct host_sample *sample, const struct ports *before)
{
	ports_compare(&sample->ports, before);
	for_each(port, &sample->ports)
		reconfig_compare(sample, port, port_before(before, port));
}
