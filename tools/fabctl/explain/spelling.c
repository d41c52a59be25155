// SPDX-License-Identifier: GPL-2.0
/* The ways in which people, and exporters, spell a counter's name. */

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "catalogue/metrics.h"
#include "explain/spelling.h"
#include "host/roce.h"

#define NODE_INFINIBAND	"node_infiniband_"
#define NODE_ETHTOOL	"node_ethtool_"
#define SYSFS_DIR	"counters/"

struct renaming {
	const char *theirs, *ours;
};

/* Where node_exporter's infiniband collector departs from the kernel's names */
static const struct renaming infiniband_names[] = {
	{ "duplicate_requests_packets", "duplicate_request" },
	{ "implied_nak_seq_errors", "implied_nak_seq_err" },
	{ "local_ack_timeout_errors", "local_ack_timeout_err" },
	{ "multicast_packets_received", "multicast_rcv_packets" },
	{ "multicast_packets_transmitted", "multicast_xmit_packets" },
	{ "np_cnp_packets_sent", "np_cnp_sent" },
	{ "np_ecn_marked_roce_packets_received", "np_ecn_marked_roce_packets" },
	{ "out_of_buffer_drops", "out_of_buffer" },
	{ "out_of_sequence_packets_received", "out_of_sequence" },
	{ "packet_sequence_errors", "packet_seq_err" },
	{ "port_constraint_errors_received", "port_rcv_constraint_errors" },
	{ "port_constraint_errors_transmitted", "port_xmit_constraint_errors" },
	{ "port_data_received_bytes", "port_rcv_data" },
	{ "port_data_transmitted_bytes", "port_xmit_data" },
	{ "port_discards_transmitted", "port_xmit_discards" },
	{ "port_errors_received", "port_rcv_errors" },
	{ "port_packets_received", "port_rcv_packets" },
	{ "port_packets_transmitted", "port_xmit_packets" },
	{ "port_receive_remote_physical_errors", "port_rcv_remote_physical_errors" },
	{ "port_receive_switch_relay_errors", "port_rcv_switch_relay_errors" },
	{ "port_transmit_wait", "port_xmit_wait" },
	{ "req_cqes_errors", "req_cqe_error" },
	{ "req_cqes_flush_errors", "req_cqe_flush_error" },
	{ "req_remote_invalid_request_errors", "req_remote_invalid_request" },
	{ "resp_cqes_errors", "resp_cqe_error" },
	{ "resp_cqes_flush_errors", "resp_cqe_flush_error" },
	{ "resp_local_length_errors", "resp_local_length_error" },
	{ "rnr_nak_retry_packets_received", "rnr_nak_retry_err" },
	{ "roce_adp_retransmits", "roce_adp_retrans" },
	{ "roce_adp_retransmits_timeout", "roce_adp_retrans_to" },
	{ "roce_slow_restart", "roce_slow_restart_trans" },
	{ "roce_slow_restart_used", "roce_slow_restart" },
	{ "rp_cnp_ignored_packets_received", "rp_cnp_ignored" },
	{ "rp_cnp_packets_handled", "rp_cnp_handled" },
	{ "rx_dct_connect_requests", "rx_dct_connect" },
	{ "rx_icrc_encapsulated_errors", "rx_icrc_encapsulated" },
	{ "unicast_packets_received", "unicast_rcv_packets" },
	{ "unicast_packets_transmitted", "unicast_xmit_packets" },
};

/* Where perfquery and ibqueryerrors do, in more than case and underscores */
static const struct renaming perfquery_names[] = {
	{ "linkdownedcounter", "link_downed" },
	{ "linkerrorrecoverycounter", "link_error_recovery" },
	{ "portmulticastrcvpkts", "multicast_rcv_packets" },
	{ "portmulticastxmitpkts", "multicast_xmit_packets" },
	{ "portrcvpkts", "port_rcv_packets" },
	{ "portunicastrcvpkts", "unicast_rcv_packets" },
	{ "portunicastxmitpkts", "unicast_xmit_packets" },
	{ "portxmitpkts", "port_xmit_packets" },
	{ "symbolerrorcounter", "symbol_error" },
};

