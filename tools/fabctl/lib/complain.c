// SPDX-License-Identifier: GPL-2.0
/* Messages on stderr. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/complain.h"
#include "lib/progress.h"
#include "lib/text.h"

void complain(const char *format, ...)
{
	char *message, *safe;
	va_list args;

	va_start(args, format);
	message = xvasprintf(format, args);
	va_end(args);

	safe = text_escaped(message, strlen(message));
	progress_end();
	fprintf(stderr, "fabctl: %s\n", safe);
	free(safe);
	free(message);
}

int fail_with(int status, char *why)
{
	if (why)
		complain("%s", why);
	free(why);
	return status;
}
