// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "text.h"
#include "tool_log.h"
#include "watch.h"

#define DEFAULT_WAIT_SECONDS 10
#define POLLS_A_SECOND 20

void watch_add_gap(struct watch *watch, const char *format, ...)
{
	va_list args;

	if (watch->nr_gaps == WATCH_MAX_GAPS)
		return;
	va_start(args, format);
	if (vasprintf(&watch->gaps[watch->nr_gaps++], format, args) < 0)
		need(NULL);
	va_end(args);
}

static void export_log(const char *variable, int fd)
{
	const char *outer = getenv(variable) ?: "";
	char *paths;

	if (asprintf(&paths, "%s%s/proc/%d/fd/%d", outer, *outer ? ":" : "", getpid(), fd) < 0 ||
	    setenv(variable, paths, 1))
		need(NULL);
	free(paths);
}

void watch_start(struct watch *watch, const struct launch *launch, const char *variable)
{
	int fd = memfd_create(variable, MFD_CLOEXEC);

	*watch = (struct watch){ .header = MAP_FAILED };
	block_write_signals(&watch->program_mask);
	if (fd >= 0 && !ftruncate(fd, sizeof(*watch->header)))
		watch->header = mmap(NULL, sizeof(*watch->header), PROT_READ | PROT_WRITE,
				     MAP_SHARED, fd, 0);
	if (fd < 0 || watch->header == MAP_FAILED)
		die("there is no room for a log, so the program is not run: %s", strerror(errno));
	watch->header->magic = TOOL_LOG_MAGIC;
	watch->header->wait_seconds = launch->wait ? strtoul(launch->wait, NULL, 10) :
						     DEFAULT_WAIT_SECONDS;
	watch->log = need(fdopen(fd, "r+"));
	fseek(watch->log, sizeof(*watch->header), SEEK_SET);
	export_log(variable, fd);
}

static void note_signal(struct watch *watch, int number)
{
	struct sigaction action;

	if (number > 0 && number != SIGCHLD && !sigaction(number, NULL, &action) &&
	    action.sa_handler != SIG_IGN)
		watch->interruption = number;
}

/* @signals are blocked. */
static int wait_for_program(struct watch *watch, pid_t program, const sigset_t *signals)
{
	siginfo_t info;
	pid_t ended;
	int status;

	while ((ended = waitpid(-1, &status, WNOHANG)) != program) {
		int number = ended ? 0 : sigwaitinfo(signals, &info);

		if (ended < 0)
			die("cannot wait for the program: %s", strerror(errno));
		note_signal(watch, number);
		/* A key's signal has reached the program too. */
		if (number > 0 && number != SIGCHLD &&
		    (info.si_code != SI_KERNEL || number == SIGHUP))
			kill(program, number);
	}
	return status;
}

/* Their ids, each with a space before and after it. To be freed. */
static char *list_children(void)
{
	FILE *file = fopen("/proc/thread-self/children", "re");
	char *line = NULL, *list;
	size_t room = 0;

	if (asprintf(&list, " %s", file && getline(&line, &room, file) > 0 ? line : "") < 0)
		need(NULL);
	if (file)
		fclose(file);
	free(line);
	return list;
}

/* Returns a process that the program has left behind, or 0. A shell may have left us @inherited. */
static long find_orphan(const char *inherited)
{
	char *children, *next, word[32];
	long pid;

	while (waitpid(-1, NULL, WNOHANG) > 0)
		continue;
	children = list_children();
	for (next = children; (pid = strtol(next, &next, 10));) {
		snprintf(word, sizeof(word), " %ld ", pid);
		if (!strstr(inherited, word))
			break;
	}
	free(children);
	return pid;
}

