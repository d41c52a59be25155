// SPDX-License-Identifier: GPL-2.0
/*
 * A good host under random administration is never left drained, and each real fault is found.
 *
 * The host is simulated as mlx5e's source describes it, and worse where that is not known: a link
 * trains for a while, counts errors meanwhile, and on some seeds goes down with its netdev. The
 * comparison of samples, the health check and the doctor are the real ones.
 */

#include <sys/param.h>

#include "doctor/doctor.h"
#include "doctor/health.h"
#include "host/file.h"
#include "sample/round.h"
#include "unit.h"

#define SEEDS		60
#define STEPS		25
#define NICS		4
#define MINUTE		60000
#define LOSSLESS	BIT(3)

struct nic {
	u64 index, device_name, netdev_name, functions;
	bool is_loaded, is_open, in_pod, unit_runs;
	u64 trained_at;		/* or NONE while it has no link */
	bool has_carrier;
	u64 mtu, pfc, fec, mbits, notes;
	u64 flaps, carrier_downs, carrier_ups, bad_bits, timeouts, fatal_errors;
};

enum node { IN_SERVICE, DRAINED_FOR_NOW, DRAINED };

static struct host_sample usual, last;
static struct nic nics[NICS];
static u64 now, names, indexes;
static unsigned int seed;
static bool closing_drops_link;
static enum node node;
static char *history;

static u64 below(u64 limit)
{
	return rand_r(&seed) % limit;
}

static void set_carrier(struct nic *nic, bool has)
{
	nic->carrier_ups += has && !nic->has_carrier;
	nic->carrier_downs += !has && nic->has_carrier;
	nic->has_carrier = has;
}

static void pass_time(u64 milliseconds)
{
	now += milliseconds;
	for (struct nic *nic = nics; nic < nics + NICS; nic++)
		set_carrier(nic, nic->is_open && now >= nic->trained_at);
}

static void drop_link(struct nic *nic)
{
	nic->flaps += now >= nic->trained_at;
	nic->trained_at = NONE;
	set_carrier(nic, false);
}

static void retrain(struct nic *nic)
{
	drop_link(nic);
	nic->trained_at = now + 1 + below(20000);
	nic->bad_bits += below(1000000);
}

static void set(struct counters *counters, const char *name, u64 total)
{
	list_add(counters, xstrdup(name), total, NONE, NONE);
}

static void replace(char **string, char *text)
{
	free(*string);
	*string = text;
}

static void read_counters(struct port *port, const struct nic *nic)
{
	for (enum counter_source source = 0; source < SOURCES; source++) {
		record_free(&counters_record, &port->counters[source]);
		port->counters[source] = (struct counters){ .time = now };
	}
	set(&port->counters[SOURCE_RDMA], "local_ack_timeout_err", nic->timeouts);
	set(&port->counters[SOURCE_DEVLINK], "fw_fatal_errors", nic->fatal_errors);
	if (!nic->in_pod) {
		set(&port->counters[SOURCE_LINK], "link_down_events_phy", nic->flaps);
		set(&port->counters[SOURCE_LINK], "rx_pcs_symbol_err_phy", nic->bad_bits);
		set(&port->counters[SOURCE_KERNEL], "carrier_down_count", nic->carrier_downs);
		set(&port->counters[SOURCE_KERNEL], "carrier_up_count", nic->carrier_ups);
	}
}

static void read_settings(struct host_sample *sample, const struct port *port,
			  const struct nic *nic)
{
	struct roce_port *settings = list_add(&sample->roce.ports);
	struct roce_link *link;

	record_copy(&roce_port_record, settings, usual.roce.ports.items);
	replace(&settings->device, xstrdup(port->device));
	link = settings->links.items;
	link->mtu = nic->mtu;
	link->pfc.priorities = nic->pfc;
	if (nic->in_pod) {
		link->pfc.unknown = xstrdup(ELSEWHERE);
		link->dcbx.unknown = xstrdup(ELSEWHERE);
	}
}

