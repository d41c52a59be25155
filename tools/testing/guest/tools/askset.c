// SPDX-License-Identifier: GPL-2.0
/*
 * usage: askset [-b BYTES] [-l] [-p] [-x COMMAND] DEVICE-INDEX [SET]
 *
 * A plain netlink client. Request that counter set of port 1, or dump all of them, and
 * print "set ID: COUNT QPs[ in parts]: NAME=VALUE..." for each, or else what went wrong.
 *
 * It asks four times on one socket, twice without NLM_F_ACK and twice with it, and reads
 * only what the protocol promises. It fails if the answers differ, or a message is
 * truncated, out of sequence or left over.
 *
 *   -b  size of the receive buffer (default: 4096, as in rdma(8))
 *   -l  print only the length of the longest message
 *   -p  peek at the size of each message first, as libnetlink does
 *   -x  ask only once, and run COMMAND when the kernel has filled the first skb
 */
#include <err.h>
#include <libmnl/libmnl.h>
#include <rdma/rdma_netlink.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ctl.h"

#define MAX_BUFFER	32768
#define MAX_EMPTY	16	/* messages in a row, before a dump counts as endless */
#define NO_SET		UINT32_MAX
#define USAGE		"usage: askset [-b BYTES] [-l] [-p] [-x COMMAND] DEVICE-INDEX [SET]"

/* Consecutive entries with one ID are the parts of one set. */
struct set {
	uint32_t id, entries, qps, last_qp;
	char values[MAX_BUFFER];
};

static uint32_t buffer_size = 4096, device, wanted = NO_SET, longest;
static const char *command;
static struct set set;
static FILE *answer;
static bool peek;
static int fd;

static const struct nlattr *find(const void *payload, size_t size, uint16_t type)
{
	const struct nlattr *attr;

	mnl_attr_for_each_payload((void *)payload, size)
		if (mnl_attr_get_type(attr) == type)
			return attr;
	errx(EXIT_FAILURE, "a reply lacks attribute %u", type);
}

static const struct nlattr *find_in(const struct nlattr *nest, uint16_t type)
{
	return find(mnl_attr_get_payload(nest), mnl_attr_get_payload_len(nest), type);
}

static void end_set(void)
{
	if (set.entries)
		fprintf(answer, "set %u: %u QPs%s:%s\n", set.id, set.qps,
			set.entries > 1 ? " in parts" : "", set.values);
	memset(&set, 0, sizeof(set));
}

static void add_qp(const struct nlattr *entry)
{
	uint32_t number = mnl_attr_get_u32(find_in(entry, RDMA_NLDEV_ATTR_RES_LQPN));

	if (set.qps++ && number <= set.last_qp)
		printf("set %u: QP %u follows QP %u\n", set.id, number, set.last_qp);
	set.last_qp = number;
}

static void add_value(const struct nlattr *entry)
{
	const struct nlattr *value = find_in(entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE);
	const struct nlattr *name = find_in(entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME);
	size_t used = strlen(set.values);

	snprintf(set.values + used, sizeof(set.values) - used, " %s=%llu", mnl_attr_get_str(name),
		 (unsigned long long)mnl_attr_get_u64(value));
}

static void add_entry(const void *payload, size_t size)
{
	uint32_t id = mnl_attr_get_u32(find(payload, size, RDMA_NLDEV_ATTR_STAT_COUNTER_ID));
	const struct nlattr *values = find(payload, size, RDMA_NLDEV_ATTR_STAT_HWCOUNTERS);
	const struct nlattr *qps = find(payload, size, RDMA_NLDEV_ATTR_RES_QP);
	const struct nlattr *entry;

	if (id != set.id)
		end_set();
	set.id = id;
	set.entries++;
	mnl_attr_for_each_nested(entry, qps)
		add_qp(entry);
	mnl_attr_for_each_nested(entry, values)
		add_value(entry);
}

/* The kernel queues each message before send() or the previous recv() returns. */
static const struct nlmsghdr *receive(uint32_t sequence)
{
	static uint32_t buffer[MAX_BUFFER / sizeof(uint32_t)];
	const struct nlmsghdr *message = (void *)buffer;
	ssize_t size;

	if (peek && recv(fd, NULL, 0, MSG_DONTWAIT | MSG_PEEK | MSG_TRUNC) < 0)
		err(EXIT_FAILURE, "cannot peek");
	size = recv(fd, buffer, buffer_size, MSG_DONTWAIT | MSG_TRUNC);
	if (size < 0)
		err(EXIT_FAILURE, "request %u lacks a message", sequence);
	if (size > buffer_size || size != message->nlmsg_len)
		errx(EXIT_FAILURE, "%zd bytes are not one message that fits the buffer", size);
	if (message->nlmsg_seq != sequence)
		errx(EXIT_FAILURE, "request %u got a reply to %u", sequence, message->nlmsg_seq);
	if (size > longest)
		longest = size;
	return message;
}

