// SPDX-License-Identifier: GPL-2.0
/*
 * usage: sendframe NETDEV BYTE...
 *
 * Send one Ethernet frame, whose bytes are given in hexadecimal.
 */
#include <err.h>
#include <net/ethernet.h>
#include <net/if.h>
#include <netpacket/packet.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "ctl.h"

int main(int argc, char **argv)
{
	struct sockaddr_ll to = { .sll_family = AF_PACKET };
	int fd = socket(AF_PACKET, SOCK_RAW, 0), i;
	uint8_t frame[ETH_FRAME_LEN];

	if (argc < 3 || argc - 2 > ETH_FRAME_LEN)
		errx(EXIT_USAGE, "usage: sendframe NETDEV BYTE...");
	for (i = 2; i < argc; i++)
		frame[i - 2] = strtoul(argv[i], NULL, 16);

	to.sll_ifindex = if_nametoindex(argv[1]);
	if (sendto(fd, frame, argc - 2, 0, (struct sockaddr *)&to, sizeof(to)) < 0)
		err(EXIT_FAILURE, "cannot send on %s", argv[1]);
	return EXIT_SUCCESS;
}
