/* SPDX-License-Identifier: MIT */
/* The system around the driver: its module, sysfs, debugfs, users and processes. */
#ifndef SELFTESTS_SYSTEM_H
#define SELFTESTS_SYSTEM_H

#include <stdbool.h>
#include <sys/types.h>

#define DEBUGFS "/sys/kernel/debug"
#define DEVICE_DEBUGFS DEBUGFS "/dri/vgpu.0"
#define DEVICE_SYSFS "/sys/devices/platform/vgpu.0"
#define CGROUP "/sys/fs/cgroup/vgpu-selftest"
#define CONFIGFS "/sys/kernel/config/vgpu"
#define TRACING "/sys/kernel/tracing"
#define MAX_DEVICES 16

/* Users that own nothing. */
#define ALICE 60001
#define BOB 60002

bool kernel_is_at_least(int major, int minor);
bool exists(const char *path);
/* Returns 0 or a negative errno. */
int write_text(const char *path, const char *text);
/* Returns the whole file with a NUL after it, for free(). @size may be NULL. */
char *read_file(const char *path, size_t *size);
/* The number after the first @key in a file, in bytes if a unit follows it; -1 if there is none. */
long long read_number(const char *path, const char *key);
long long fdinfo_number(int fd, const char *key);

/* Whether the module's file is known, so that it can be loaded again. */
bool module_known(void);
/* These return 0 or a negative errno. Loading adds @parameters to those that the guest gave. */
int module_load(const char *parameters);
int module_try_unload(void);
/* These wait until nothing holds the module. */
void module_unload(void);
void module_reload(const char *parameters);
/* Loads another module of the kernel, unless it is there already. */
void module_request(const char *name);

void device_unbind(void);
void device_bind(void);
void inject(const char *failure);

/* Makes CGROUP afresh; false if the kernel lacks @controller. */
bool cgroup_create(const char *controller);
void cgroup_limit_memory(const char *size);

/* Folders of configfs. Writing gives 0 or a negative errno; the others must succeed. */
void folder_create(const char *name);
void folder_remove(const char *name);
int folder_write(const char *name, const char *file, const char *text);
long long folder_read(const char *name, const char *file);
/* Plugs the folder's device in, and gives its number. */
unsigned int folder_enable(const char *name);

/* Goes into suspend as far as the pm_test @level, waits there for @seconds, and comes back. */
bool system_can_sleep(void);
void system_sleep(const char *level, unsigned int seconds);

/* Records calls of the kernel functions @names, each with a space after it; false if it cannot. */
bool calls_start(const char *names);
/* Gives a line "function <-caller" for each of the latest calls, for free(). */
char *calls_finish(void);
unsigned int occurrences(const char *text, const char *part);

/* Opens device 0 as another user, and stays root. */
int device_open_as(uid_t uid);
/* Gives up root and its capabilities for good. */
void become(uid_t uid);

/* Forks a child that dies with its parent. */
pid_t spawn(void);
/* Returns the child's exit status, or minus the signal that killed it. */
int reap(pid_t child);
void send_fd(int socket, int fd);
int receive_fd(int socket);

void *map_anonymous(size_t size, int flags);

#endif
