// SPDX-License-Identifier: MIT

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "clients.h"

#define NODE_PREFIX "/dev/dri/"

static const struct {
	const char *key;
	size_t offset;
} numbers[] = {
	{ "\ndrm-client-id:", offsetof(struct client, id) },
	{ "\ndrm-engine-compute:", offsetof(struct client, busy_ns) },
	{ "\ndrm-engine-capacity-compute:", offsetof(struct client, nr_sms) },
	{ "\ndrm-total-memory:", offsetof(struct client, buffer_size) },
	{ "\ndrm-total-slots:", offsetof(struct client, slot_size) },
	{ "\nvgpu-device:", offsetof(struct client, device) },
	{ "\nvgpu-queues:", offsetof(struct client, nr_queues) },
};

/* Processes come and go meanwhile, so a file that cannot be read counts as empty. */
static void read_text(int process, const char *path, char *text, size_t size)
{
	int fd = openat(process, path, O_RDONLY | O_CLOEXEC);
	ssize_t length = 0;

	if (fd >= 0) {
		length = read(fd, text, size - 1);
		close(fd);
	}
	text[length > 0 ? length : 0] = '\0';
}

static uint64_t parse_number(const char *text)
{
	char *unit;
	uint64_t number = strtoull(text, &unit, 10);

	if (!strncmp(unit, " KiB", 4))
		return number << 10;
	return strncmp(unit, " MiB", 4) ? number : number << 20;
}

static bool read_client(int process, const char *fd, struct client *client)
{
	char path[sizeof("fdinfo/") + NAME_MAX], text[2048];

	snprintf(path, sizeof(path), "fdinfo/%s", fd);
	read_text(process, path, text, sizeof(text));
	/* A file of the primary node is no client, and has only DRM's own keys. */
	if (!strstr(text, "\ndrm-driver:\tvgpu\n") || !strstr(text, "\nvgpu-device:"))
		return false;

	for (size_t i = 0; i < sizeof(numbers) / sizeof(numbers[0]); i++) {
		const char *line = strstr(text, numbers[i].key);

		if (line)
			*(uint64_t *)((char *)client + numbers[i].offset) =
				parse_number(line + strlen(numbers[i].key));
	}
	client->dead = strstr(text, "\nvgpu-state:\tdead");
	return true;
}

/* A process names itself, and must not get to control the terminal that way. */
static void read_owner(int process, struct client *client)
{
	char *name = client->command;
	struct stat status;
	size_t length;

	client->uid = fstat(process, &status) ? (uid_t)-1 : status.st_uid;
	read_text(process, "comm", name, sizeof(client->command));
	length = strlen(name);
	if (length)
		name[length - 1] = '\0';
	for (; *name; name++)
		*name = isprint((unsigned char)*name) ? *name : '?';
}

static const struct client *find(const struct sample *sample, uint64_t id)
{
	for (size_t i = 0; i < sample->count; i++) {
		if (sample->clients[i].id == id)
			return &sample->clients[i];
	}
	return NULL;
}

static int add(struct sample *sample, const struct client *client)
{
	struct client *clients = reallocarray(sample->clients, sample->count + 1, sizeof(*client));

	if (!clients)
		return ENOMEM;
	sample->clients = clients;
	clients[sample->count++] = *client;
	return 0;
}

/* By its name: stat() on another process's file could hang on a dead file system. */
static bool read_node(int fds, const char *fd, struct client *client)
{
	return readlinkat(fds, fd, client->node, sizeof(client->node) - 1) > 0 &&
	       !strncmp(client->node, NODE_PREFIX, strlen(NODE_PREFIX));
}

static int scan_process(struct sample *sample, int process, pid_t pid)
{
	int fd = openat(process, "fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct dirent *entry;
	int err = 0;
	DIR *fds;

	if (fd < 0)
		return 0;
	fds = fdopendir(fd);
	if (!fds) {
		close(fd);
		return 0;
	}

	while (!err && (entry = readdir(fds))) {
		struct client client = { .pid = pid };

		if (!read_node(fd, entry->d_name, &client) ||
		    !read_client(process, entry->d_name, &client) || find(sample, client.id))
			continue;
		read_owner(process, &client);
		err = add(sample, &client);
	}
	closedir(fds);
	return err;
}

int sample_take(struct sample *sample)
{
	DIR *proc = opendir("/proc");
	struct dirent *entry;
	struct timespec now;
	int err = 0;

	*sample = (struct sample){};
	if (!proc)
		return errno;

	clock_gettime(CLOCK_MONOTONIC, &now);
	sample->time_ns = now.tv_sec * 1000000000ull + now.tv_nsec;
	while (!err && (entry = readdir(proc))) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
		char path[32];
		int process;

		snprintf(path, sizeof(path), "/proc/%d", pid);
		process = pid ? open(path, O_PATH | O_CLOEXEC) : -1;
		if (process < 0)
			continue;
		err = scan_process(sample, process, pid);
		close(process);
	}
	closedir(proc);
	return err;
}

void sample_free(struct sample *sample)
{
	free(sample->clients);
	*sample = (struct sample){};
}

static int by_load(const void *first, const void *second)
{
	const struct client *a = first, *b = second;

	if (a->load != b->load)
		return a->load > b->load ? -1 : 1;
	return a->id < b->id ? -1 : 1;
}

void sample_rank(struct sample *sample, const struct sample *before)
{
	double elapsed = (double)(sample->time_ns - before->time_ns);

	for (size_t i = 0; i < sample->count; i++) {
		struct client *client = &sample->clients[i];
		const struct client *earlier = find(before, client->id);
		uint64_t busy_ns = client->busy_ns - (earlier ? earlier->busy_ns : 0);
		double available = elapsed * (double)client->nr_sms;

		/* A slice is counted when it ends, so one may reach back before the interval. */
		client->load = (double)busy_ns < available ? (double)busy_ns / available :
							     !!busy_ns;
	}
	if (sample->count)
		qsort(sample->clients, sample->count, sizeof(*sample->clients), by_load);
}