static void read_port(struct host_sample *sample, const struct nic *nic, u64 function)
{
	struct port *port = list_add(&sample->ports);
	struct lower_netdev *lower;

	record_copy(&port_record, port, usual.ports.items);
	replace(&port->device, xasprintf("mlx5_%llu", nic->device_name + 1000 * function));
	replace(&port->netdev, xasprintf("eth%llu", nic->netdev_name + 1000 * function));
	replace(&port->pci, xasprintf("0000:%02td:00.%llu", nic - nics + 1, function));
	replace(&port->fec.unknown, NULL);
	port->index = nic->index + 1000 * function;
	port->is_virtual = function;
	port->best_mbits = 0;
	port->fec.modes = nic->fec;
	port->rate.mbits = nic->mbits;
	port->reconfig.notes = nic->notes;
	port->reconfig.unit_runs = nic->unit_runs;

	lower = port->link.lowers.items;
	replace(&lower->name, xstrdup(port->netdev));
	lower->up = nic->has_carrier && !function;
	lower->disabled = !nic->is_open || function;
	if (!lower->up) {
		port->link.state = LINK_DOWN;
		port->rate.unknown = xstrdup("the link is down");
	}
	if (nic->in_pod)
		free(port->link.lowers.items[--port->link.lowers.count].name);
	read_counters(port, nic);
	if (!function)
		read_settings(sample, port, nic);
}

static bool has(const struct health *health, enum severity severity)
{
	for_each(finding, &health->findings)
		if (finding->rule->severity == severity)
			return true;
	return false;
}

static void expect(bool holds, const char *what)
{
	if (!holds)
		fprintf(stderr, "%s\n", history);
	check(holds, __FILE__, __LINE__, what);
}

/* One run of the Slurm script. Returns whether it found a fault. */
static bool check_health(void)
{
	struct roce_config configs[NICS * 3];
	struct roce_profile profile = {};
	struct health_demand demand = { NICS, .configs = configs, .profile = &profile };
	struct host_sample sample = {};
	struct doctor_report report;
	struct health health;
	bool is_fault;

	pass_time(1);
	sample.host.uptime = now;
	for (size_t i = 0; i < ARRAY_SIZE(configs); i++) {
		configs[i] = roce_config_empty();
		configs[i].priority = 3;
	}
	for (const struct nic *nic = nics; nic < nics + NICS; nic++)
		for (u64 function = 0; nic->is_loaded && function <= nic->functions; function++)
			read_port(&sample, nic, function);
	sample_compare(&sample, &last.ports);
	ports_add_gone(&sample.ports, &last.ports, false);
	host_sample_free(&last);
	last = sample;

	health = health_judge(&sample, &(struct kernel_log){}, &demand);
	report = doctor_judge(&sample, configs, NULL);
	append(&history, "\n  check at %llu:", now);
	for_each(finding, &health.findings)
		append(&history, " [%s] %s;", finding->rule->name, finding->message);
	is_fault = has(&health, SEVERITY_ERROR);
	expect(!is_fault || !report.healthy, "the doctor finds what drains");
	expect(health.findings.count || report.healthy, "health names what the doctor finds");

	if (health_needs_repair(&health))
		node = DRAINED;
	else if (node != DRAINED && (is_fault || !has(&health, SEVERITY_UNKNOWN)))
		node = is_fault ? DRAINED_FOR_NOW : IN_SERVICE;
	doctor_report_free(&report);
	findings_free(&health.findings);
	return is_fault;
}

/* The check can fall into the middle of anything. */
static void meanwhile(bool must_stay_in_service)
{
	pass_time(below(3000));
	if (!below(3))
		expect(!check_health() || !must_stay_in_service, "the node stays in service");
}

static void close_netdev(struct nic *nic)
{
	nic->is_open = false;
	set_carrier(nic, false);
	if (closing_drops_link)
		drop_link(nic);
}

/* Without a link, mlx5e_update_carrier() calls netif_carrier_event(). */
static void open_netdev(struct nic *nic)
{
	nic->is_open = true;
	if (nic->trained_at == NONE)
		retrain(nic);
	nic->carrier_downs += now < nic->trained_at;
	nic->carrier_ups += now < nic->trained_at;
	pass_time(0);
}

static void write_pfc(struct nic *nic, u64 pfc)
{
	nic->notes++;
	meanwhile(true);
	nic->pfc = pfc;
	retrain(nic);
	meanwhile(true);
	nic->notes++;
}

/* Names are given out in the order of probing, and then udev starts the unit. */
static void load_driver(struct nic *nic)
{
	u64 name = names++;

	*nic = (struct nic){
		indexes++, name, name, .is_loaded = true, .unit_runs = true,
		.trained_at = NONE, .mtu = 4200, .mbits = 100000, .notes = nic->notes,
		.flaps = nic->flaps + 1, .fatal_errors = nic->fatal_errors,
	};
}

static void set_up(struct nic *nic)
{
	meanwhile(true);
	open_netdev(nic);
	write_pfc(nic, LOSSLESS);
	nic->unit_runs = false;
}

static void boot(struct nic *unused)
{
	host_sample_free(&last);
	last = (struct host_sample){};
	memset(nics, 0, sizeof(nics));
	now = 20000 + below(3ULL * MINUTE);
	for (struct nic *nic = nics; nic < nics + NICS; nic++)
		load_driver(nic);
	for (struct nic *nic = nics; nic < nics + NICS; nic++)
		set_up(nic);
}

