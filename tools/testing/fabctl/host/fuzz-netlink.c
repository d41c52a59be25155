// SPDX-License-Identifier: GPL-2.0
/* The input is the kernel's reply. No dump succeeds without an end that says so. */

#include <errno.h>
#include <rdma/rdma_netlink.h>

#include "kernel/nldev.h"
#include "unit.h"

static const u8 *input;
static size_t input_size;
static bool delivered;

ssize_t mnl_socket_sendto(const struct mnl_socket *socket, const void *request, size_t size)
{
	delivered = false;
	return size;
}

ssize_t mnl_socket_recvfrom(const struct mnl_socket *socket, void *buffer, size_t size)
{
	errno = ENOBUFS;
	if (delivered || input_size > size)
		return -1;
	delivered = true;
	memcpy(buffer, input, input_size);
	return input_size;
}

/* The bytes of the whole messages. libmnl trusts the kernel to send no others. */
static size_t framed_size(const u8 *data, size_t size)
{
	size_t at = 0;
	u32 length;

	for (; size - at >= NLMSG_HDRLEN; at += length) {
		memcpy(&length, data + at, sizeof(length));
		if (length < NLMSG_HDRLEN || length > size - at || length % NLMSG_ALIGNTO)
			break;
	}
	return at;
}

static bool is_input(const char *name)
{
	return memmem(input, input_size, name, strlen(name) + 1);
}

static void take_device(const struct nldev_device *device, void *context)
{
	CHECK(is_input(device->name));
}

static void take_counter(const char *name, u64 value, void *context)
{
	CHECK(is_input(name));
	CHECK(memmem(input, input_size, &value, sizeof(value)));
}

static bool has_good_end(const struct netlink *nl)
{
	const struct nlmsghdr *message = (const struct nlmsghdr *)nl->buffer;
	int left = input_size;

	for (; mnl_nlmsg_ok(message, left); message = mnl_nlmsg_next(message, &left))
		if (message->nlmsg_type == NLMSG_DONE || message->nlmsg_type == NLMSG_ERROR)
			return !*(const int *)mnl_nlmsg_get_payload(message);
	return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct netlink nl = {};
	int error;

	input = data;
	input_size = framed_size(data, size);
	error = nldev_devices(&nl, take_device, NULL);
	CHECK(error < 0 || has_good_end(&nl));
	free(netlink_error(&nl, error));
	CHECK(nldev_counters(&nl, 0, 1, take_counter, NULL) <= 0);
	return 0;
}
