// SPDX-License-Identifier: GPL-2.0
/*
 * Writing the file that an option names. Links are followed one at a time,
 * because realpath() fails on a link whose target does not exist yet, and resolves
 * /proc/self/fd/N to a file that another process is writing.
 */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "lib/complain.h"
#include "lib/output.h"

#define ACL	"system.posix_acl_access"

struct output {
	const char *path;
	enum output_mode mode;
	output_fn *fill;
	void *context;
};

static char *temporary;

static int cannot_write(const char *path)
{
	return fail(STATUS_NO_ROOM, "cannot write %s: %s", path, strerror(errno));
}

static bool is_open_as(const char *path, int fd)
{
	struct stat named, opened;

	return !stat(path, &named) && !fstat(fd, &opened) && named.st_dev == opened.st_dev &&
	       named.st_ino == opened.st_ino;
}

bool output_is_stdout(const char *path)
{
	return !strcmp(path, "-") || is_open_as(path, STDOUT_FILENO);
}

/* Returns the path of @name, taken relative to the directory of @path. */
static char *beside(const char *path, const char *name)
{
	const char *slash = strrchr(path, '/');

	return xasprintf("%.*s%s", slash && *name != '/' ? (int)(slash + 1 - path) : 0, path, name);
}

static bool is_in_proc(const char *path)
{
	__autofree char *dir = beside(path, ".");
	struct statfs system;

	return !statfs(dir, &system) && system.f_type == PROC_SUPER_MAGIC;
}

/* Returns the name of the file to replace, or NULL if @path must be written in place. */
static char *name_to_replace(const char *path)
{
	struct stat file;
	char *name;

	if (output_is_stdout(path) || is_open_as(path, STDERR_FILENO))
		return NULL;
	/* A link that the kernel refuses to follow is left to open(), which reports it. */
	if (stat(path, &file) ? errno != ENOENT : !S_ISREG(file.st_mode))
		return NULL;

	name = xstrdup(path);
	for (int links = 0; links <= MAXSYMLINKS && !is_in_proc(name); links++) {
		char target[PATH_MAX] = "", *link = name;

		if (readlink(link, target, sizeof(target) - 1) < 0)
			return name;
		name = beside(link, target);
		free(link);
	}
	free(name);
	return NULL;
}

bool output_replaces(const char *path)
{
	__autofree char *name = name_to_replace(path);
	struct stat old;

	return name && !stat(name, &old) && old.st_size;
}

/* Closes @fd. */
static int fill_file(const struct output *output, int fd, bool sync)
{
	FILE *stream = fdopen(fd, "w");
	int status = STATUS_OK;

	if (!stream)
		out_of_memory();
	output->fill(stream, output->context);
	if (fflush(stream) || ferror(stream) || (sync && fsync(fd)))
		status = cannot_write(output->path);
	if (fclose(stream) && !status)
		status = cannot_write(output->path);
	return status;
}

/* A service's output is a socket, which cannot be opened by name. */
static int open_in_place(const char *path)
{
	if (output_is_stdout(path))
		return dup(STDOUT_FILENO);
	if (is_open_as(path, STDERR_FILENO))
		return dup(STDERR_FILENO);
	return open(path, O_WRONLY | O_APPEND | O_NOCTTY);
}

static int write_in_place(const struct output *output)
{
	int fd = open_in_place(output->path), status;
	struct stat file;

	if (fd < 0)
		return cannot_write(output->path);
	if (output->mode != OUTPUT_SECRET ||
	    (!fstat(fd, &file) && (!S_ISREG(file.st_mode) || !fchmod(fd, 0600))))
		return fill_file(output, fd, false);

	status = fail(STATUS_NO_ROOM, "cannot make %s private, and it would hold a key: %s",
		      output->path, strerror(errno));
	close(fd);
	return status;
}

static mode_t new_mode(enum output_mode mode)
{
	mode_t mask = umask(0);

	umask(mask);
	if (mode == OUTPUT_SECRET)
		return 0600;
	return mode == OUTPUT_PUBLIC ? 0644 : 0666 & ~mask;
}

static int copy_acl(const char *name, int fd)
{
	__autofree char *acl = xcalloc(1, XATTR_SIZE_MAX);
	ssize_t size = getxattr(name, ACL, acl, XATTR_SIZE_MAX);
	int result = size > 0 ? fsetxattr(fd, ACL, acl, size, 0) : 0;

	/* The new file may have inherited an ACL from its directory. */
	if (size < 0 && errno == ENODATA)
		fremovexattr(fd, ACL);
	return result;
}

/* The owner comes last, since only the owner may set the rest. */
static int set_access(const struct output *output, const char *name, int fd)
{
	struct stat old;

	if (stat(name, &old))
		return fchmod(fd, new_mode(output->mode));
	if (output->mode == OUTPUT_SECRET ? fchmod(fd, 0600) :
					    fchmod(fd, old.st_mode & 0777) || copy_acl(name, fd))
		return -1;
	if (fchown(fd, old.st_uid, old.st_gid))
		complain("warning: %s cannot keep its %s", output->path,
			 fchown(fd, -1, old.st_gid) ? "owner and group" : "owner");
	return 0;
}

/* This also runs at exit(), in case memory runs out. */
static void remove_temporary(void)
{
	if (temporary)
		unlink(temporary);
}

static int fill_temporary(const struct output *output, const char *name, int fd)
{
	int status;

	if (set_access(output, name, fd)) {
		status = cannot_write(output->path);
		close(fd);
		return status;
	}
	return fill_file(output, fd, true) ?:
	       rename(temporary, name) ? cannot_write(output->path) : STATUS_OK;
}

/* Signals are blocked until the temporary file is gone. */
static int replace(const struct output *output, const char *name)
{
	sigset_t all, saved;
	int fd, status;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, &saved);
	atexit(remove_temporary);

	temporary = beside(name, ".fabctl-XXXXXX");
	fd = mkstemp(temporary);
	status = fd < 0 ? cannot_write(output->path) : fill_temporary(output, name, fd);
	if (status && fd >= 0)
		remove_temporary();
	free(temporary);
	temporary = NULL;

	sigprocmask(SIG_SETMASK, &saved, NULL);
	return status;
}

int output_write(const char *path, enum output_mode mode, output_fn *fill, void *context)
{
	struct output output = { path, mode, fill, context };
	__autofree char *name = name_to_replace(path);

	return name ? replace(&output, name) : write_in_place(&output);
}
