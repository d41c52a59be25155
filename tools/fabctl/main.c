// SPDX-License-Identifier: GPL-2.0

#include <signal.h>

#include "core/command.h"
#include "core/print.h"

int main(int argc, char **argv)
{
	int status;

	/* Past "ulimit -f" a write then fails, and is reported like any other. */
	signal(SIGXFSZ, SIG_IGN);
	status = command_run(argc, argv);
	return print_flush() ? STATUS_USAGE : status;
}
