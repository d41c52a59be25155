// SPDX-License-Identifier: GPL-2.0
/*
 * usage: onpty LINE COMMAND...
 *
 * Run the command with a terminal for its input, on which that line has been typed.
 * Its errors go to our output.
 */
#include <err.h>
#include <pty.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ctl.h"

int main(int argc, char **argv)
{
	int keyboard, terminal;

	if (argc < 3)
		errx(EXIT_USAGE, "usage: onpty LINE COMMAND...");
	if (openpty(&keyboard, &terminal, NULL, NULL, NULL) || dup2(terminal, STDIN_FILENO) < 0 ||
	    dup2(STDOUT_FILENO, STDERR_FILENO) < 0 || dprintf(keyboard, "%s\n", argv[1]) < 0)
		err(EXIT_FAILURE, "cannot make a terminal");
	execvp(argv[2], argv + 2);
	err(EXIT_FAILURE, "cannot run %s", argv[2]);
}