static void reload(struct nic *nic)
{
	nic->is_loaded = false;
	meanwhile(false);
	load_driver(nic);
	set_up(nic);
}

static void tune(struct nic *nic)
{
	for (u64 i = 0, count = 1 + below(5); i < count; i++) {
		set_carrier(nic, false);
		pass_time(0);
		meanwhile(true);
	}
}

static void change_mtu(struct nic *nic)
{
	nic->mtu = nic->mtu == 4200 ? 9000 : 4200;
	tune(nic);
}

static void change_fec(struct nic *nic)
{
	nic->fec++;
	retrain(nic);
	meanwhile(true);
}

/* A write that fails is taken back, and leaves no change to see. */
static void apply(struct nic *nic)
{
	u64 pfc = nic->pfc;

	write_pfc(nic, pfc ^ BIT(5));
	if (below(2))
		write_pfc(nic, pfc);
}

static void rename_netdev(struct nic *nic)
{
	close_netdev(nic);
	meanwhile(false);
	nic->netdev_name = names++;
	open_netdev(nic);
}

static void swap_device_names(struct nic *nic)
{
	u64 name = nics->device_name;

	nics->device_name = nic->device_name;
	nic->device_name = name;
}

static void create_functions(struct nic *nic)
{
	nic->functions = below(3);
}

static void visit_pod(struct nic *nic)
{
	for (int i = 0; i < 2; i++) {
		close_netdev(nic);
		nic->in_pod = !nic->in_pod;
		meanwhile(false);
		open_netdev(nic);
		pass_time(MINUTE / 2);
		meanwhile(false);
	}
	/* A round trip between two checks then looks like a flap, and drains until the next. */
	if (closing_drops_link)
		check_health();
}

/* As stock's sum does while a bound set is released */
static void dip(struct nic *nic)
{
	u64 total = nic->timeouts;

	nic->timeouts = 0;
	meanwhile(true);
	nic->timeouts = total;
}

static void pull_cable(struct nic *nic)
{
	drop_link(nic);
}

static void corrupt(struct nic *nic)
{
	nic->bad_bits += 10000000;
}

static void fail_firmware(struct nic *nic)
{
	nic->fatal_errors++;
	load_driver(nic);
	open_netdev(nic);
}

static void lose_rate(struct nic *nic)
{
	nic->mbits /= 2;
	retrain(nic);
}

#define ACTION(function)	{ #function, function }

static const struct action {
	const char *name;
	void (*take)(struct nic *nic);
} administration[] = {
	ACTION(boot), ACTION(reload), ACTION(tune), ACTION(change_mtu), ACTION(change_fec),
	ACTION(apply), ACTION(rename_netdev), ACTION(swap_device_names), ACTION(create_functions),
	ACTION(visit_pod), ACTION(dip),
}, faults[] = {
	ACTION(retrain), ACTION(pull_cable), ACTION(corrupt), ACTION(fail_firmware),
	ACTION(lose_rate),
};

static void take(const struct action *action)
{
	u64 index = below(NICS);

	append(&history, "\n%s %llu", action->name, index);
	action->take(&nics[index]);
}

static void settle(void)
{
	for (int i = 0; i < 2; i++) {
		pass_time(MINUTE);
		check_health();
	}
	expect(node == IN_SERVICE, "a good node is not left drained");
}

static void run_seed(unsigned int first)
{
	seed = first;
	closing_drops_link = first % 2;
	replace(&history, xasprintf("seed %u", first));
	node = IN_SERVICE;
	boot(NULL);
	for (int step = 0; step < STEPS; step++) {
		pass_time(MINUTE / 2);
		if (node != IN_SERVICE || !below(4))
			settle();
		if (below(8)) {
			take(&administration[below(ARRAY_SIZE(administration))]);
			continue;
		}
		settle();
		take(&faults[below(ARRAY_SIZE(faults))]);
		pass_time(MINUTE);
		expect(check_health() && node == DRAINED, "a fault drains the node");
		node = IN_SERVICE;
		boot(NULL);
	}
	settle();
}

int main(void)
{
	char *path = xasprintf("%s/host-v2.json", getenv("VECTORS")), *why = NULL;

	CHECK(!host_sample_load(&usual, path, &why));
	record_free(&qp_list_record, &usual.ports.items->qps);
	usual.ports.items->qps = (struct qp_list){};
	for (unsigned int i = 1; i <= SEEDS; i++)
		run_seed(i);
	free(path);
	return 0;
}
