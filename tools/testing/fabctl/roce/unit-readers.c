// SPDX-License-Identifier: GPL-2.0
/* The readers of RoCE that no device model reaches. */

#include <sys/stat.h>

#include "kernel/roce.h"
#include "kernel/sysfs.h"
#include "unit.h"

static const struct roce_port port = { "mlx5_0", 1 };

static struct roce_forced forced_by(const char *text)
{
	FILE *file = fopen("mlx5_0/tc/1/traffic_class", "w");

	CHECK(file);
	fputs(text, file);
	fclose(file);
	return forced_tos_read(&port);
}

/* The lines are shaped as traffic_class_show() of OFED's mlx5_ib prints them. */
static void check_forced_tos(void)
{
	static const char * const bad[] = { "Global tclass=256\n", "tclass\n", "a,tclass=x\n" };
	struct roce_forced forced;

	sysfs_devices = ".";
	forced = forced_tos_read(&port);
	CHECK(!forced.unknown && forced.tos == NONE && !forced.rules.count);

	CHECK(!mkdir("mlx5_0", 0700) && !mkdir("mlx5_0/tc", 0700) && !mkdir("mlx5_0/tc/1", 0700));
	forced = forced_by("");
	CHECK(!forced.unknown && forced.tos == NONE && !forced.rules.count);
	forced = forced_by("Global tclass=0\n");
	CHECK(!forced.unknown && !forced.tos);

	forced = forced_by("Global tclass=106\n"
			   "src_ip=192.0.2.1,dst_ip=198.51.100.0/24,tclass=162\n"
			   "dst_ip6=2001:0db8:0000:0000:0000:0000:0000:0001,tclass=8\n");
	CHECK(!forced.unknown);
	CHECK_EQ(forced.tos, 106);
	CHECK_EQ(forced.rules.count, 2);
	CHECK_STR(forced.rules.items[0].match, "src_ip=192.0.2.1,dst_ip=198.51.100.0/24");
	CHECK_EQ(forced.rules.items[0].tos, 162);
	CHECK_EQ(forced.rules.items[1].tos, 8);
	for_each(rule, &forced.rules)
		free(rule->match);
	free(forced.rules.items);

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++) {
		forced = forced_by(bad[i]);
		CHECK(forced.unknown);
		free(forced.unknown);
	}
}

int main(void)
{
	check_forced_tos();
	return 0;
}
