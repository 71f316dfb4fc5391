// SPDX-License-Identifier: MIT

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/fsuid.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include "ioctls.h"
#include "must.h"
#include "system.h"

#define DRIVER_SYSFS "/sys/bus/platform/drivers/vgpu"
#define CALLS TRACING "/instances/vgpu-calls"
#define PM_TEST "/sys/power/pm_test"
#define PM_TEST_DELAY "/sys/module/suspend/parameters/pm_test_delay"

bool kernel_is_at_least(int major, int minor)
{
	struct utsname name;
	long found;
	char *rest;

	checked(uname(&name));
	found = strtol(name.release, &rest, 10);
	return found != major ? found > major : strtol(rest + 1, NULL, 10) >= minor;
}

bool exists(const char *path)
{
	return !access(path, F_OK);
}

int write_text(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_TRUNC);
	int err;

	if (fd < 0)
		return -errno;
	err = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return err;
}

char *read_file(const char *path, size_t *size)
{
	int fd = checked(open(path, O_RDONLY));
	char *text, chunk[4096];
	size_t length;
	FILE *stream = open_memstream(&text, &length);
	ssize_t got;

	must(stream);
	while ((got = checked(read(fd, chunk, sizeof(chunk)))))
		must(fwrite(chunk, got, 1, stream) == 1);
	checked(fclose(stream));
	close(fd);

	if (size)
		*size = length;
	return text;
}

long long read_number(const char *path, const char *key)
{
	char *text = read_file(path, NULL);
	char *at = strstr(text, key);
	long long number = -1;

	if (at) {
		number = strtoll(at + strlen(key), &at, 10);
		if (!strncmp(at, " KiB", 4) || !strncmp(at, " kB", 3))
			number *= 1024;
		else if (!strncmp(at, " MiB", 4))
			number *= 1024LL * 1024;
	}
	free(text);
	return number;
}

long long fdinfo_number(int fd, const char *key)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/self/fdinfo/%d", fd);
	return read_number(path, key);
}

/* Returns the exit status, or 127 if there is no such program. */
static int run_quietly(const char *const argv[])
{
	pid_t child = spawn();

	if (!child) {
		must(freopen("/dev/null", "w", stdout) && freopen("/dev/null", "w", stderr));
		execvp(argv[0], (char *const *)argv);
		_exit(127);
	}
	return reap(child);
}

bool module_known(void)
{
	return getenv("VGPU_MODULE") || !run_quietly((const char *[]){ "modinfo", "vgpu", NULL });
}

void module_request(const char *name)
{
	run_quietly((const char *[]){ "modprobe", name, NULL });
}

/* A guest without udev makes new nodes root's, and later tests may run as anybody. */
static void open_up_nodes(void)
{
	char path[64];

	for (unsigned int i = 0; i < MAX_DEVICES && !exists("/run/udev"); i++) {
		if (!device_path(i, path, sizeof(path)))
			checked(chmod(path, 0666));
	}
}

int module_load(const char *parameters)
{
	const char *file = getenv("VGPU_MODULE");
	char all[256];
	int fd, err;

	snprintf(all, sizeof(all), "%s %s", getenv("VGPU_MODULE_PARAMS") ?: "", parameters);
	if (!file)
		return run_quietly((const char *[]){ "modprobe", "vgpu", all, NULL }) ? -EINVAL : 0;

	fd = checked(open(file, O_RDONLY));
	err = syscall(SYS_finit_module, fd, all, 0) ? -errno : 0;
	close(fd);
	open_up_nodes();
	return err;
}

int module_try_unload(void)
{
	return syscall(SYS_delete_module, "vgpu", O_NONBLOCK) ? -errno : 0;
}

void module_unload(void)
{
	int err;

	/* The KUnit suites would hold it for ever. */
	syscall(SYS_delete_module, "vgpu_kunit", O_NONBLOCK);
	await((err = module_try_unload()) != -EWOULDBLOCK);
	must(!err || err == -ENOENT);
}

void module_reload(const char *parameters)
{
	module_unload();
	checked(module_load(parameters));
}

void device_unbind(void)
{
	checked(write_text(DRIVER_SYSFS "/unbind", "vgpu.0"));
}

void device_bind(void)
{
	checked(write_text(DRIVER_SYSFS "/bind", "vgpu.0"));
	open_up_nodes();
}

void inject(const char *failure)
{
	checked(write_text(DEVICE_DEBUGFS "/inject", failure));
}

bool cgroup_create(const char *controller)
{
	char request[32];

	snprintf(request, sizeof(request), "+%s", controller);
	if (write_text("/sys/fs/cgroup/cgroup.subtree_control", request))
		return false;
	rmdir(CGROUP);
	checked(mkdir(CGROUP, 0755));
	return true;
}

void cgroup_limit_memory(const char *size)
{
	checked(write_text(CGROUP "/memory.max", size));
	write_text(CGROUP "/memory.swap.max", "0");
}

