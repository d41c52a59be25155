// SPDX-License-Identifier: GPL-2.0
/*
 * Hold or fail one call of a kernel function, in stock code as in ours. The
 * files are in /sys/module/intercept/parameters/:
 *
 *   hold    write FUNCTION: its next caller sleeps before the call
 *   fail    write FUNCTION: its next call returns -ENOMEM and does nothing
 *   skip    the number of calls to let through before that one
 *   caught  Y once the call has come
 *
 * Any write to hold or fail, an empty line too, lets a held caller go on. The
 * function must have at most six arguments. Its caller must be one that may
 * sleep, or one that has softirqs off, which is caught but not held.
 */

#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/string.h>
#include <linux/wait.h>

typedef long call_t(long a, long b, long c, long d, long e, long f);

static DECLARE_WAIT_QUEUE_HEAD(released);
static char function[KSYM_NAME_LEN];
static struct kprobe probe;
static call_t *stand_in, *original;
static unsigned long writes, writes_when_caught;

static int skip;
module_param(skip, int, 0644);

static bool caught;
module_param(caught, bool, 0444);

static long hold_call(long a, long b, long c, long d, long e, long f)
{
	unsigned long turn = writes_when_caught;
	call_t *call = original;

	WRITE_ONCE(caught, true);
	if (!softirq_count())
		wait_event_idle(released, READ_ONCE(writes) != turn);
	return call(a, b, c, d, e, f);
}

static long fail_call(long a, long b, long c, long d, long e, long f)
{
	WRITE_ONCE(caught, true);
	return -ENOMEM;
}

/* At a function's entry, the stand-in finds its arguments and its caller. */
static int divert(struct kprobe *kp, struct pt_regs *regs)
{
	call_t *call;

	if (skip > 0) {
		skip--;
		return 0;
	}

	call = xchg(&stand_in, NULL);
	if (!call)
		return 0;

	original = (call_t *)kp->addr;
	writes_when_caught = writes;
	instruction_pointer_set(regs, (unsigned long)call);
	return 1;
}

/* Without this the probe becomes a jump, which cannot divert a call. */
static void after_call(struct kprobe *kp, struct pt_regs *regs, unsigned long flags)
{
}

static int set_function(const char *text, const struct kernel_param *kp)
{
	int err;

	if (probe.symbol_name)
		unregister_kprobe(&probe);
	probe = (struct kprobe) { .pre_handler = divert, .post_handler = after_call };

	caught = false;
	WRITE_ONCE(writes, writes + 1);
	wake_up_all(&released);

	if (strscpy(function, text, sizeof(function)) < 0)
		return -ENAMETOOLONG;
	if (!*strim(function))
		return 0;

	stand_in = kp->arg;
	probe.symbol_name = function;
	err = register_kprobe(&probe);
	if (err)
		probe.symbol_name = NULL;
	return err;
}

static const struct kernel_param_ops function_ops = { .set = set_function };
module_param_cb(hold, &function_ops, hold_call, 0200);
module_param_cb(fail, &function_ops, fail_call, 0200);

/* There is no exit: a call that was held returns through this module. */
static int __init intercept_init(void)
{
	return 0;
}
module_init(intercept_init);

MODULE_DESCRIPTION("Hold or fail a call, for tests");
MODULE_LICENSE("GPL");
