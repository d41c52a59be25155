// SPDX-License-Identifier: GPL-2.0
/* Messages on stderr. */

#include "lib/complain.h"
#include "lib/progress.h"
#include "lib/text.h"

void complain(const char *format, ...)
{
	__autofree char *message = format_args(format);
	__autofree char *safe = text_escaped(message, strlen(message));

	progress_end();
	fprintf(stderr, "fabctl: %s\n", safe);
}

int fail_with(int status, char *why)
{
	if (why)
		complain("%s", why);
	free(why);
	return status;
}
