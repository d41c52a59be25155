// SPDX-License-Identifier: GPL-2.0
/*
 * Preloaded beneath libibumad, this stands in for the kernel: sysfs is a tree in
 * $OPA_SIM, and umad0 behaves as drivers/infiniband/core/user_mad.c does. A
 * request with a wrong address gets no reply. Others are logged in "requests".
 */
#include <dirent.h>
#include <dlfcn.h>
#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <infiniband/verbs.h>
#include <limits.h>
#include <poll.h>
#include <rdma/ib_user_mad.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "sim.h"

#define REAL(function)	((typeof(function) *)dlsym(RTLD_NEXT, #function))

#define SYSFS		"/sys/class/infiniband"
#define PORT		SYSFS "/hfi1_0/ports/1/"
#define DEVICE		"/dev/infiniband/umad0"
#define MAX_FDS		1024
#define MAX_AGENTS	8
#define MAX_QUEUED	8
#define MAD_HEADER_SIZE	24
#define IB_MAD_SIZE	256
#define OPA_MAD_SIZE	2048
#define CLASS_SA	0x03
#define CLASS_DIRECTED	0x81

struct packet {
	struct ib_user_mad_hdr header;
	struct sim_mad mad;
};

static struct device {
	bool open;
	struct ib_user_mad_reg_req2 agents[MAX_AGENTS];
	unsigned int agent_count;
	struct packet queue[MAX_QUEUED];
	unsigned int queued;
} devices[MAX_FDS];

const char *sim_path(const char *format, ...)
{
	static char path[PATH_MAX];
	int length = snprintf(path, sizeof(path), "%s/", getenv("OPA_SIM"));
	va_list args;

	va_start(args, format);
	vsnprintf(path + length, sizeof(path) - length, format, args);
	va_end(args);
	return path;
}

unsigned long sim_number(const char *path)
{
	FILE *file = fopen(path, "r");
	char text[32] = "";

	if (!file)
		return 0;
	if (!fgets(text, sizeof(text), file))
		*text = '\0';
	fclose(file);
	return strtoul(text, NULL, 0);
}

static struct device *device_of(int fd)
{
	return fd >= 0 && fd < MAX_FDS && devices[fd].open ? &devices[fd] : NULL;
}

/* No real adapter is ever reached. */
static const char *redirect(const char *path)
{
	if (!strncmp(path, SYSFS, strlen(SYSFS)) || strstr(path, "/dev/infiniband/") == path)
		return sim_path("%s", path);
	return path;
}

static int failure(int error)
{
	errno = error;
	return -1;
}

int open(const char *path, int flags, ...)
{
	mode_t mode = 0;
	va_list args;
	int fd;

	va_start(args, flags);
	if (flags & O_CREAT)
		mode = va_arg(args, mode_t);
	va_end(args);

	fd = REAL(open)(redirect(path), flags, mode);
	if (fd >= 0 && fd < MAX_FDS && !strcmp(path, DEVICE))
		devices[fd] = (struct device){ .open = true };
	return fd;
}

int close(int fd)
{
	struct device *device = device_of(fd);

	if (device) {
		while (device->queued)
			free(device->queue[--device->queued].mad.bytes);
		device->open = false;
	}
	return REAL(close)(fd);
}

DIR *opendir(const char *path)
{
	return REAL(opendir)(redirect(path));
}

ssize_t readlink(const char *path, char *target, size_t size)
{
	return REAL(readlink)(redirect(path), target, size);
}

int scandir(const char *path, struct dirent ***list, int (*filter)(const struct dirent *),
	    int (*compare)(const struct dirent **, const struct dirent **))
{
	return REAL(scandir)(redirect(path), list, filter, compare);
}

int ioctl(int fd, unsigned long request, ...)
{
	struct device *device = device_of(fd);
	struct ib_user_mad_reg_req2 *agent;
	va_list args;

	va_start(args, request);
	agent = va_arg(args, void *);
	va_end(args);

	if (!device)
		return REAL(ioctl)(fd, request, agent);
	if (request == IB_USER_MAD_ENABLE_PKEY || request == IB_USER_MAD_UNREGISTER_AGENT)
		return 0;
	if (request != IB_USER_MAD_REGISTER_AGENT2 || device->agent_count == MAX_AGENTS)
		return failure(EINVAL);
	agent->id = device->agent_count;
	device->agents[device->agent_count++] = *agent;
	return 0;
}

static struct sim_mad copy_of(const uint8_t *bytes, size_t size)
{
	return (struct sim_mad){ memcpy(malloc(size), bytes, size), size };
}

static void enqueue(struct device *device, struct packet packet)
{
	if (device->queued == MAX_QUEUED)
		abort();
	packet.header.length = sizeof(packet.header) + packet.mad.size;
	device->queue[device->queued++] = packet;
}

/* opasaquery tells an HFI from an InfiniBand adapter by the base version in NodeInfo. */
static struct sim_mad node_info(const uint8_t *request)
{
	struct sim_mad reply = copy_of(request, IB_MAD_SIZE);

	reply.bytes[3] |= 0x80;
	reply.bytes[64] = 0x80;
	return reply;
}

