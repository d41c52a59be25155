// SPDX-License-Identifier: GPL-2.0
/*
 * The RDMA device "fake0", with one port and the QPs 1 and 2, for tests
 * of how ib_core treats the counters of drivers that have no model.
 *
 * The port's counter N is "port_N" and reads 100 + N. That of a bound set reads
 * 1000. As in ionic, a query of a set returns the number of its counters.
 */

#include <linux/module.h>
#include <rdma/ib_verbs.h>
#include <rdma/rdma_counter.h>

#define PORT_COUNTERS	8
#define MAX_COUNTERS	256
#define QPS		2
#define LIFESPAN_MS	10

static unsigned int set_counters;
module_param(set_counters, uint, 0644);
MODULE_PARM_DESC(set_counters, "The next set has this many names of its own, or with 0 the port's");

static unsigned int set_queries;
module_param(set_queries, uint, 0444);
MODULE_PARM_DESC(set_queries, "The number of queries of sets so far");

/* The core wants each object inside one of the driver's. */
struct fake_dev { struct ib_device ib; };
struct fake_pd { struct ib_pd ib; };
struct fake_qp { struct ib_qp ib; };
struct fake_set { struct rdma_counter ib; };

struct fake_names {
	struct rdma_stat_desc descs[MAX_COUNTERS];
	char text[MAX_COUNTERS][sizeof("port_000")];
};

static struct fake_names port_names, set_names;
static struct fake_dev *dev;
static struct ib_pd *pd;
static struct ib_qp *qps[QPS];
static u32 last_qp, last_set;

static int fake_query_device(struct ib_device *ib, struct ib_device_attr *attr,
			     struct ib_udata *udata)
{
	attr->kernel_cap_flags = IBK_LOCAL_DMA_LKEY;
	return 0;
}

static int fake_query_port(struct ib_device *ib, u32 port, struct ib_port_attr *attr)
{
	attr->state = IB_PORT_DOWN;
	return 0;
}

static int fake_get_port_immutable(struct ib_device *ib, u32 port, struct ib_port_immutable *out)
{
	return 0;
}

static int fake_pd_op(struct ib_pd *ib, struct ib_udata *udata)
{
	return 0;
}

static int fake_create_qp(struct ib_qp *qp, struct ib_qp_init_attr *attr, struct ib_udata *udata)
{
	qp->qp_num = ++last_qp;
	return 0;
}

static int fake_destroy_qp(struct ib_qp *qp, struct ib_udata *udata)
{
	return 0;
}

static struct rdma_hw_stats *fake_alloc_port_stats(struct ib_device *ib, u32 port)
{
	return rdma_alloc_hw_stats_struct(port_names.descs, PORT_COUNTERS, LIFESPAN_MS);
}

static int fake_get_stats(struct ib_device *ib, struct rdma_hw_stats *stats, u32 port, int index)
{
	int i;

	for (i = 0; i < stats->num_counters; i++)
		stats->value[i] = 100 + i;
	return stats->num_counters;
}

static struct rdma_hw_stats *fake_alloc_set_stats(struct rdma_counter *set)
{
	set->id = ++last_set;
	if (!set_counters)
		return fake_alloc_port_stats(set->device, set->port);
	if (set_counters > MAX_COUNTERS)
		return NULL;
	return rdma_alloc_hw_stats_struct(set_names.descs, (int)set_counters, LIFESPAN_MS);
}

static int fake_query_set(struct rdma_counter *set)
{
	int i;

	set_queries++;
	for (i = 0; i < set->stats->num_counters; i++)
		set->stats->value[i] = 1000;
	return set->stats->num_counters;
}

static int fake_dealloc_set(struct rdma_counter *set)
{
	return 0;
}

static int fake_put_in(struct rdma_counter *set, struct ib_qp *qp)
{
	qp->counter = set;
	return 0;
}

#ifdef HAVE_COUNTER_INIT
static void fake_init_set(struct rdma_counter *set)
{
}

static int fake_bind(struct rdma_counter *set, struct ib_qp *qp, u32 port)
{
	return fake_put_in(set, qp);
}

static int fake_unbind(struct ib_qp *qp, u32 port)
{
	return fake_put_in(NULL, qp);
}
#else
#define fake_bind fake_put_in

static int fake_unbind(struct ib_qp *qp)
{
	return fake_put_in(NULL, qp);
}
#endif

static const struct ib_device_ops fake_ops = {
	.owner = THIS_MODULE,
	.query_device = fake_query_device,
	.query_port = fake_query_port,
	.get_port_immutable = fake_get_port_immutable,
	.alloc_pd = fake_pd_op,
	.dealloc_pd = fake_pd_op,
	.create_qp = fake_create_qp,
	.destroy_qp = fake_destroy_qp,
	.alloc_hw_port_stats = fake_alloc_port_stats,
	.get_hw_stats = fake_get_stats,
	.counter_alloc_stats = fake_alloc_set_stats,
	.counter_update_stats = fake_query_set,
	.counter_dealloc = fake_dealloc_set,
	.counter_bind_qp = fake_bind,
	.counter_unbind_qp = fake_unbind,
	INIT_RDMA_OBJ_SIZE(ib_pd, fake_pd, ib),
	INIT_RDMA_OBJ_SIZE(ib_qp, fake_qp, ib),
#ifdef HAVE_COUNTER_INIT
	.counter_init = fake_init_set,
	INIT_RDMA_OBJ_SIZE(rdma_counter, fake_set, ib),
#endif
};

static void make_names(struct fake_names *names, const char *prefix)
{
	int i;

	for (i = 0; i < MAX_COUNTERS; i++) {
		snprintf(names->text[i], sizeof(names->text[i]), "%s_%d", prefix, i);
		names->descs[i].name = names->text[i];
	}
}

static void fake_remove(void)
{
	int i;

	for (i = 0; i < QPS; i++)
		if (!IS_ERR_OR_NULL(qps[i]))
			ib_destroy_qp(qps[i]);
	if (!IS_ERR(pd))
		ib_dealloc_pd(pd);
	ib_unregister_device(&dev->ib);
	ib_dealloc_device(&dev->ib);
}
module_exit(fake_remove);

static int __init fake_add(void)
{
	struct ib_qp_init_attr attr = { .qp_type = IB_QPT_RC, .port_num = 1 };
	int err, i;

	make_names(&port_names, "port");
	make_names(&set_names, "set");

	dev = ib_alloc_device(fake_dev, ib);
	if (!dev)
		return -ENOMEM;

	dev->ib.node_type = RDMA_NODE_UNSPECIFIED;
	dev->ib.phys_port_cnt = 1;
	ib_set_device_ops(&dev->ib, &fake_ops);
	err = ib_register_device(&dev->ib, "fake0", NULL);
	if (err) {
		ib_dealloc_device(&dev->ib);
		return err;
	}

	pd = ib_alloc_pd(&dev->ib, 0);
	err = PTR_ERR_OR_ZERO(pd);
	for (i = 0; i < QPS && !err; i++) {
		qps[i] = ib_create_qp(pd, &attr);
		err = PTR_ERR_OR_ZERO(qps[i]);
	}
	if (err)
		fake_remove();
	return err;
}
module_init(fake_add);

MODULE_DESCRIPTION("An RDMA device with nothing but counters, for tests");
MODULE_LICENSE("GPL");
