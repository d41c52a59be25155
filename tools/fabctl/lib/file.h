/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a whole file. */
#ifndef FABCTL_LIB_FILE_H
#define FABCTL_LIB_FILE_H

#include <stddef.h>

/*
 * The contents and a NUL, to be freed; or NULL, and the reason @why. "-" is
 * standard input. A file of over @limit bytes is refused.
 */
char *file_read(const char *path, size_t limit, size_t *size, char **why);
/* Like file_read(), but also refuses a file that contains a NUL byte. */
char *file_read_text(const char *path, size_t limit, char **why);

/* The same, but it lasts only until a file_read() of that path, which then gets it. */
const char *file_peek(const char *path, size_t limit, char **why);

/* @text without the mark that some editors put before UTF-8 */
char *skip_bom(char *text);

#endif
