// SPDX-License-Identifier: GPL-2.0
/*
 * usage: flows TOPOLOGY SECONDS SEED <TRAFFIC
 *
 * Send packets through the fat tree of an ibsim topology, and print the commands that
 * raise its counters from 0 by what SECONDS of that would count. It shares nothing with
 * fabctl, and knows of no root: waits come about because buffers fill.
 *
 * Each input has one buffer, shared by a queue for each output. An output takes turns
 * among its inputs, and sends at its link's rate while the far buffer has room. If that
 * has none, it waits. Routes are shortest paths, spread by destination as OpenSM's are.
 *
 * The lines of TRAFFIC, in which a share is of a healthy link's rate:
 *
 *   flow FROM TO SHARE	a host offers that much to another
 *   mix SHARE		each host does so to one other, which no second host chooses
 *   drain HOST SHARE	it takes in no more than that
 */

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUFFER		24	/* packets */
#define WARM_UP		1500	/* in the times of a packet on a healthy link */
#define SLOTS		1500
#define LANES		4
#define HEAD_LIFETIME	0.27	/* seconds, which is far longer than what is simulated */
#define MAX_NODES	16384
#define MAX_PORTS	32768
#define NAME_SIZE	32

/* Above what the MADs of a test add, so that no counter falls when it is set */
#define FLOOR		1000000

struct packet {
	int target, exit;
};

struct port {
	int node, number, peer, lanes;
	char far_name[NAME_SIZE];
	int far_number;
	double lane_gbps, tokens;
	struct packet buffer[BUFFER];	/* of what has arrived here, oldest first */
	int held;
	int queued, turn;		/* of the packets that want to leave here */
	double sent, waited;
};

struct node {
	char name[NAME_SIZE];
	bool is_switch;
	int first, count;		/* of its ports */
	double drain, drained;
	uint8_t *distances;		/* of each node from this switch */
};

struct flow {
	int from, to;
	double share, due;
};

static struct node nodes[MAX_NODES];
static struct port ports[MAX_PORTS];
static struct flow flows[MAX_PORTS];
static int node_count, port_count, flow_count, host_count;

static void __attribute__((noreturn)) die(const char *what, const char *text)
{
	fprintf(stderr, "flows: %s: %s\n", what, text);
	exit(1);
}

static int node_named(const char *name)
{
	for (int i = 0; i < node_count; i++)
		if (!strcmp(nodes[i].name, name))
			return i;
	die("no such node", name);
}

/* A link is 4X SDR, unless w=1 makes it 1X or e=7 HDR. */
static void read_line(const char *line)
{
	struct port *port = &ports[port_count];
	struct node *node = &nodes[node_count];
	char type[8];

	if (node_count == MAX_NODES || port_count == MAX_PORTS)
		die("too large a topology", line);
	if (sscanf(line, "%7[A-Za-z] %*d \"%31[^\"]\"", type, node->name) == 2) {
		node->is_switch = !strcmp(type, "Switch");
		node->first = port_count;
		node->drain = 1;
		host_count += !node->is_switch;
		node_count++;
	} else if (sscanf(line, "[%d] \"%31[^\"]\"[%d]", &port->number, port->far_name,
			  &port->far_number) == 3) {
		port->node = node_count - 1;
		port->lanes = strstr(line, "w=1") ? 1 : LANES;
		port->lane_gbps = strstr(line, "e=7") ? 50 : 2;
		nodes[port->node].count++;
		port_count++;
	}
}

/* The hosts come first, and a node's ports count from 1 without a hole. */
static void read_topology(const char *path)
{
	FILE *file = fopen(path, "r");
	char line[128];

	if (!file)
		die("cannot read", path);
	while (fgets(line, sizeof(line), file))
		read_line(line);
	fclose(file);
	for (struct port *port = ports; port < ports + port_count; port++)
		port->peer = nodes[node_named(port->far_name)].first + port->far_number - 1;
}

static int far_node(int port)
{
	return ports[ports[port].peer].node;
}

/* They count from 1. */
static const uint8_t *distances_from(int start)
{
	static int queue[MAX_NODES];
	uint8_t *distances = nodes[start].distances;
	int count = 1;

	if (distances)
		return distances;
	distances = calloc(MAX_NODES, 1);
	if (!distances)
		die("out of memory", "routes");
	nodes[start].distances = distances;
	distances[start] = 1;
	queue[0] = start;
	for (int i = 0; i < count; i++) {
		const struct node *node = &nodes[queue[i]];

		for (int port = node->first; port < node->first + node->count; port++) {
			if (distances[far_node(port)])
				continue;
			distances[far_node(port)] = distances[queue[i]] + 1;
			queue[count++] = far_node(port);
		}
	}
	return distances;
}

/* Each level up takes the next digit of the target's number. */
static int route(int at, int target)
{
	int last = ports[nodes[target].first].peer, choices[256], count = 0;
	const uint8_t *distances = distances_from(ports[last].node);
	const struct node *node = &nodes[at];

	if (at == ports[last].node)
		return last;
	for (int port = node->first; port < node->first + node->count; port++)
		if (distances[far_node(port)] < distances[at])
			choices[count++] = port;
	if (!count)
		die("cannot reach", nodes[target].name);
	return choices[(nodes[far_node(node->first)].is_switch ? target / count : target) % count];
}

