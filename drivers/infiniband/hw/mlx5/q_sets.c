// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/*
 * The Q counter sets of one function, each with its 64-bit totals.
 *
 * A total is exact only if its word is seen before it has risen by 2^31, so a
 * set that nobody has read for Q_POLL_PERIOD is polled. After each poll that
 * fails, the set waits twice as long, until a query of that set succeeds.
 *
 * A command that firmware does not answer blocks for the command timeout, and
 * then keeps one of the function's few command slots. So the polls run one at
 * a time on a queue of their own and hold no lock but their set's. After a
 * timeout all of them pause, for twice as long each time, until a query of any
 * set succeeds.
 */

#include <linux/moduleparam.h>
#include <linux/workqueue.h>
#include <linux/xarray.h>

#include "mlx5_ib.h"
#include "q_sets.h"
#include "q_totals.h"

/* The longest gap leaves a second for the timer's slack and other polls. */
#define Q_POLL_PERIOD		(4UL * HZ)
#define Q_POLL_MAX_GAP		(5UL * HZ)
#define Q_POLL_MAX_PAUSE	(3600UL * HZ)

static bool q_counter_poll = true;
module_param(q_counter_poll, bool, 0644);
MODULE_PARM_DESC(q_counter_poll,
		 "Query the Q counters that nobody reads, so that no wrap is lost (default: on)");

struct mlx5r_q_sets {
	struct mlx5_core_dev *mdev;
	struct workqueue_struct *wq;
	struct xarray by_id;
	unsigned long timed_out_at;
	unsigned long pause;	/* in jiffies; 0 while firmware answers */
};

struct q_set {
	struct mlx5r_q_sets *sets;
	struct delayed_work poll;
	u16 id;
	bool was_off;		/* the poll, at or since the last answer */

	/* Held over a query, or an older answer could pass for a step back. */
	struct mutex lock;
	u64 asked_at;		/* in jiffies, as are the next two */
	u64 answered_at;
	unsigned long period;
	struct mlx5r_q_totals totals;
};

static unsigned long q_poll_back_off(unsigned long delay)
{
	return clamp_val(2 * delay, Q_POLL_PERIOD, Q_POLL_MAX_PAUSE);
}

static int q_set_query(struct q_set *set)
{
	u32 in[MLX5_ST_SZ_DW(query_q_counter_in)] = {};
	__be32 out[MLX5R_Q_WORDS] = {};
	bool off;
	int err;

	lockdep_assert_held(&set->lock);

	MLX5_SET(query_q_counter_in, in, opcode, MLX5_CMD_OP_QUERY_Q_COUNTER);
	MLX5_SET(query_q_counter_in, in, counter_set_id, set->id);
	err = mlx5_cmd_exec_inout(set->sets->mdev, query_q_counter, in, out);
	set->asked_at = get_jiffies_64();
	if (err)
		return err;

	off = !READ_ONCE(q_counter_poll);
	set->totals.unpolled = off || READ_ONCE(set->was_off);
	WRITE_ONCE(set->was_off, off);
	if (set->asked_at - set->answered_at > Q_POLL_MAX_GAP)
		set->totals.watched = false;
	mlx5r_q_totals_update(&set->totals, out);

	set->answered_at = set->asked_at;
	set->period = Q_POLL_PERIOD;
	WRITE_ONCE(set->sets->pause, 0);
	return 0;
}

/* Poll the set if that is due, and return when to look at it again. */
static unsigned long q_set_poll(struct q_set *set)
{
	u64 idle = get_jiffies_64() - set->asked_at;
	struct mlx5r_q_sets *sets = set->sets;
	unsigned long pause;
	int err;

	/* A reader's success can shorten the period at any time. */
	if (idle < set->period)
		return min_t(u64, set->period - idle, Q_POLL_PERIOD);

	pause = READ_ONCE(sets->pause);
	if (pause && time_before(jiffies, sets->timed_out_at + pause))
		return Q_POLL_PERIOD;

	err = q_set_query(set);
	if (err)
		set->period = q_poll_back_off(set->period);
	if (err == -ETIMEDOUT) {
		sets->timed_out_at = jiffies;
		WRITE_ONCE(sets->pause, q_poll_back_off(pause));
	}
	return Q_POLL_PERIOD;
}

