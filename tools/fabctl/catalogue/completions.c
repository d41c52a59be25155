// SPDX-License-Identifier: GPL-2.0
/*
 * What the status of a work completion means, and how to find it in a line of a log.
 * The numbers are those of libibverbs, and the syndromes those of Linux's mlx5/cq.h.
 */

#include <ctype.h>

#include "catalogue/advice.h"
#include "catalogue/completions.h"

#define FIRST_ERROR	1

#define DATAGRAM_ONLY \
	"An error of the reliable datagram transport, which Linux does not support.", \
	"The program printed some other number, or an uninitialized completion.", \
	"Check where the program took the status from."

#define TAG_MATCHING \
	"The library that uses the offload should have handled it.", \
	"Disable hardware tag matching, and report the error to the library's developers."

static const struct verbs_status completions[] = {
	{
		"IBV_WC_SUCCESS", "The request completed.",
		"Nothing failed.",
		"Nothing; this is not an error.",
		"success",
	}, {
		"IBV_WC_LOC_LEN_ERR",
		"A message did not fit the receive buffer here, or a request was longer than the port allows.",
		TOO_LONG_FOR_US, "local length error", 0x01,
	}, {
		"IBV_WC_LOC_QP_OP_ERR", "A request was invalid for its QP.",
		BAD_REQUEST, "local QP operation error", 0x02,
	}, {
		"IBV_WC_LOC_EEC_OP_ERR", DATAGRAM_ONLY, "local EE context operation error",
	}, {
		"IBV_WC_LOC_PROT_ERR", "The NIC could not use a buffer on this host.",
		LOCAL_MEMORY, "local protection error", 0x04,
	}, {
		"IBV_WC_WR_FLUSH_ERR",
		"A request was flushed without being executed, because its QP was already in the error state.",
		FLUSHED, "Work Request Flushed Error", 0x05,
	}, {
		"IBV_WC_MW_BIND_ERR", "A memory window could not be bound.",
		BAD_WINDOW, "memory bind operation error", 0x06,
	}, {
		"IBV_WC_BAD_RESP_ERR", "The peer's response did not fit the request.",
		BAD_RESPONSE, "bad response error", 0x10,
	}, {
		"IBV_WC_LOC_ACCESS_ERR",
		"A peer's write with immediate data was denied access to memory here.",
		WE_DENY, "local access error", 0x11,
	}, {
		"IBV_WC_REM_INV_REQ_ERR", "The peer refused a request as invalid.",
		PEER_REFUSES, "remote invalid request error", 0x12,
	}, {
		"IBV_WC_REM_ACCESS_ERR", "The peer denied access to its memory.",
		PEER_DENIES, "remote access error", 0x13,
	}, {
		"IBV_WC_REM_OP_ERR", "The peer could not execute a valid request.",
		PEER_FAILED, "remote operation error", 0x14,
	}, {
		"IBV_WC_RETRY_EXC_ERR",
		"A request failed because the peer acknowledged none of its retries.",
		PEER_SILENT, "transport retry counter exceeded", 0x15,
	}, {
		"IBV_WC_RNR_RETRY_EXC_ERR",
		"A request failed because the peer answered every retry with a receiver-not-ready (RNR) NAK.",
		PEER_NEVER_READY, "RNR retry counter exceeded", 0x16,
	}, {
		"IBV_WC_LOC_RDD_VIOL_ERR", DATAGRAM_ONLY, "local RDD violation error",
	}, {
		"IBV_WC_REM_INV_RD_REQ_ERR",
		"The peer refused a reliable datagram. EFA uses that transport's errors for its own.",
		"The peer's QP is gone, or is not the intended one.",
		"Check whether the peer's process is up.",
		"remote invalid RD request",
	}, {
		"IBV_WC_REM_ABORT_ERR", "The peer aborted the operation.",
		"The peer's QP failed, or was closed during the operation.",
		"Read the peer's log.",
		"aborted error", 0x22,
	}, {
		"IBV_WC_INV_EECN_ERR", DATAGRAM_ONLY, "invalid EE context number",
	}, {
		"IBV_WC_INV_EEC_STATE_ERR", DATAGRAM_ONLY, "invalid EE context state",
	}, {
		"IBV_WC_FATAL_ERR", "The NIC hit an error from which it cannot recover.",
		ADAPTER_FAILED, "fatal error",
	}, {
		"IBV_WC_RESP_TIMEOUT_ERR", "No response came in time.",
		PEER_SILENT, "response timeout error",
	}, {
		"IBV_WC_GENERAL_ERR", "An error that has no status of its own.",
		"Only the vendor error number identifies the cause.",
		"Note vendor_err, and read the kernel log.",
		"general error",
	}, {
		"IBV_WC_TM_ERR", "An operation on the NIC's list of tags failed.",
		TAG_MATCHING, "TM error",
	}, {
		"IBV_WC_TM_RNDV_INCOMPLETE",
		"The NIC matched a tag, and left the rest of the transfer to software.",
		TAG_MATCHING, "TM software rendezvous",
	},
};

