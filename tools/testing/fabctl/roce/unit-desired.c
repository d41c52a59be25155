// SPDX-License-Identifier: GPL-2.0
/* Properties of desired states and profiles, on seeded random NICs. */

#include "roce/audit.h"
#include "roce/plan.h"
#include "roce/queues.h"
#include "unit.h"

#define ROUNDS		1000
#define TOTAL_BYTES	(1 << 20)

static u64 below(u64 limit)
{
	return random() % limit;
}

static void random_queues(struct roce_link *link)
{
	struct roce_ets *ets = &link->ets;
	u64 left = 100;

	ets->ets_cap = PRIORITIES;
	link->buffers.total_size = TOTAL_BYTES;
	for (int i = PRIORITIES - 1; i >= 0; i--) {
		ets->prio_tc[i] = below(PRIORITIES);
		ets->tsa[i] = !i || below(2) ? TC_ETS : TC_STRICT;
		ets->tc_bw[i] = !i ? left : ets->tsa[i] == TC_ETS ? below(3) * 7 : 0;
		left -= ets->tc_bw[i];
		link->rates.mbits[i] = below(4) ? 0 : 1000 * below(100);
		link->buffers.prio_buffer[i] = below(4);
		link->buffers.buffer_size[i] = i < 4 ? TOTAL_BYTES / 8 + 128 * below(1000) : 0;
	}
}

/* Its list of DSCPs is whole or empty, since no write takes single entries away. */
static struct roce_port random_port(void)
{
	struct roce_port port = { xstrdup("mlx5_0"), 1, 0, xstrdup("pci"), xstrdup("eth0") };
	struct roce_link *link = list_add(&port.links, xstrdup("eth0"), NULL, xstrdup(DRIVER_MLX5));
	bool trusts_dscp = below(3);

	list_add(&port.interfaces, xstrdup("eth0"), 1500 + below(7500), NONE);
	port.cm = (struct roce_cm){ NULL, below(256), below(2) };
	link->mtu = 9000;
	link->max_mtu = 9978;
	link->mbits = 100000;
	link->app = roce_app_empty();
	for (int i = 0; i < DSCPS && trusts_dscp; i++)
		link->app.dscp[i] = below(8) ? default_priority(i) : below(PRIORITIES);
	for (u64 i = below(4); i; i--)
		link->pfc.priorities |= BIT(below(PRIORITIES));
	link->pfc.cable = 1 + below(99);
	link->pause.rx = !link->pfc.priorities && below(2);
	link->pause.tx = !link->pfc.priorities && below(2);
	link->watchdog.milliseconds = below(3) * 100;
	link->dcqcn = (struct roce_dcqcn){ NULL, 0xff, 0xff };
	link->cnp = (struct roce_cnp){ NULL, below(DSCPS), below(4) ? below(PRIORITIES) : NONE };
	random_queues(link);
	return port;
}

static void check_same(const struct roce_port *found, const struct roce_port *wanted)
{
	struct roce_changes changes = plan_diff(found, wanted, true);

	if (changes.count)
		CHECK_STR(changes.items->from, changes.items->to);
	plan_changes_free(&changes);
}

static struct roce_config through_text(const struct roce_config *config)
{
	struct strings lines = roce_config_lines(config);
	struct roce_profile profile;
	char *text = NULL, *why = NULL;

	for_each(line, &lines)
		append(&text, "%s\n", *line);
	roce_profile_parse(&profile, "text", text, &why);
	CHECK_STR(why ?: "", "");
	CHECK_STR(roce_config_contradiction(&profile.common) ?: "", "");
	strings_free(&lines);
	free(text);
	return profile.common;
}

/* What --conf prints of one NIC makes any other like it. */
static void check_round_trip(const struct roce_port *first, struct roce_port *second)
{
	struct roce_config shown = roce_config_of(&(struct roce_host){}, first, first->links.items);
	struct roce_config config = through_text(&shown);

	/* A trust that is in doubt is left out. */
	if (config.trust == CONFIG_KEEP) {
		CHECK(roce_trust(first->links.items) == TRUST_PCP);
		CHECK(first->links.items->pfc.priorities);
		second->links.items->app = first->links.items->app;
	}
	CHECK(!desired_set_all(second, &config));
	check_same(second, first);
}

/* At each stage, all fits and each lossless buffer has room. */
static void check_stages(const struct roce_link *link, const struct roce_buffers *desired)
{
	struct roce_buffers stages[MAX_BUFFER_STAGES];
	size_t count = queue_buffer_stages(link, desired, stages);

	CHECK(!memcmp(&stages[count - 1], desired, sizeof(*desired)));
	for (size_t i = 0; i < count; i++) {
		const u64 *sizes = stages[i].buffer_size;
		u64 sum = 0;

		for (int j = 0; j < PRIORITIES; j++) {
			sum += sizes[j];
			CHECK(!roce_has_pfc(link, j) ||
			      sizes[stages[i].prio_buffer[j]] >= queue_min_buffer(link));
		}
		CHECK(sum <= TOTAL_BYTES);
	}
}

/* With the buffers fixed as "check" advises, the port passes, and a second run is idle. */
static void check_apply(struct roce_port *port)
{
	struct roce_link *link = port->links.items, before;
	struct roce_config config = roce_config_empty();
	u64 others = link->pfc.priorities;
	struct roce_report report;
	struct roce_port again;

	config.dscp = below(DSCPS);
	config.priority = below(PRIORITIES);
	CHECK(!desired_set_all(port, &config));
	CHECK_EQ(link->pfc.priorities, others | BIT(config.priority));
	before = *link;
	CHECK(queue_fix_buffers(link, config.priority));
	check_stages(&before, &link->buffers);

	report = roce_judge(&(struct roce_host){}, port, &config, NULL);
	if (report.count[SEVERITY_ERROR])
		CHECK_STR(report.findings.items->message, "");
	CHECK_EQ(report.verdict, VERDICT_LOSSLESS);
	findings_free(&report.findings);

	record_copy(&roce_port_record, &again, port);
	CHECK(!desired_set_all(&again, &config));
	check_same(&again, port);
	record_free(&roce_port_record, &again);
}

int main(void)
{
	srandom(1);
	for (int i = 0; i < ROUNDS; i++) {
		struct roce_port first = random_port(), second = random_port();

		check_round_trip(&first, &second);
		check_apply(&first);
		record_free(&roce_port_record, &first);
		record_free(&roce_port_record, &second);
	}
	return 0;
}