static void q_set_poll_work(struct work_struct *work)
{
	struct q_set *set = container_of(work, struct q_set, poll.work);
	unsigned long delay = Q_POLL_PERIOD;

	/* Whoever holds the lock is querying the set right now. */
	if (!READ_ONCE(q_counter_poll)) {
		WRITE_ONCE(set->was_off, true);
	} else if (mutex_trylock(&set->lock)) {
		delay = q_set_poll(set);
		mutex_unlock(&set->lock);
	}
	queue_delayed_work(set->sets->wq, &set->poll, delay);
}

/**
 * mlx5r_q_set_read - Query a set and copy its totals
 * @sets: The function's sets
 * @id: The set's number
 * @cnts: Says which Q counters are shown, and in which order
 * @stats: Receives their totals
 *
 * If the query fails, @stats still receives what is known. For a set that is
 * being released, that is the last chance to keep what the polls have seen.
 *
 * Return: 0, or the query's error.
 */
int mlx5r_q_set_read(struct mlx5r_q_sets *sets, u16 id,
		     const struct mlx5_ib_counters *cnts,
		     struct rdma_hw_stats *stats)
{
	struct q_set *set = xa_load(&sets->by_id, id);
	unsigned int i;
	int err;

	if (!set)
		return -ENOENT;

	mutex_lock(&set->lock);
	err = q_set_query(set);
	for (i = 0; i < cnts->num_q_counters; i++)
		stats->value[i] = mlx5r_q_total(&set->totals, cnts->offsets[i]);
	mutex_unlock(&set->lock);

	queue_delayed_work(sets->wq, &set->poll, Q_POLL_PERIOD);
	return err;
}

/*
 * Start the totals of a set that firmware has just allocated. One that is
 * @bound to queue pairs is polled from now on, and a port's set from its first
 * read. The core reads each set that it shows as it registers the device, so
 * one that nothing shows, such as switchdev mode's helper, is never polled.
 */
int mlx5r_q_set_add(struct mlx5r_q_sets *sets, u16 id, bool bound)
{
	struct q_set *set;
	int err;

	set = kzalloc_obj(*set);
	if (!set)
		return -ENOMEM;

	set->sets = sets;
	set->id = id;
	set->asked_at = get_jiffies_64();
	set->period = Q_POLL_PERIOD;
	mutex_init(&set->lock);
	INIT_DELAYED_WORK(&set->poll, q_set_poll_work);

	err = xa_insert(&sets->by_id, id, set, GFP_KERNEL);
	if (err) {
		kfree(set);
		return err;
	}

	if (bound)
		queue_delayed_work(sets->wq, &set->poll, Q_POLL_PERIOD);
	return 0;
}

/*
 * Call this when the set has no readers left, and before firmware can give its
 * number to another. It waits for no poll but this set's own.
 */
void mlx5r_q_set_del(struct mlx5r_q_sets *sets, u16 id)
{
	struct q_set *set = xa_erase(&sets->by_id, id);

	if (!set)
		return;

	cancel_delayed_work_sync(&set->poll);
	mutex_destroy(&set->lock);
	kfree(set);
}

struct mlx5r_q_sets *mlx5r_q_sets_create(struct mlx5_core_dev *mdev)
{
	struct mlx5r_q_sets *sets;

	sets = kzalloc_obj(*sets);
	if (!sets)
		return NULL;

	sets->wq = alloc_ordered_workqueue("mlx5_ib_q_poll", 0);
	if (!sets->wq) {
		kfree(sets);
		return NULL;
	}

	sets->mdev = mdev;
	xa_init(&sets->by_id);
	return sets;
}

/* This deletes the sets that are left, too. */
void mlx5r_q_sets_destroy(struct mlx5r_q_sets *sets)
{
	struct q_set *set;
	unsigned long id;

	xa_for_each(&sets->by_id, id, set)
		mlx5r_q_set_del(sets, id);

	destroy_workqueue(sets->wq);
	xa_destroy(&sets->by_id);
	kfree(sets);
}
