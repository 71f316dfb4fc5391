// SPDX-License-Identifier: MIT
/*
 * Keeps files open without using the program's descriptors. A buffer can be exported only while its
 * memfd is open, and a program may have far more buffers than ulimit -n allows descriptors. But
 * that limit is on each table of descriptors, and a thread can have a table of its own. A shelf is
 * such a thread, and files pass between the tables by being opened again through /proc.
 */
#include <semaphore.h>
#include <stdlib.h>

#include "local.h"

#define FOLDER_SIZE 64

struct local_shelf {
	struct list_head node;
	struct vgpu_os_thread thread;
	/* Its descriptors in /proc, or empty if it could not get a table. */
	char folder[FOLDER_SIZE];
	uint32_t nr_files;

	/* A request is to open @path, or else to close @fd, or else to end. @fd is the answer. */
	sem_t asked, answered;
	const char *path;
	int fd;
};

/* Guards all shelves, and lets one request be under way. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
/* Those that may have room. */
static struct list_head roomy = { &roomy, &roomy };

static bool find_own_folder(char *folder)
{
	char thread[32] = "";

	if (readlink("/proc/thread-self", thread, sizeof(thread) - 1) <= 0)
		return false;
	snprintf(folder, FOLDER_SIZE, "/proc/%s/fd", thread);
	return true;
}

static int open_file(const char *path)
{
	int fd = fd_lift(open(path, O_RDWR | O_CLOEXEC));

	return fd < 0 ? -errno : fd;
}

static void await(sem_t *semaphore)
{
	TEMP_FAILURE_RETRY(sem_wait(semaphore));
}

static void serve(void *arg)
{
	struct local_shelf *shelf = arg;

	if (!close_range(0, ~0u, CLOSE_RANGE_UNSHARE))
		find_own_folder(shelf->folder);
	for (;;) {
		sem_post(&shelf->answered);
		await(&shelf->asked);
		if (shelf->path)
			shelf->fd = open_file(shelf->path);
		else if (shelf->fd >= 0)
			close(shelf->fd);
		else
			return;
	}
}

static int ask(struct local_shelf *shelf, const char *path, int fd)
{
	shelf->path = path;
	shelf->fd = fd;
	sem_post(&shelf->asked);
	if (path || fd >= 0)
		await(&shelf->answered);
	return shelf->fd;
}

static void shelf_destroy(struct local_shelf *shelf)
{
	ask(shelf, NULL, -1);
	vgpu_os_thread_join(&shelf->thread);
	list_del(&shelf->node);
	free(shelf);
}

static struct local_shelf *shelf_create(void)
{
	struct local_shelf *shelf = calloc(1, sizeof(*shelf));

	if (!shelf)
		return NULL;
	sem_init(&shelf->asked, 0, 0);
	sem_init(&shelf->answered, 0, 0);
	if (vgpu_os_thread_start(&shelf->thread, serve, shelf, "vgpu-shelf")) {
		free(shelf);
		return NULL;
	}
	list_add(&shelf->node, &roomy);
	await(&shelf->answered);
	if (shelf->folder[0])
		return shelf;
	shelf_destroy(shelf);
	return NULL;
}

static struct local_file shelve(const char *path)
{
	for (;;) {
		struct local_shelf *shelf =
			list_empty(&roomy) ? shelf_create() :
					     list_first_entry(&roomy, struct local_shelf, node);
		int fd = shelf ? ask(shelf, path, -1) : -EMFILE;

		if (fd >= 0) {
			shelf->nr_files++;
			return (struct local_file){ shelf, fd };
		}
		if (!shelf || fd != -EMFILE || !shelf->nr_files) {
			if (shelf && !shelf->nr_files)
				shelf_destroy(shelf);
			return (struct local_file){ .fd = -EMFILE };
		}
		list_del_init(&shelf->node);
	}
}

struct local_file vgpu_local_file_keep(int fd)
{
	struct local_file file = { .fd = -EMFILE };
	char folder[FOLDER_SIZE], path[2 * FOLDER_SIZE];
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) ||
	    (rlim_t)fd < min_t(rlim_t, limit.rlim_cur / 4, LOCAL_MAX_OWN_FD))
		return (struct local_file){ .fd = fd };
	if (find_own_folder(folder)) {
		snprintf(path, sizeof(path), "%s/%d", folder, fd);
		pthread_mutex_lock(&lock);
		file = shelve(path);
		pthread_mutex_unlock(&lock);
	}
	/* With no shelf to be had, half of the descriptors are still left to the program. */
	if (file.fd < 0 && (rlim_t)fd < limit.rlim_cur / 2)
		return (struct local_file){ .fd = fd };
	vgpu_be_close(fd);
	return file;
}

int vgpu_local_file_open(struct local_file file)
{
	char path[2 * FOLDER_SIZE];
	int fd;

	if (file.fd < 0)
		return file.fd;
	if (file.shelf) {
		snprintf(path, sizeof(path), "%s/%d", file.shelf->folder, file.fd);
		return open_file(path);
	}
	fd = fcntl(file.fd, F_DUPFD_CLOEXEC, FIRST_OWN_FD);
	return fd < 0 ? -errno : fd;
}

void vgpu_local_file_close(struct local_file file)
{
	if (!file.shelf) {
		vgpu_be_close(file.fd);
		return;
	}
	pthread_mutex_lock(&lock);
	ask(file.shelf, NULL, file.fd);
	/* The last that has room stays, or a loop could start a thread for each of its buffers. */
	list_del_init(&file.shelf->node);
	if (--file.shelf->nr_files || list_empty(&roomy))
		list_add(&file.shelf->node, &roomy);
	else
		shelf_destroy(file.shelf);
	pthread_mutex_unlock(&lock);
}