static bool is_log_in_use(const struct watch *watch)
{
	struct flock lock = { .l_type = F_WRLCK };

	return !fcntl(fileno(watch->log), F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK;
}

/* One of them may be a daemon, so there must be an end to this. */
static void wait_for_orphans(struct watch *watch, const char *inherited, const sigset_t *signals)
{
	const struct timespec pause = { .tv_nsec = 1000000000 / POLLS_A_SECOND };
	uint64_t patience = (uint64_t)watch->header->wait_seconds * POLLS_A_SECOND;
	uint32_t progress = watch->header->progress;
	long orphan;

	for (uint64_t quiet = 0, all = 0;
	     (orphan = find_orphan(inherited)) || is_log_in_use(watch);) {
		int number;

		if (progress != watch->header->progress)
			quiet = 0;
		progress = watch->header->progress;
		if (quiet >= patience || (watch->interruption && all >= POLLS_A_SECOND))
			break;
		number = sigtimedwait(signals, NULL, &pause);
		note_signal(watch, number);
		quiet += number < 0;
		if (++all == POLLS_A_SECOND && !watch->interruption)
			warnx("waiting for processes that the program has left running");
	}
	if (is_log_in_use(watch))
		watch_add_gap(watch, "a process that uses vgpu is still running");
	else if (orphan)
		warnx("process %ld is still running, but is not using vgpu", orphan);
}

static void collect_gaps(struct watch *watch)
{
	const struct tool_log_header *header = watch->header;
	unsigned int nr_gaps = header->nr_gaps, nr_busy = header->nr_busy;

	if (watch->interruption)
		watch_add_gap(watch, "the run was cut short by a signal: %s",
			      strsignal(watch->interruption));
	if (nr_busy)
		watch_add_gap(watch, "%u process%s left work on the device without waiting for it",
			      nr_busy, nr_busy == 1 ? "" : "es");
	for (unsigned int i = 0; i < nr_gaps && i < TOOL_LOG_MAX_GAPS; i++)
		watch_add_gap(watch, "%.*s", TOOL_LOG_GAP_SIZE, header->gaps[i]);
	if (nr_gaps > TOOL_LOG_MAX_GAPS)
		watch_add_gap(watch, "and %u more like these", nr_gaps - TOOL_LOG_MAX_GAPS);
}

static pid_t start_program(const struct watch *watch, const struct launch *launch)
{
	pid_t program;

	fflush(NULL);
	program = fork();
	if (program < 0)
		die("cannot start %s: %s", launch->program[0], strerror(errno));
	if (!program) {
		sigprocmask(SIG_SETMASK, &watch->program_mask, NULL);
		launch_become_vgpu_run(launch);
	}
	return program;
}

bool watch_run(struct watch *watch, const struct launch *launch)
{
	static const int watched[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	char *inherited = list_children();
	sigset_t signals, before;
	int status, number;

	sigemptyset(&signals);
	for (size_t i = 0; i < sizeof(watched) / sizeof(watched[0]); i++)
		sigaddset(&signals, watched[i]);
	/* If it were ignored, the status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, &before);
	/* Orphans become our children, and so can still find the log among their ancestors. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);

	status = wait_for_program(watch, start_program(watch, launch), &signals);
	wait_for_orphans(watch, inherited, &signals);
	free(inherited);
	/* One that was sent to the whole group may have ended the program before we saw it. */
	while ((number = sigtimedwait(&signals, NULL, &(struct timespec){})) > 0)
		note_signal(watch, number);
	sigprocmask(SIG_SETMASK, &before, NULL);

	watch->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	if (WIFSIGNALED(status) && WTERMSIG(status) != watch->interruption)
		watch_add_gap(watch, "the program was killed: %s", strsignal(WTERMSIG(status)));
	collect_gaps(watch);
	return watch->header->nr_processes || watch->status < EXIT_TROUBLE ||
	       watch->status > EXIT_NOT_FOUND;
}

void watch_put_json(const struct watch *watch, struct json *json)
{
	if (!watch->nr_gaps)
		return;
	json_begin(json, "incomplete", '[');
	for (int i = 0; i < watch->nr_gaps; i++)
		json_string(json, NULL, watch->gaps[i]);
	json_end(json, ']');
}

void watch_put_gaps(const struct watch *watch, const char *verb)
{
	for (int i = 0; i < watch->nr_gaps; i++) {
		char *text = need(printable_copy(watch->gaps[i]));

		warnx("not all was %s: %s", verb, text);
		free(text);
	}
}

int watch_end(struct watch *watch)
{
	for (int i = 0; i < watch->nr_gaps; i++)
		free(watch->gaps[i]);
	munmap(watch->header, sizeof(*watch->header));
	fclose(watch->log);
	if (watch->status || !watch->nr_gaps)
		return watch->status;
	return watch->interruption ? 128 + watch->interruption : EXIT_TROUBLE;
}