/* node_exporter's ethtool collector spells these out. */
static const struct renaming ethtool_words[] = {
	{ "received_", "rx_" },
	{ "transmitted_", "tx_" },
};

/* What follows the @prefix, or NULL */
static const char *after(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static char *of_metric(const char *metric)
{
	const char *rest = after(metric, NODE_INFINIBAND);

	for (size_t i = 0; rest && i < ARRAY_SIZE(infiniband_names); i++)
		if (!strcmp(rest, infiniband_names[i].theirs))
			return xstrdup(infiniband_names[i].ours);
	for (size_t i = 0; i < ARRAY_SIZE(perfquery_names); i++)
		if (!strcmp(rest ?: metric, perfquery_names[i].theirs))
			return xstrdup(perfquery_names[i].ours);
	if (rest)
		return xstrdup(rest);

	rest = after(metric, NODE_ETHTOOL);
	for (size_t i = 0; rest && i < ARRAY_SIZE(ethtool_words); i++)
		if (after(rest, ethtool_words[i].theirs))
			return xasprintf("%s%s", ethtool_words[i].ours,
					 after(rest, ethtool_words[i].theirs));
	return xstrdup(rest ?: after(metric, METRIC_PREFIX) ?: metric);
}

bool is_value(const char *text)
{
	return isdigit((u8)*text) && !text[strspn(text, "0123456789.e+] \t\r")];
}

/* Up to its labels or its value */
static int name_length(const char *word)
{
	int length = 0;

	for (; word[length] && !strchr("{:\r", word[length]); length++) {
		size_t gap = strspn(word + length, " \t=");

		if (gap && is_value(word + length + gap))
			break;
	}
	return length;
}

char *plain_name(const char *word)
{
	const char *dir = strstr(word, SYSFS_DIR);
	char *lower, *suffix, *name;

	word = dir ? dir + strlen(SYSFS_DIR) : word + strspn(word, " \t[");
	lower = xasprintf("%.*s", name_length(word), word);
	for (char *c = lower; *c; c++)
		*c = *c == '-' ? '_' : tolower((u8)*c);
	suffix = strrchr(lower, '_');
	if (suffix && !strcmp(suffix, METRIC_SUFFIX))
		*suffix = '\0';
	name = of_metric(lower);
	free(lower);
	return name;
}

/* By letters and digits alone, since a metric's name keeps neither blanks nor case */
static bool sounds_like(const char *a, const char *b)
{
	for (;; a++, b++) {
		while (*a && isascii(*a) && !isalnum((u8)*a))
			a++;
		while (*b && isascii(*b) && !isalnum((u8)*b))
			b++;
		if (tolower((u8)*a) != tolower((u8)*b))
			return false;
		if (!*a)
			return true;
	}
}

/* A metric's name leaves the priority out. */
static char *spelling_of(const char *known, const char *plain)
{
	const char *pattern = strstr(known, PRIORITY_PATTERN);

	if (sounds_like(known, plain))
		return xstrdup(known);
	for (int priority = -1; pattern && priority < PRIORITIES; priority++) {
		char digit[] = { priority < 0 ? '\0' : '0' + priority, '\0' };
		char *name = xasprintf("%.*s%s%s", (int)(pattern - known), known, digit,
				       pattern + strlen(PRIORITY_PATTERN));
		bool same = sounds_like(name, plain);

		if (same && priority >= 0)
			return name;
		free(name);
		if (same)
			return xstrdup(known);
	}
	return NULL;
}

char *spelling_in(const struct counter_info *info, const char *plain)
{
	bool vport = info->group->has_vport && is_vport(plain);
	const char *known;
	char *name = NULL;

	if (vport)
		return sounds_like(info->name, plain + strlen(VPORT_PREFIX)) ?
			       xasprintf(VPORT_PREFIX "%s", info->name) : NULL;
	if (same_string(info->metric, plain))
		return xstrdup(info->name);
	for (size_t i = 0; !name && (known = catalogue_name(info, i)); i++)
		name = spelling_of(known, plain);
	return name;
}
