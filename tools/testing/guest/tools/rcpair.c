// SPDX-License-Identifier: GPL-2.0
/*
 * usage: rcpair [OPTION...] REQUESTER-DEVICE RESPONDER-DEVICE
 *        rcpair -C [OPTION...] REQUESTER-ADDRESS RESPONDER-ADDRESS
 *
 * Two processes, each with an RC QP, connected by GID 1 or by the connection
 * manager. It prints their pids once they are, and a second line when the requests
 * are done or one has failed. Then it keeps the QPs until it is killed.
 *
 *   -o send|write|read   -n COUNT   -s BYTES   -d DEPTH   -i MICROSECONDS between requests
 *   -t LOG     the ACK timeout is 4.096 us << LOG
 *   -c COUNT   retries; Soft-RoCE takes 7 for no end
 *   -r COUNT   retries of a receiver that is not ready; 7 is no end
 *   -m BYTES, -M BYTES   the path MTU of the requester, and of the responder
 *   -R MS      the responder posts no receive buffer for so long
 *   -b BYTES   the size of those buffers
 *   -k         use a wrong rkey
 *   -x         the responder exits once it is connected
 *   -D         with -C, disconnect at the end
 */
#include <err.h>
#include <infiniband/verbs.h>
#include <poll.h>
#include <rdma/rdma_cma.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ctl.h"

#define GID_INDEX	1
#define RECEIVES	256
#define READS		8
#define RNR_TIMER	14	/* 1.28 ms */
#define SERVICE		"7471"
#define ACCESS		(IBV_ACCESS_LOCAL_WRITE | IBV_ACCESS_REMOTE_WRITE | IBV_ACCESS_REMOTE_READ)

#define need(holds)	((holds) ? (void)0 : err(EXIT_FAILURE, "%s", #holds))

enum side { REQUESTER, RESPONDER };

struct address {
	union ibv_gid gid;
	uint64_t buffer;
	uint32_t qpn, rkey;
};

static uint32_t count = 100, size = 4096, depth = 8, gap, timeout = 14, retries = 7;
static uint32_t rnr_retries = 7, mtus[] = { 1024, 1024 }, late, receive_size;
static uint32_t bad_key, peer_exits, by_cm, disconnects;
static enum ibv_wr_opcode opcode = IBV_WR_SEND;

static int partner;	/* a socket to the other process */
static struct rdma_cm_id *id;
static struct ibv_cq *cq;
static struct ibv_qp *qp;
static struct ibv_sge buffer;
static struct address own, peer;

static void meet(void)
{
	need(write(partner, &own, sizeof(own)) == sizeof(own));
	need(read(partner, &peer, sizeof(peer)) == sizeof(peer));
}

/* Returns the protection domain. */
static struct ibv_pd *set_up(struct ibv_context *context, struct ibv_qp_init_attr *init)
{
	struct ibv_pd *pd = ibv_alloc_pd(context);
	void *memory = calloc(1, size);
	struct ibv_mr *mr = pd ? ibv_reg_mr(pd, memory, size, ACCESS) : NULL;

	cq = ibv_create_cq(context, depth + RECEIVES, NULL, NULL, 0);
	need(mr && cq);
	buffer = (struct ibv_sge){ (uintptr_t)mr->addr, size, mr->lkey };
	own = (struct address){ .buffer = buffer.addr, .rkey = mr->rkey };
	*init = (struct ibv_qp_init_attr){ .qp_type = IBV_QPT_RC,
					   .send_cq = cq,
					   .recv_cq = cq,
					   .cap = { depth, RECEIVES, 1, 1 } };
	return pd;
}

static void move_to(struct ibv_qp_attr *attr, enum ibv_qp_state state, int mask)
{
	attr->qp_state = state;
	need(!ibv_modify_qp(qp, attr, IBV_QP_STATE | mask));
}

static void connect_by_gid(char **devices, enum side side)
{
	struct ibv_device **device = ibv_get_device_list(NULL);
	struct ibv_qp_init_attr init;
	struct ibv_context *context;
	struct ibv_qp_attr attr;

	while (device && *device && strcmp(ibv_get_device_name(*device), devices[side]) != 0)
		device++;
	context = device && *device ? ibv_open_device(*device) : NULL;
	if (!context)
		errx(EXIT_FAILURE, "cannot open %s", devices[side]);
	qp = ibv_create_qp(set_up(context, &init), &init);
	need(qp && !ibv_query_gid(context, 1, GID_INDEX, &own.gid));
	own.qpn = qp->qp_num;
	meet();

	attr = (struct ibv_qp_attr){
		.port_num = 1,
		.qp_access_flags = ACCESS,
		.dest_qp_num = peer.qpn,
		.path_mtu = __builtin_ctz(mtus[side] / 128),
		.min_rnr_timer = RNR_TIMER,
		.max_dest_rd_atomic = READS,
		.max_rd_atomic = READS,
		.timeout = timeout,
		.retry_cnt = retries,
		.rnr_retry = rnr_retries,
		.ah_attr = { .is_global = 1,
			     .port_num = 1,
			     .grh = { .dgid = peer.gid,
				      .sgid_index = GID_INDEX,
				      .hop_limit = 64 } },
	};
	move_to(&attr, IBV_QPS_INIT, IBV_QP_PKEY_INDEX | IBV_QP_PORT | IBV_QP_ACCESS_FLAGS);
	move_to(&attr, IBV_QPS_RTR, IBV_QP_AV | IBV_QP_PATH_MTU | IBV_QP_DEST_QPN | IBV_QP_RQ_PSN |
		IBV_QP_MAX_DEST_RD_ATOMIC | IBV_QP_MIN_RNR_TIMER);
	move_to(&attr, IBV_QPS_RTS, IBV_QP_TIMEOUT | IBV_QP_RETRY_CNT | IBV_QP_RNR_RETRY |
		IBV_QP_SQ_PSN | IBV_QP_MAX_QP_RD_ATOMIC);
}

