// SPDX-License-Identifier: MIT
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "command.h"
#include "launch.h"

static const char *count_option(const char *option, const char *text)
{
	char *end;
	long count = strtol(text, &end, 10);

	if (*text < '0' || *text > '9' || *end || count < 1 || count > INT_MAX)
		command_misuse("--%s needs a positive number, not '%s'", option, text);
	return text;
}

static void check_request(const struct launch *launch, char **program)
{
	if (!*program)
		command_misuse("no program is given");
	if (launch->device && !strcmp(launch->device, "drm") && (launch->sms || launch->devices))
		command_misuse("--%s is for local devices; the driver has a module parameter",
			       launch->sms ? "sms" : "devices");
}

int launch_next_option(struct launch *launch, int argc, char **argv, const struct option *options)
{
	for (;;) {
		int option = getopt_long(argc, argv, "+h", options, NULL);

		switch (option) {
		case LAUNCH_DEVICE:
			if (strcmp(optarg, "drm") != 0 && strcmp(optarg, "local") != 0)
				command_misuse("--device is drm or local, not '%s'", optarg);
			launch->device = optarg;
			break;
		case LAUNCH_SMS:
			launch->sms = count_option("sms", optarg);
			break;
		case LAUNCH_DEVICES:
			launch->devices = count_option("devices", optarg);
			break;
		case LAUNCH_FORCE:
			launch->force = true;
			break;
		case 'h':
		case '?':
			command_other_option(option);
		case -1:
			check_request(launch, argv + optind);
			launch->program = argv + optind;
			return -1;
		default:
			return option;
		}
	}
}

void launch_require_local(struct launch *launch, const char *who)
{
	if (launch->device && strcmp(launch->device, "local") != 0)
		command_misuse("%s watches the engine in the process, and cannot use --device=%s",
			       who, launch->device);
	launch->device = "local";
}

void launch_require_one_sm(struct launch *launch, const char *who)
{
	if (launch->sms && strtol(launch->sms, NULL, 10) != 1)
		command_misuse("%s runs on one SM, and cannot use --sms=%s", who, launch->sms);
	launch->sms = "1";
}

static void export(const char *variable, const char *value)
{
	if (value && setenv(variable, value, 1))
		die("cannot set %s: %s", variable, strerror(errno));
}

void launch_export(const struct launch *launch)
{
	export("VGPU_DEVICE", launch->device);
	export("VGPU_SMS", launch->sms);
	export("VGPU_DEVICES", launch->devices);
}

int launch_make_log(const char *variable)
{
	FILE *file = tmpfile();
	int fd = file ? fcntl(fileno(file), F_DUPFD_CLOEXEC, 0) : -1;
	const char *outer = getenv(variable) ?: "";
	char *paths;

	if (fd < 0)
		die("cannot make a temporary file: %s", strerror(errno));
	fclose(file);
	if (asprintf(&paths, "%s%s/proc/%d/fd/%d", outer, *outer ? ":" : "", getpid(), fd) < 0)
		need(NULL);
	export(variable, paths);
	free(paths);
	return fd;
}

static __attribute__((noreturn)) void become_vgpu_run(const struct launch *launch)
{
	size_t length = 0, count = 0;
	char **words;

	while (launch->program[length])
		length++;
	words = need(calloc(length + 5, sizeof(*words)));
	if (asprintf(&words[count++], "%s/bin/vgpu", command_prefix(2)) < 0)
		need(NULL);
	words[count++] = "run";
	if (launch->force)
		words[count++] = "--force";
	words[count++] = "--";
	memcpy(words + count, launch->program, length * sizeof(*words));
	launch_export(launch);
	execv(words[0], words);
	die("%s: %s", words[0], strerror(errno));
}

/* @signals are blocked. */
static int wait_for(pid_t child, const sigset_t *signals)
{
	siginfo_t info;
	pid_t ended;
	int status;

	while (!(ended = waitpid(child, &status, WNOHANG))) {
		int number = sigwaitinfo(signals, &info);

		/* A key's signal has reached the program too. */
		if (number > 0 && number != SIGCHLD &&
		    (info.si_code != SI_KERNEL || number == SIGHUP))
			kill(child, number);
	}
	if (ended < 0)
		die("cannot wait for the program: %s", strerror(errno));
	return status;
}

int launch_run(const struct launch *launch)
{
	static const int watched[] = { SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM };
	sigset_t signals, before;
	pid_t child;
	int status;

	sigemptyset(&signals);
	for (size_t i = 0; i < sizeof(watched) / sizeof(watched[0]); i++)
		sigaddset(&signals, watched[i]);
	/* If it were ignored, the status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	sigprocmask(SIG_BLOCK, &signals, &before);

	fflush(NULL);
	child = fork();
	if (child < 0)
		die("cannot start %s: %s", launch->program[0], strerror(errno));
	if (!child) {
		sigprocmask(SIG_SETMASK, &before, NULL);
		become_vgpu_run(launch);
	}
	status = wait_for(child, &signals);

	/* One that was sent to the whole group may have ended the program before we saw it. */
	while (sigtimedwait(&signals, NULL, &(struct timespec){}) > 0)
		continue;
	sigprocmask(SIG_SETMASK, &before, NULL);

	if (WIFEXITED(status))
		return WEXITSTATUS(status);
	warnx("the program was killed: %s", strsignal(WTERMSIG(status)));
	return 128 + WTERMSIG(status);
}

bool launch_failed(int status)
{
	return status >= EXIT_TROUBLE && status <= EXIT_NOT_FOUND;
}