/* Of NLMSG_ERROR and NLMSG_DONE */
static int error_of(const struct nlmsghdr *message)
{
	return -*(int *)mnl_nlmsg_get_payload(message);
}

static void read_reply(uint32_t sequence, bool ack)
{
	const struct nlmsghdr *message = receive(sequence);

	if (message->nlmsg_type == NLMSG_ERROR) {
		fprintf(answer, "%s\n", strerror(error_of(message)));
		return;
	}
	add_entry(mnl_nlmsg_get_payload(message), mnl_nlmsg_get_payload_len(message));
	end_set();
	if (!ack)
		return;
	message = receive(sequence);
	if (message->nlmsg_type != NLMSG_ERROR || error_of(message))
		errx(EXIT_FAILURE, "no ACK follows the reply to request %u", sequence);
}

/* Returns false if it does not end. */
static bool read_dump(uint32_t sequence)
{
	const struct nlattr *table, *entry;
	const struct nlmsghdr *message;
	unsigned int empty = 0;

	while (empty < MAX_EMPTY) {
		message = receive(sequence);
		if (message->nlmsg_type == NLMSG_DONE || message->nlmsg_type == NLMSG_ERROR) {
			end_set();
			if (error_of(message))
				fprintf(answer, "%s\n", strerror(error_of(message)));
			return true;
		}
		table = find(mnl_nlmsg_get_payload(message), mnl_nlmsg_get_payload_len(message),
			     RDMA_NLDEV_ATTR_STAT_COUNTER);
		empty = mnl_attr_get_payload_len(table) ? 0 : empty + 1;
		mnl_attr_for_each_nested(entry, table)
			add_entry(mnl_attr_get_payload(entry), mnl_attr_get_payload_len(entry));
	}
	return false;
}

static void send_request(uint32_t sequence, bool ack)
{
	uint32_t buffer[32];
	struct nlmsghdr *request = mnl_nlmsg_put_header(buffer);

	request->nlmsg_type = RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, RDMA_NLDEV_CMD_STAT_GET);
	request->nlmsg_flags = NLM_F_REQUEST | (ack ? NLM_F_ACK : 0);
	request->nlmsg_seq = sequence;
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_DEV_INDEX, device);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_PORT_INDEX, 1);
	mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_STAT_RES, RDMA_NLDEV_ATTR_RES_QP);
	if (wanted == NO_SET)
		request->nlmsg_flags |= NLM_F_DUMP;
	else
		mnl_attr_put_u32(request, RDMA_NLDEV_ATTR_STAT_COUNTER_ID, wanted);
	if (send(fd, request, request->nlmsg_len, 0) < 0)
		err(EXIT_FAILURE, "cannot send request %u", sequence);
}

static char *ask(uint32_t sequence, bool ack)
{
	size_t size;
	char *text;

	answer = open_memstream(&text, &size);
	if (!answer)
		err(EXIT_FAILURE, "open_memstream");
	send_request(sequence, ack);
	if (command && system(command))
		errx(EXIT_FAILURE, "'%s' failed", command);
	if (wanted != NO_SET) {
		read_reply(sequence, ack);
	} else if (!read_dump(sequence)) {
		puts("endless");
		exit(EXIT_SUCCESS);
	}
	fclose(answer);
	return text;
}

int main(int argc, char **argv)
{
	bool length_only = false;
	char *first, *again;
	int option;

	while ((option = getopt(argc, argv, "b:lpx:")) != -1) {
		if (option == 'b')
			buffer_size = ctl_number(optarg, MAX_BUFFER);
		else if (option == 'l')
			length_only = true;
		else if (option == 'p')
			peek = true;
		else if (option == 'x')
			command = optarg;
		else
			errx(EXIT_USAGE, USAGE);
	}
	if (optind == argc || argc - optind > 2)
		errx(EXIT_USAGE, USAGE);
	device = ctl_number(argv[optind], UINT32_MAX);
	if (argv[optind + 1])
		wanted = ctl_number(argv[optind + 1], NO_SET - 1);

	fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_RDMA);
	if (fd < 0)
		err(EXIT_FAILURE, "cannot open a netlink socket");

	first = ask(1, false);
	for (uint32_t sequence = 2; sequence <= 4 && !command; sequence++) {
		again = ask(sequence, sequence > 2);
		if (strcmp(first, again) != 0)
			errx(EXIT_FAILURE, "the answers differ:\n%s%s", first, again);
		free(again);
	}
	if (recv(fd, NULL, 0, MSG_DONTWAIT) >= 0)
		errx(EXIT_FAILURE, "a message is left over");

	if (length_only)
		printf("%u\n", longest);
	else
		fputs(first, stdout);
	free(first);
	return EXIT_SUCCESS;
}