struct path {
	char text[128];
};

static struct path in_folder(const char *name, const char *file)
{
	struct path path;

	snprintf(path.text, sizeof(path.text), CONFIGFS "/%s/%s", name, file);
	return path;
}

void folder_create(const char *name)
{
	checked(mkdir(in_folder(name, "").text, 0755));
}

void folder_remove(const char *name)
{
	checked(rmdir(in_folder(name, "").text));
}

int folder_write(const char *name, const char *file, const char *text)
{
	return write_text(in_folder(name, file).text, text);
}

long long folder_read(const char *name, const char *file)
{
	return read_number(in_folder(name, file).text, "");
}

unsigned int folder_enable(const char *name)
{
	checked(folder_write(name, "enabled", "1"));
	return checked(read_number(in_folder(name, "device").text, "vgpu."));
}

bool system_can_sleep(void)
{
	return exists(PM_TEST) && exists(PM_TEST_DELAY);
}

void system_sleep(const char *level, unsigned int seconds)
{
	char *delay = read_file(PM_TEST_DELAY, NULL), text[16];

	snprintf(text, sizeof(text), "%u", seconds);
	checked(write_text(PM_TEST_DELAY, text));
	checked(write_text(PM_TEST, level));
	checked(write_text("/sys/power/state", "freeze"));
	checked(write_text(PM_TEST, "none"));
	checked(write_text(PM_TEST_DELAY, delay));
	free(delay);
}

bool calls_start(const char *names)
{
	int filter;

	rmdir(CALLS);
	if (!exists(TRACING "/set_ftrace_filter"))
		return false;

	checked(mkdir(CALLS, 0700));
	checked(write_text(CALLS "/buffer_size_kb", "16"));
	checked(write_text(CALLS "/trace_clock", "global"));
	/* Each write takes one name. */
	filter = checked(open(CALLS "/set_ftrace_filter", O_WRONLY));
	for (ssize_t taken = 0; *names && taken >= 0; names += taken < 0 ? 0 : taken)
		taken = write(filter, names, strlen(names));
	close(filter);
	if (*names) {
		checked(rmdir(CALLS));
		return false;
	}
	checked(write_text(CALLS "/current_tracer", "function"));
	return true;
}

char *calls_finish(void)
{
	char *calls;

	checked(write_text(CALLS "/tracing_on", "0"));
	calls = read_file(CALLS "/trace", NULL);
	checked(rmdir(CALLS));
	return calls;
}

unsigned int occurrences(const char *text, const char *part)
{
	unsigned int count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

int device_open_as(uid_t uid)
{
	int fd;

	/* The raw call changes this thread alone. */
	checked(syscall(SYS_setresuid, -1, uid, -1));
	setfsuid(0);
	fd = device_open(0);
	checked(syscall(SYS_setresuid, -1, 0, -1));
	return fd;
}

static void die_with(pid_t parent)
{
	checked(prctl(PR_SET_PDEATHSIG, SIGKILL));
	if (getppid() != parent)
		_exit(1);
}

void become(uid_t uid)
{
	pid_t parent = getppid();

	checked(setresuid(uid, uid, uid));
	checked(prctl(PR_SET_DUMPABLE, 1));
	die_with(parent);
}

pid_t spawn(void)
{
	pid_t parent = getpid();
	pid_t child = checked(fork());

	if (!child)
		die_with(parent);
	return child;
}

int reap(pid_t child)
{
	int status;

	checked(waitpid(child, &status, 0));
	return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

struct fd_message {
	char byte;
	struct iovec data;
	struct msghdr header;
	char control[CMSG_SPACE(sizeof(int))] __attribute__((aligned(8)));
};

static struct cmsghdr *prepare(struct fd_message *message)
{
	*message = (struct fd_message){
		.data = { &message->byte, 1 },
		.header.msg_iov = &message->data,
		.header.msg_iovlen = 1,
		.header.msg_control = message->control,
		.header.msg_controllen = sizeof(message->control),
	};
	return CMSG_FIRSTHDR(&message->header);
}

void send_fd(int socket, int fd)
{
	struct fd_message message;
	struct cmsghdr *control = prepare(&message);

	*control = (struct cmsghdr){ CMSG_LEN(sizeof(fd)), SOL_SOCKET, SCM_RIGHTS };
	memcpy(CMSG_DATA(control), &fd, sizeof(fd));
	checked(sendmsg(socket, &message.header, 0));
}

int receive_fd(int socket)
{
	struct fd_message message;
	struct cmsghdr *control = prepare(&message);
	int fd;

	must(recvmsg(socket, &message.header, 0) == 1 && control->cmsg_type == SCM_RIGHTS);
	memcpy(&fd, CMSG_DATA(control), sizeof(fd));
	return fd;
}

void *map_anonymous(size_t size, int flags)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | flags, -1, 0);

	must(memory != MAP_FAILED);
	return memory;
}