/* Where the kernel's ib_wc_status_msg() uses, or once used, other words than libibverbs */
static const struct {
	const char *words, *name;
} kernel_words[] = {
	{ "WR flushed", "IB_WC_WR_FLUSH_ERR" },
	{ "memory management operation error", "IB_WC_MW_BIND_ERR" },
	{ "invalid request error", "IB_WC_REM_INV_REQ_ERR" },
	{ "operation aborted", "IB_WC_REM_ABORT_ERR" },
};

const struct verbs_status *completion_at(size_t status)
{
	return status < ARRAY_SIZE(completions) ? &completions[status] : NULL;
}

static u64 checked(u64 status)
{
	return completion_at(status) ? status : NONE;
}

static const char *short_name(const struct verbs_status *completion)
{
	return completion->name + strlen(COMPLETION_PREFIX);
}

/* Returns the number after the first @key that starts a word and is followed by one, or NONE. */
static u64 number_after(const char *line, const char *key, int base)
{
	for (const char *at = line; (at = strcasestr(at, key)); at++) {
		const char *number = at + strlen(key) + strspn(at + strlen(key), " =:(");

		if ((at == line || (!isalnum((u8)at[-1]) && at[-1] != '_')) && isdigit((u8)*number))
			return strtoull(number, NULL, strncmp(number, "0x", 2) ? base : 16);
	}
	return NONE;
}

/* The kernel's names start with IB_WC_. */
static u64 by_name(const char *line)
{
	const struct verbs_status *completion;

	for (const char *at = line; (at = strcasestr(at, "_WC_")); at++)
		for (u64 i = FIRST_ERROR; (completion = completion_at(i)); i++)
			if (!strncasecmp(at + strlen("_WC_"), short_name(completion),
					 strlen(short_name(completion))))
				return i;
	return NONE;
}

/* As UCX prints it: "(synd 0x15 vend 0x81 hw_synd 0/0)" */
static u64 by_syndrome(const char *line)
{
	u64 syndrome = strstr(line, "vend") ? number_after(line, "synd", 16) : NONE;
	const struct verbs_status *completion;

	for (u64 i = 0; syndrome && (completion = completion_at(i)); i++)
		if (completion->syndrome == syndrome)
			return i;
	return NONE;
}

/* "status" and "error" are common in logs, so the line must also mention a completion. */
static u64 by_number(const char *line)
{
	static const char * const keys[] = { "status", "status number", "with error" };
	static const char * const signs[] = {
		"got completion", "work completion", "vendor err", "vendor_err", "wr_id"
	};
	bool is_completion = false;
	u64 status = NONE;

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		is_completion = is_completion || strcasestr(line, signs[i]);
	if (!is_completion || strcasestr(line, "exit status"))
		return NONE;
	for (size_t i = 0; status == NONE && i < ARRAY_SIZE(keys); i++)
		status = number_after(line, keys[i], 10);
	return status < FIRST_ERROR ? NONE : checked(status);
}

/* The kernel prints the words and then the number: "WR flushed (5)" */
static u64 by_words_and_number(const char *line)
{
	const struct verbs_status *completion;

	if (!strchr(line, '('))
		return NONE;
	for (size_t i = 0; i < ARRAY_SIZE(kernel_words); i++) {
		u64 status = number_after(line, kernel_words[i].words, 10);

		if (status != NONE && status == by_name(kernel_words[i].name))
			return status;
	}
	for (u64 i = FIRST_ERROR; strstr(line, "CQE") && (completion = completion_at(i)); i++)
		if (number_after(line, completion->words, 10) == i)
			return i;
	return NONE;
}

/* Needs three words, since any program may print "fatal error". UCX has its own wording. */
static u64 by_words(const char *line)
{
	const struct verbs_status *completion;

	for (u64 i = 0; (completion = completion_at(i)); i++)
		if (strcasestr(line, completion->words) &&
		    strchr(completion->words, ' ') != strrchr(completion->words, ' '))
			return i;
	return strcasestr(line, "Transport retry count exceeded") ?
		       by_name(COMPLETION_PREFIX "RETRY_EXC_ERR") : NONE;
}

u64 completion_in(const char *line)
{
	static u64 (*const parsers[])(const char *) = {
		by_name, by_syndrome, by_number, by_words_and_number, by_words
	};
	u64 status = NONE;

	for (size_t i = 0; status == NONE && i < ARRAY_SIZE(parsers); i++)
		status = parsers[i](line);
	return status;
}

u64 completion_named(const char *text)
{
	static const char * const keys[] = { "status", "error" };
	const struct verbs_status *completion;
	u64 status;

	for (u64 i = 0; (completion = completion_at(i)); i++)
		if (!strcasecmp(text, completion->name) || !strcasecmp(text, completion->words) ||
		    !strcasecmp(text, short_name(completion)))
			return i;
	for (size_t i = 0; i < ARRAY_SIZE(kernel_words); i++)
		if (!strcasecmp(text, kernel_words[i].words))
			return by_name(kernel_words[i].name);
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (!strncasecmp(text, keys[i], strlen(keys[i])))
			text += strlen(keys[i]) + strspn(text + strlen(keys[i]), " =:");
	return parse_u64(text, 10, &status) ? checked(status) : NONE;
}
