// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded above libibumad, this gives a host several ports. Each leads to the
 * one port that ibsim has. ./ports is read at each listing, and has a line for each:
 *
 *	ADAPTER GUID DRIVER [ethernet] [down] [no-smi] [no-gsi] [limited] [hangs]
 *
 * What else fabctl reads of /sys/class is in ./sys/class.
 *
 * Each MAD that is sent is a line of ./sent: the adapter, the class, the index of the
 * partition key, and how many are then in flight.
 */
#include <dlfcn.h>
#include <endian.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <infiniband/umad.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(function)	((typeof(function) *)dlsym(RTLD_NEXT, #function))

#define CLASSES		"/sys/class/"
#define MAX_PORTS	8
#define EXIT_SCRIPT	99
#define SM_DISABLED	(1 << 10)

static struct port {
	struct umad_device_node node;
	umad_port_t umad;
	uint16_t pkeys[2];
	char line[200], driver[32];
	int fd;
} ports[MAX_PORTS];
static int count, in_flight;

static bool is(const struct port *port, const char *word)
{
	return strstr(port->line, word);
}

static void describe(struct port *port)
{
	unsigned long long guid;

	if (sscanf(port->line, "%19s %llx %31s", port->umad.ca_name, &guid, port->driver) != 3)
		errx(EXIT_SCRIPT, "fake ports: bad line: %s", port->line);
	port->node = (struct umad_device_node){ NULL, port->umad.ca_name };
	port->pkeys[0] = 0x8001;
	port->pkeys[1] = is(port, "limited") ? 0x7fff : 0xffff;
	port->umad.portnum = 1;
	port->umad.port_guid = htobe64(guid);
	port->umad.state = is(port, "down") ? 1 : 4;
	port->umad.capmask = htobe32(is(port, "no-smi") ? SM_DISABLED : 0);
	port->umad.pkeys = port->pkeys;
	port->umad.pkeys_size = 2;
	snprintf(port->umad.link_layer, sizeof(port->umad.link_layer), "%s",
		 is(port, "ethernet") ? "Ethernet" : "InfiniBand");
}

static struct port *named(const char *name)
{
	for (int i = 0; i < count; i++)
		if (!strcmp(ports[i].umad.ca_name, name))
			return &ports[i];
	errx(EXIT_SCRIPT, "fake ports: there is no %s", name);
}

struct umad_device_node *umad_get_ca_device_list(void)
{
	FILE *script = fopen("ports", "r");

	if (!script)
		err(EXIT_SCRIPT, "ports");
	for (count = 0; count < MAX_PORTS && fgets(ports[count].line, sizeof(ports->line), script);
	     count++) {
		describe(&ports[count]);
		if (count)
			ports[count - 1].node.next = &ports[count].node;
	}
	fclose(script);
	return count ? &ports->node : NULL;
}

void umad_free_ca_device_list(struct umad_device_node *head)
{
}

int umad_get_ca(const char *name, umad_ca_t *ca)
{
	if (!strcmp(name, "ibsim0"))
		return REAL(umad_get_ca)(name, ca);
	if (is(named(name), "hangs")) {
		close(creat("asked", 0644));
		pause();
	}
	*ca = (umad_ca_t){ .numports = 1, .ports[1] = &named(name)->umad };
	return 0;
}

int umad_release_ca(umad_ca_t *ca)
{
	return strcmp(ca->ca_name, "ibsim0") ? 0 : REAL(umad_release_ca)(ca);
}

static const char *in_fake_sysfs(const char *path)
{
	return path + !strncmp(path, CLASSES, strlen(CLASSES));
}

FILE *fopen(const char *path, const char *mode)
{
	return REAL(fopen)(in_fake_sysfs(path), mode);
}

ssize_t readlink(const char *path, char *target, size_t size)
{
	char name[UMAD_CA_NAME_LEN], link[8];

	if (sscanf(path, "/sys/class/infiniband/%19[^/]/device/%7s", name, link) != 2)
		return REAL(readlink)(in_fake_sysfs(path), target, size);
	errno = ENOENT;
	return strcmp(link, "driver") ? -1 : snprintf(target, size, "../%s", named(name)->driver);
}

/* From here on, a descriptor is an index into ports[]. */
int umad_open_port(const char *name, int number)
{
	struct port *port = named(name);

	port->fd = REAL(umad_open_port)("ibsim0", 1);
	return port->fd < 0 ? port->fd : port - ports;
}

int umad_close_port(int index)
{
	return REAL(umad_close_port)(ports[index].fd);
}

int umad_register(int index, int class, int version, uint8_t rmpp, long methods[16 / sizeof(long)])
{
	if (is(&ports[index], (class & 0x7f) == 1 ? "no-smi" : "no-gsi"))
		return -EPERM;
	return REAL(umad_register)(ports[index].fd, class, version, rmpp, methods);
}

int umad_unregister(int index, int agent)
{
	return REAL(umad_unregister)(ports[index].fd, agent);
}

int umad_send(int index, int agent, void *umad, int size, int timeout, int retries)
{
	const struct ib_user_mad *packet = umad;
	FILE *log = fopen("sent", "a");

	if (!log)
		err(EXIT_SCRIPT, "sent");
	fprintf(log, "%s 0x%02x %u %d\n", ports[index].umad.ca_name, packet->data[1],
		packet->addr.pkey_index, ++in_flight);
	fclose(log);
	return REAL(umad_send)(ports[index].fd, agent, umad, size, timeout, retries);
}

int umad_recv(int index, void *umad, int *size, int timeout)
{
	int result = REAL(umad_recv)(ports[index].fd, umad, size, timeout);

	in_flight -= result >= 0;
	return result;
}
