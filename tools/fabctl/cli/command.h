/* SPDX-License-Identifier: GPL-2.0 */
/* The tables that drive dispatch, option parsing, help and completion. */
#ifndef FABCTL_CLI_COMMAND_H
#define FABCTL_CLI_COMMAND_H

#include "lib/util.h"

/* With what an option's @value points to */
enum opt_type {
	OPT_FLAG,		/* bool */
	OPT_STRING,		/* const char * */
	OPT_FILE,		/* const char *; completes as a file name, and takes only one */
	OPT_STRINGS,		/* struct strings, which grows each time that it is given */
	OPT_WORDS,		/* the same, and it takes the operands that directly follow */
	OPT_NUMBER,		/* u64 from @min to @max, in decimal or with 0x */
	OPT_GUID,		/* u64, from @min */
	OPT_SECONDS,		/* double, from a millisecond to a year */
};

struct opt {
	const char *name;	/* without the dashes; NULL ends a table */
	char letter;		/* or 0 */
	enum opt_type type;
	void *value;		/* left alone unless the option is given */
	const char *argument;	/* its name in the help, as "FILE" */
	const char *help;
	u64 min, max;
	bool required;
	bool *given;		/* optional */
};

struct args {
	const char *ca;		/* -C, or NULL */
	int port;		/* -P, or 0 */
	bool json, help;
	int count;
	char **operands;
};

struct command {
	const char *name;	/* one or two words */
	const char *summary;
	const char *example;	/* what follows the name */
	int (*run)(const struct args *args);	/* returns an enum status */
	const struct opt *opts;	/* beside -C, -P, --json and --help, which all take */
	bool uses_port;		/* or else -C and -P are taken, but not offered */
	const char *operands;	/* for the help, as "A B" */
	int min_operands, max_operands;
	/* Word @index that completes an operand, then NULL. Without it, file names do. */
	const char *(*operand_word)(size_t index);
	/* Options of OPT_FILE that may come from /etc/default, and so yield to a later one */
	const char *overridable[2];
};

/* A list of commands ends with NULL. */
typedef const struct command *const command_list[];

/* Is @family the first word of its name? */
bool command_in_family(const struct command *command, const char *family);

/* The command that @words start with, and how many of them name it; or NULL */
const struct command *command_find(command_list commands, int count, char **words, int *used);

#endif
