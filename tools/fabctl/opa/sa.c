// SPDX-License-Identifier: GPL-2.0
/*
 * Querying the SA, and waiting for its reply.
 *
 * The kernel retries an unanswered request, reassembles the RMPP segments of a reply, and puts
 * its own number in the upper half of the transaction id.
 */

#include <endian.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <unistd.h>

#include "lib/clock.h"
#include "opa/sa.h"

#define MAX_SHORT_LID		0xbfff
#define SA_QP			1
#define TRIES			4
#define BUSY_WAIT_US		100000

static int check_port(const struct local_port *port, char **why)
{
	if (!port->active || !port->sm_lid)
		return fail_why(why, STATUS_NO_FABRIC,
				"%s port %d is not active; check its link and that a fabric manager runs",
				port->id.ca, port->id.number);
	if (port->lid > MAX_SHORT_LID || port->sm_lid > MAX_SHORT_LID)
		return fail_why(why, STATUS_NO_FABRIC,
				"%s port %d or its manager has an extended LID, which fabctl cannot use",
				port->id.ca, port->id.number);
	return STATUS_OK;
}

static int pkey_for(const struct local_port *port, const struct opa_type *type)
{
	return port->full_pkey == NO_PKEY && type->for_limited ? port->limited_pkey :
								 port->full_pkey;
}

static int register_agent(int fd, u8 version, u32 *agent)
{
	struct umad_reg_attr client = {
		.mgmt_class = UMAD_CLASS_SUBN_ADM,
		.mgmt_class_version = version,
		.rmpp_version = UMAD_RMPP_VERSION,
	};

	return umad_register2(fd, &client, agent);
}

static int open_port(struct opa_sa *sa, char **why)
{
	int error;

	sa->fd = port_open(&sa->port.id, why);
	if (sa->fd < 0)
		return STATUS_NO_FABRIC;

	error = register_agent(sa->fd, OPA_VERSION, &sa->opa_agent) ?:
		register_agent(sa->fd, UMAD_SA_CLASS_VERSION, &sa->ib_agent);
	if (!error)
		return STATUS_OK;
	opa_sa_close(sa);
	return fail_why(why, STATUS_NO_FABRIC,
			"cannot register as a client of the SA on %s port %d: %s", sa->port.id.ca,
			sa->port.id.number, strerror(error));
}

int opa_sa_open(struct opa_sa *sa, const char *ca, int number, double timeout, char **why)
{
	struct local_ports ports;

	if (timeout > OPA_MAX_TIMEOUT)
		return fail_why(why, STATUS_USAGE, "--timeout is at most %d seconds",
				OPA_MAX_TIMEOUT);
	if (local_ports_find(&ports, LINK_OMNI_PATH, (struct port_filter){ ca, number }, why))
		return STATUS_NO_FABRIC;
	*sa = (struct opa_sa){ ports.items[0], (int)(timeout * 1000) ?: 1 };
	ports_free(&ports);
	return check_port(&sa->port, why) ?: open_port(sa, why);
}

void opa_sa_close(struct opa_sa *sa)
{
	umad_close_port(sa->fd);
}

/* This function and the next two return 0 or an errno. */
static int send_request(struct opa_sa *sa, const struct opa_query *query)
{
	__autofree void *umad = xcalloc(1, umad_size() + OPA_MAD_SIZE);
	const struct local_port *port = &sa->port;
	struct opa_address self = { port->prefix, port->id.guid, port->lid };
	struct opa_request request;

	opa_request_build(&request, query, &self);
	request.header.mad_hdr.tid = htobe64(++sa->transaction);
	memcpy(umad_get_mad(umad), request.bytes, request.size);
	umad_set_addr(umad, port->sm_lid, SA_QP, port->sm_sl, UMAD_QKEY);
	umad_set_pkey(umad, pkey_for(port, query->type));
	return -umad_send(sa->fd, query->type->infiniband ? sa->ib_agent : sa->opa_agent, umad,
			  request.size, sa->timeout_ms, TRIES - 1);
}

/* A MAD that does not fit stays queued, and the kernel reports its size. */
static int receive(const struct opa_sa *sa, struct opa_reply *reply, int wait_ms)
{
	int size = OPA_MAD_SIZE, room, result;

	do {
		if ((size_t)size > OPA_MAX_REPLY)
			return EMSGSIZE;
		room = size;
		free(reply->buffer);
		reply->buffer = xcalloc(1, umad_size() + room);
		result = umad_recv(sa->fd, reply->buffer, &size, wait_ms);
	} while (result == -ENOSPC && size > room);

	reply->mad = umad_get_mad(reply->buffer);
	reply->size = size;
	return result < 0 ? -result : 0;
}

static int await_reply(const struct opa_sa *sa, struct opa_reply *reply)
{
	/* Wait one try longer than the kernel, which normally reports the timeout itself. */
	double deadline = monotonic_time() + (TRIES + 1) * sa->timeout_ms / 1000.0;
	const struct umad_hdr *header;

	do {
		int wait_ms = (deadline - monotonic_time()) * 1000;
		int error = wait_ms > 0 ? receive(sa, reply, wait_ms) : ETIMEDOUT;

		if (error)
			return error;
		header = (const struct umad_hdr *)reply->mad;
	} while ((u32)be64toh(header->tid) != sa->transaction);
	return umad_status(reply->buffer);
}

int opa_sa_query(struct opa_sa *sa, const struct opa_query *query, struct opa_reply *reply,
		 char **why)
{
	const char *name = query->type->name;
	int error;

	*reply = (struct opa_reply){};
	if (pkey_for(&sa->port, query->type) == NO_PKEY)
		return fail_why(why, STATUS_NO_FABRIC,
				"%s port %d lacks the full management partition key 0xffff, which %s records require; run fabctl on a management node",
				sa->port.id.ca, sa->port.id.number, name);
	for (int try = 1; ; try++) {
		error = send_request(sa, query) ?: await_reply(sa, reply);
		if (error || try == TRIES || !(opa_reply_status(reply) & UMAD_STATUS_BUSY))
			break;
		usleep(try * BUSY_WAIT_US);
	}

	if (error == ETIMEDOUT)
		return fail_why(why, STATUS_NO_FABRIC,
				"the SA at LID %u did not reply to %d requests for %s from %s port %d; check that an Omni-Path fabric manager runs, or raise --timeout",
				sa->port.sm_lid, TRIES, name, sa->port.id.ca, sa->port.id.number);
	if (error == EMSGSIZE)
		return fail_why(why, STATUS_FAILED, "the reply for %s is over the limit of %zu MiB",
				name, OPA_MAX_REPLY >> 20);
	if (error)
		return fail_why(why, STATUS_NO_FABRIC, "cannot ask the SA for %s: %s", name,
				strerror(error));
	return STATUS_OK;
}

int opa_sa_check(const struct opa_query *query, struct opa_reply *reply, char **why)
{
	const struct opa_type *asked = query->type;
	__autofree char *origin = xasprintf("the reply for %s", asked->name);
	int status = opa_reply_parse(reply, origin, why);

	/* A multipath request is answered with path records. */
	if (!status && reply->type->attribute != asked->attribute &&
	    (asked->method != OPA_GET_MULTI || reply->type->attribute != OPA_PATH_RECORD))
		status = fail_why(why, STATUS_FAILED, "%s has %s records", origin,
				  reply->type->name);
	return status;
}
