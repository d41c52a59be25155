// SPDX-License-Identifier: GPL-2.0
/* Drive the qed device model from inside the guest, as firmware and a switch would. */
#include <err.h>
#include <limits.h>
#include <linux/dcbnl.h>
#include <linux/ethtool.h>
#include <linux/rtnetlink.h>
#include <linux/sockios.h>
#include <libmnl/libmnl.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "ctl.h"
#include "qedmib.h"

#define POLL_US		5000
#define POLL_TRIES	2000
#define DCB_MSG_WORDS	256

static uint32_t peek(uint32_t addr)
{
	ctl_write(QED_CTL_ADDR, addr);
	return ctl_read(QED_CTL_DATA);
}

static void poke(uint32_t addr, uint32_t val)
{
	ctl_write(QED_CTL_ADDR, addr);
	ctl_write(QED_CTL_DATA, val);
}

static void wait_for_driver(void)
{
	int i;

	for (i = 0; ctl_read(QED_CTL_BUSY); i++) {
		if (i == POLL_TRIES)
			errx(EXIT_FAILURE, "the driver does not acknowledge the event");
		usleep(POLL_US);
	}
}

static void report(const char *label, uint32_t writes_before, uint32_t updates_before)
{
	printf("%s: edpm=0x%03x writes=%u pf_updates=%u dpm=%u\n", label,
	       peek(NIG_REG_TX_EDPM_CTRL), ctl_read(QED_CTL_EDPM_WRITES) - writes_before,
	       ctl_read(QED_CTL_PF_UPDATES) - updates_before, peek(DORQ_REG_PF_DPM_ENABLE));
}

static void announce_mib(char **args)
{
	uint32_t writes = ctl_read(QED_CTL_EDPM_WRITES), updates = ctl_read(QED_CTL_PF_UPDATES);
	const char *forced_seq = getenv("SEQ");
	uint32_t base, seq, words[MIB_WORDS];
	struct mib_settings mib;
	unsigned int i;

	mib_parse(&mib, args + 1);
	base = mib.remote ? REMOTE_MIB : OPERATIONAL_MIB;
	seq = forced_seq ? ctl_number(forced_seq, UINT32_MAX) : peek(base + MIB_PREFIX_SEQ) + 1;
	mib_encode(&mib, seq, words);
	for (i = 0; i < MIB_WORDS; i++)
		poke(base + i * 4, words[i]);

	ctl_write(QED_CTL_EVENT, mib.remote ? QED_EVENT_REMOTE_MIB : QED_EVENT_OPERATIONAL_MIB);
	wait_for_driver();
	if (!mib.quiet)
		report(args[0], writes, updates);
}

static struct nlmsghdr *dcb_request(uint32_t buf[DCB_MSG_WORDS], uint8_t cmd, const char *netdev)
{
	struct nlmsghdr *msg = mnl_nlmsg_put_header(buf);
	struct dcbmsg *dcb = mnl_nlmsg_put_extra_header(msg, sizeof(*dcb));

	msg->nlmsg_type = RTM_SETDCB;
	msg->nlmsg_flags = NLM_F_REQUEST;
	dcb->cmd = cmd;
	if (strlen(netdev) >= IF_NAMESIZE)
		errx(EXIT_USAGE, "the device's name is too long");
	mnl_attr_put_strz(msg, DCB_ATTR_IFNAME, netdev);
	return msg;
}

static void dcb_send(const struct nlmsghdr *msg)
{
	struct mnl_socket *sock = mnl_socket_open(NETLINK_ROUTE);
	uint32_t reply[DCB_MSG_WORDS];
	ssize_t len;

	if (!sock || mnl_socket_sendto(sock, msg, msg->nlmsg_len) < 0)
		err(EXIT_FAILURE, "netlink");
	len = mnl_socket_recvfrom(sock, reply, sizeof(reply));
	if (len < 0 || mnl_cb_run(reply, len, 0, 0, NULL, NULL) < 0)
		err(EXIT_FAILURE, "the DCB request failed");
	mnl_socket_close(sock);
}

/* Only DCB_CMD_SET_ALL makes qed send its settings, and dcb(8) never asks for it. */
static void commit(char **args)
{
	uint32_t buf[DCB_MSG_WORDS];
	struct nlmsghdr *msg = dcb_request(buf, DCB_CMD_SET_ALL, args[0] ?: "eth0");

	mnl_attr_put_u8(msg, DCB_ATTR_SET_ALL, 1);
	dcb_send(msg);
	wait_for_driver();
}