static void connect_by_cm(char **addresses, enum side side)
{
	struct rdma_conn_param terms = { .retry_count = retries, .rnr_retry_count = rnr_retries };
	struct rdma_addrinfo hints = { RAI_PASSIVE, .ai_port_space = RDMA_PS_TCP }, *ends[2];
	struct ibv_qp_init_attr init;
	uint8_t log = timeout;

	for (int i = REQUESTER; i <= RESPONDER; i++)
		need(!rdma_getaddrinfo(addresses[i], SERVICE, &hints, &ends[i]));
	need(!rdma_create_id(NULL, &id, NULL, RDMA_PS_TCP));
	if (side == RESPONDER)
		need(!rdma_bind_addr(id, ends[side]->ai_src_addr) && !rdma_listen(id, 1));
	meet();
	if (side == RESPONDER)
		need(!rdma_get_request(id, &id));
	else
		need(!rdma_resolve_addr(id, ends[side]->ai_src_addr, ends[!side]->ai_src_addr,
					INT16_MAX) && !rdma_resolve_route(id, INT16_MAX));
	need(!rdma_set_option(id, RDMA_OPTION_ID, RDMA_OPTION_ID_ACK_TIMEOUT, &log, sizeof(log)));
	need(!rdma_create_qp(id, set_up(id->verbs, &init), &init));
	need(!(side == RESPONDER ? rdma_accept : rdma_connect)(id, &terms));
	qp = id->qp;
}

static void post_receives(unsigned int number)
{
	struct ibv_recv_wr request = { .sg_list = &buffer, .num_sge = 1 }, *bad;

	while (number--)
		need(!ibv_post_recv(qp, &request, &bad));
}

/* Until the requester has gone or disconnects */
static void respond(void)
{
	struct pollfd ends[] = { { partner, POLLIN }, { id ? id->channel->fd : -1, POLLIN } };
	struct ibv_wc completion;

	buffer.length = receive_size ?: size;
	if (!late)
		post_receives(RECEIVES);
	meet();
	if (peer_exits)
		return;
	if (late && !poll(ends, 2, late))
		post_receives(RECEIVES);
	while (!poll(ends, 2, 5))
		while (ibv_poll_cq(cq, 1, &completion) > 0)
			post_receives(completion.status == IBV_WC_SUCCESS);
}

static void request(void)
{
	struct ibv_send_wr *bad, work = {
		.sg_list = &buffer, .num_sge = 1, .opcode = opcode, .send_flags = IBV_SEND_SIGNALED,
		.wr.rdma = { peer.buffer, peer.rkey ^ bad_key },
	};
	struct ibv_wc completion = {};
	uint32_t posted = 0, done = 0;

	while (done < count && completion.status == IBV_WC_SUCCESS) {
		if (ibv_poll_cq(cq, 1, &completion) > 0) {
			done += completion.status == IBV_WC_SUCCESS;
		} else if (posted < count && posted - done < depth) {
			/* A QP that has just failed may refuse. Its completion says why. */
			posted += !ibv_post_send(qp, &work, &bad);
			usleep(gap);
		} else {
			usleep(1000);
		}
	}
	printf("after %u requests: %s\n", done, ibv_wc_status_str(completion.status));
}

static void parse_options(int argc, char **argv)
{
	uint32_t *const values[128] = {
		['n'] = &count, ['s'] = &size, ['d'] = &depth, ['i'] = &gap, ['t'] = &timeout,
		['c'] = &retries, ['r'] = &rnr_retries, ['m'] = &mtus[0], ['M'] = &mtus[1],
		['R'] = &late, ['b'] = &receive_size, ['k'] = &bad_key, ['x'] = &peer_exits,
		['C'] = &by_cm, ['D'] = &disconnects,
	};
	int letter;

	while ((letter = getopt(argc, argv, "o:n:s:d:i:t:c:r:m:M:R:b:kxCD")) > 0) {
		if (letter == 'o' && optarg)
			opcode = *optarg == 'w' ? IBV_WR_RDMA_WRITE :
				 *optarg == 'r' ? IBV_WR_RDMA_READ : IBV_WR_SEND;
		else if (values[letter])
			*values[letter] = optarg ? ctl_number(optarg, INT32_MAX) : 1;
		else
			exit(EXIT_USAGE);
	}
	if (argc - optind != 2)
		errx(EXIT_USAGE, "usage: rcpair [OPTION...] REQUESTER RESPONDER");
}

int main(int argc, char **argv)
{
	pid_t responder;
	int sockets[2];

	parse_options(argc, argv);
	setlinebuf(stdout);
	need(!socketpair(AF_UNIX, SOCK_STREAM, 0, sockets));
	responder = fork();
	need(responder >= 0);
	partner = sockets[!responder];
	close(sockets[!!responder]);
	(by_cm ? connect_by_cm : connect_by_gid)(argv + optind, responder ? REQUESTER : RESPONDER);
	meet();
	if (!responder) {
		respond();
		return EXIT_SUCCESS;
	}

	meet();
	if (peer_exits)
		wait(NULL);
	printf("%d %d\n", getpid(), responder);
	request();
	if (disconnects)
		need(!rdma_disconnect(id));
	pause();
	return EXIT_SUCCESS;
}