/* opa-fm's sa_main.c drops any other request that lacks the full key. */
static bool key_suffices(unsigned long key, const uint8_t *mad)
{
	static const uint8_t open_to_all[] = {
		0x01, 0x02, 0x03, 0x11, 0x31, 0x35, 0x38, 0x3a, 0x89, 0xf3
	};

	return key == 0xffff ||
	       (key == 0x7fff && memchr(open_to_all, mad[17], sizeof(open_to_all)));
}

static bool reaches_sa(const struct ib_user_mad_hdr *to, const struct ib_user_mad_reg_req2 *agent,
		       const uint8_t *mad)
{
	return agent->mgmt_class == CLASS_SA && agent->mgmt_class_version == mad[2] &&
	       agent->rmpp_version == 1 && !agent->flags &&
	       be16toh(to->lid) == sim_number(sim_path(PORT "sm_lid")) &&
	       to->sl == sim_number(sim_path(PORT "sm_sl")) &&
	       be32toh(to->qpn) == 1 && be32toh(to->qkey) == 0x80010000 &&
	       key_suffices(sim_number(sim_path(PORT "pkeys/%u", to->pkey_index)), mad);
}

static void log_request(const uint8_t *mad, size_t size)
{
	FILE *log = fopen(sim_path("requests"), "a");

	if (!log)
		abort();
	for (size_t i = 0; i < size; i++)
		fprintf(log, "%02x", i / 8 == 1 ? 0 : mad[i]);	/* no transaction id */
	fputc('\n', log);
	fclose(log);
}

/* With the file "stale", a late and empty reply to some other request comes first. */
static struct sim_mad ask_sa(struct device *device, const struct ib_user_mad_hdr *header,
			     const uint8_t *mad, size_t size)
{
	log_request(mad, size);
	if (sim_number(sim_path("stale"))) {
		struct packet stale = { *header, copy_of(mad, SIM_HEADER_SIZE) };

		stale.mad.bytes[3] |= 0x80;
		stale.mad.bytes[15] ^= 0x40;
		enqueue(device, stale);
	}
	return sim_answer(mad, size);
}

ssize_t write(int fd, const void *buffer, size_t count)
{
	const struct ib_user_mad_hdr *header = buffer;
	const uint8_t *mad = (const uint8_t *)(header + 1);
	struct device *device = device_of(fd);
	size_t size = count - sizeof(*header);
	struct packet reply;

	if (!device)
		return REAL(write)(fd, buffer, count);
	if (size < SIM_HEADER_SIZE || size > OPA_MAD_SIZE || header->id >= device->agent_count)
		return failure(EINVAL);

	reply = (struct packet){ *header };
	if (mad[1] == CLASS_DIRECTED)
		reply.mad = node_info(mad);
	else if (reaches_sa(header, &device->agents[header->id], mad))
		reply.mad = ask_sa(device, header, mad, size);

	/* A request that timed out comes back, with only its header. */
	if (!reply.mad.bytes) {
		reply.mad = copy_of(mad, MAD_HEADER_SIZE);
		reply.header.status = ETIMEDOUT;
	}
	/* The upper half of the transaction id is the kernel's. */
	memset(reply.mad.bytes + 8, 0x17, 4);
	enqueue(device, reply);
	return count;
}

ssize_t read(int fd, void *buffer, size_t count)
{
	struct device *device = device_of(fd);
	struct packet *next;
	ssize_t length;

	if (!device)
		return REAL(read)(fd, buffer, count);
	if (!device->queued)
		return failure(EAGAIN);

	/* The first segment must fit. If the rest does not, the MAD stays queued. */
	next = device->queue;
	length = next->header.length;
	if (count < (size_t)length && count < sizeof(next->header) + OPA_MAD_SIZE)
		return failure(EINVAL);
	memcpy(buffer, &next->header, sizeof(next->header));
	memcpy(buffer + sizeof(next->header), next->mad.bytes,
	       count < (size_t)length ? OPA_MAD_SIZE : next->mad.size);
	if (count < (size_t)length)
		return failure(ENOSPC);

	free(next->mad.bytes);
	memmove(next, next + 1, --device->queued * sizeof(*next));
	return length;
}

int poll(struct pollfd *fds, nfds_t count, int timeout)
{
	struct device *device = count == 1 ? device_of(fds->fd) : NULL;

	if (!device)
		return REAL(poll)(fds, count, timeout);
	fds->revents = device->queued ? POLLIN : 0;
	return device->queued > 0;
}

/* opasaquery opens the verbs device too, only to wait for events. */
struct ibv_device **(ibv_get_device_list)(int *count)
{
	static struct ibv_device hfi = { .name = "hfi1_0" }, *list[] = { &hfi, NULL };

	*count = 1;
	return list;
}

void ibv_free_device_list(struct ibv_device **list)
{
}

struct ibv_context *ibv_open_device(struct ibv_device *device)
{
	static struct ibv_context context;

	context.async_fd = eventfd(0, 0);
	return &context;
}

int ibv_close_device(struct ibv_context *context)
{
	return close(context->async_fd);
}