/* dcb(8) speaks only IEEE, and the driver has another function for CEE. */
static void add_cee_app(char **args)
{
	uint32_t buf[DCB_MSG_WORDS];
	struct nlmsghdr *msg = dcb_request(buf, DCB_CMD_SAPP, args[2] ?: "eth0");
	struct nlattr *app = mnl_attr_nest_start(msg, DCB_ATTR_APP);

	mnl_attr_put_u8(msg, DCB_APP_ATTR_IDTYPE, DCB_APP_IDTYPE_ETHTYPE);
	mnl_attr_put_u16(msg, DCB_APP_ATTR_ID, ctl_number(args[0], UINT16_MAX));
	mnl_attr_put_u8(msg, DCB_APP_ATTR_PRIORITY, ctl_number(args[1], UINT8_MAX));
	mnl_attr_nest_end(msg, app);
	dcb_send(msg);
}

/* ethtool(8) reads the flags first, and changes only those that it is told to. */
static void set_private_flags(char **args)
{
	struct ethtool_value flags = { ETHTOOL_SPFLAGS, ctl_number(args[0], UINT32_MAX) };
	struct ifreq request = { .ifr_name = "eth0", .ifr_data = (void *)&flags };
	int sock = socket(AF_INET, SOCK_DGRAM, 0);

	if (sock < 0 || ioctl(sock, SIOCETHTOOL, &request))
		err(EXIT_FAILURE, "cannot set the private flags");
	close(sock);
}

static void show(char **args)
{
	wait_for_driver();
	report(args[0], 0, 0);
}

static void read_word(char **args)
{
	printf("%#x\n", peek(ctl_number(args[0], UINT32_MAX)));
}

static void write_word(char **args)
{
	poke(ctl_number(args[0], UINT32_MAX), ctl_number(args[1], UINT32_MAX));
}

static void raise_event(char **args)
{
	uint32_t event = ctl_number(args[0], QED_EVENT_MAX - 1);

	ctl_write(QED_CTL_EVENT, event);

	/* A driver in recovery masks its interrupts, maybe for good. */
	if (event != QED_EVENT_RECOVERY)
		wait_for_driver();
}

static void show_loads(char **args)
{
	printf("%u\n", ctl_read(QED_CTL_LOADS));
}

static void set_mode(char **args)
{
	ctl_write(QED_CTL_MODE,
		  (ctl_number(args[0], 1) ? QED_MODE_NOTIFY : 0) |
		  (ctl_number(args[1], 1) ? 0 : QED_MODE_NOT_FIRST_PF) |
		  ctl_number(args[2], QED_MODE_RDMA_MAX) << QED_MODE_RDMA_SHIFT);
}

static void power_cycle(char **args)
{
	ctl_write(QED_CTL_POWER, 0);
}

static const struct ctl_command commands[] = {
	{ "mib", "LABEL [SETTING...] [APP...]", 1, INT_MAX, announce_mib,
	  "announce an operational DCBX table, and report what the driver did\n"
	  "\tSETTING: ver=1 (IEEE; 2 CEE, 4 static, 0 off), pfc=0x08, maxtc=4,\n"
	  "\t  tc=0x01234567 (a class for each priority, 0 first), n=COUNT (claim so\n"
	  "\t  many entries), torn (sequence numbers that differ), remote (the peer's\n"
	  "\t  table instead), quiet\n"
	  "\tAPP: roce: v2: eth: iscsi: fcoe: other: or fill: and a bitmap of\n"
	  "\t  priorities, or raw:WORD. $SEQ sets the sequence number." },
	{ "commit", "[NETDEV]", 0, 1, commit, "make the driver send its DCB settings (eth0)" },
	{ "cee-app", "ETHERTYPE BITMAP [NETDEV]", 2, 3, add_cee_app, "set an APP entry by CEE" },
	{ "flags", "MASK", 1, 1, set_private_flags, "write all private flags of eth0 at once" },
	{ "show", "LABEL", 1, 1, show, "report the registers, and the totals since power-on" },
	{ "rd", "ADDRESS", 1, 1, read_word, "read a register or the firmware's memory" },
	{ "wr", "ADDRESS VALUE", 2, 2, write_word, "write one, behind the driver's back" },
	{ "event", "N", 1, 1, raise_event, "raise 4 (remote MIB), 5 (MIB), 6 (recovery)..." },
	{ "loads", "", 0, 0, show_loads, "count the completed driver loads" },
	{ "mode", "NOTIFY FIRST_PF RDMA", 3, 3, set_mode, "set these options for the next load" },
	{ "power-cycle", "", 0, 0, power_cycle, "reset the NIC; unload its driver first" },
	{ }
};

int main(int argc, char **argv)
{
	return ctl_main(argv, commands, QED_VENDOR_ID, QED_DEVICE_ID);
}