static double chance(void)
{
	return (double)random() / RAND_MAX;
}

static void add_flow(int from, int to, double share)
{
	if (flow_count == MAX_PORTS)
		die("too many flows from", nodes[from].name);
	if (from != to)
		flows[flow_count++] = (struct flow){ from, to, share, chance() };
}

static void add_mix(double share)
{
	static int targets[MAX_NODES];

	for (int i = 0; i < host_count; i++) {
		int other = random() % (i + 1);

		targets[i] = targets[other];
		targets[other] = i;
	}
	for (int i = 0; i < host_count; i++)
		add_flow(i, targets[i], share);
}

static void read_traffic(void)
{
	char line[128], from[NAME_SIZE], to[NAME_SIZE];
	double share;

	while (fgets(line, sizeof(line), stdin)) {
		if (sscanf(line, "flow %31s %31s %lf", from, to, &share) == 3)
			add_flow(node_named(from), node_named(to), share);
		else if (sscanf(line, "mix %lf", &share) == 1)
			add_mix(share);
		else if (sscanf(line, "drain %31s %lf", to, &share) == 2)
			nodes[node_named(to)].drain = share;
		else
			die("bad traffic", line);
	}
}

static void store(struct port *port, int target, int exit)
{
	port->buffer[port->held++] = (struct packet){ target, exit };
	ports[exit].queued++;
}

/* A host's own packets stand in one buffer, for which its flows compete. */
static struct port sources[MAX_NODES];

static void offer(void)
{
	int first = flow_count ? random() % flow_count : 0;

	for (int i = 0; i < flow_count; i++) {
		struct flow *flow = &flows[(first + i) % flow_count];

		if (flow->due < BUFFER)
			flow->due += flow->share;
		if (flow->due < 1 || sources[flow->from].held == BUFFER)
			continue;
		flow->due--;
		store(&sources[flow->from], flow->to, nodes[flow->from].first);
	}
}

/* The target of its oldest packet for that exit, or -1 */
static int take(struct port *input, int exit)
{
	for (int i = 0; i < input->held; i++) {
		int target = input->buffer[i].target;

		if (input->buffer[i].exit != exit)
			continue;
		memmove(&input->buffer[i], &input->buffer[i + 1],
			(--input->held - i) * sizeof(struct packet));
		ports[exit].queued--;
		return target;
	}
	return -1;
}

static void send_one(int exit)
{
	struct port *port = &ports[exit], *far = &ports[port->peer];
	const struct node *node = &nodes[port->node];
	int target = node->is_switch ? -1 : take(&sources[port->node], exit);

	while (target < 0) {
		port->turn = (port->turn + 1) % node->count;
		target = take(&ports[node->first + port->turn], exit);
	}
	if (nodes[far->node].is_switch)
		store(far, target, route(far->node, target));
	else
		far->held++;
}

static void run_slot(bool counted)
{
	offer();
	for (int i = 0; i < port_count; i++) {
		struct port *port = &ports[i];
		struct node *node = &nodes[port->node];

		if (!node->is_switch && port->held) {
			node->drained += node->drain;
			port->held -= node->drained >= 1;
			node->drained -= node->drained >= 1;
		}
		if (port->tokens < 1)
			port->tokens += (double)port->lanes / LANES;
		if (port->tokens < 1 || !port->queued)
			continue;
		if (ports[port->peer].held == BUFFER) {
			port->waited += counted;
			continue;
		}
		send_one(i);
		port->tokens--;
		port->sent += counted;
	}
}

/* A counter stops when it is full. */
static void set(const struct port *port, const char *counter, double value, double most)
{
	printf("PerformanceSet \"%s\"[%d] %s=%.0f\n", nodes[port->node].name, port->number, counter,
	       value < most ? value : most);
}

/* Data counts 4 bytes, and wait counts the time of a byte on one lane. */
static void print_counters(const struct port *port, double seconds)
{
	double lane_bytes = port->lane_gbps * 1e9 / 8 * seconds;
	double packet_units = lane_bytes * LANES / 4 / SLOTS;
	bool stuck = port->waited == SLOTS && !nodes[ports[port->peer].node].is_switch;

	set(port, "PortCountersExtended.PortXmitData", FLOOR + port->sent * packet_units, 1e19);
	set(port, "PortCountersExtended.PortRcvData",
	    FLOOR + ports[port->peer].sent * packet_units, 1e19);
	set(port, "PortCounters.PortXmitWait", port->waited / SLOTS * lane_bytes, UINT32_MAX);
	if (stuck)
		set(port, "PortCounters.PortXmitDiscards", seconds / HEAD_LIFETIME, UINT16_MAX);
}

int main(int argc, char **argv)
{
	if (argc != 4)
		die("usage", "flows TOPOLOGY SECONDS SEED <TRAFFIC");
	srandom(strtoul(argv[3], NULL, 10));
	read_topology(argv[1]);
	read_traffic();
	for (int slot = 0; slot < WARM_UP + SLOTS; slot++)
		run_slot(slot >= WARM_UP);
	for (int i = 0; i < port_count; i++)
		print_counters(&ports[i], strtod(argv[2], NULL));
	return 0;
}
