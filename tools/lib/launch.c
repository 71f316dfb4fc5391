// SPDX-License-Identifier: MIT
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "launch.h"
#include "vgpu_profile.h"

static const char *count_option(const char *option, const char *text, long least)
{
	char *end;
	long count = strtol(text, &end, 10);

	if (*text < '0' || *text > '9' || *end || count < least || count > INT_MAX)
		command_misuse("--%s needs a %s number, not '%s'", option,
			       least ? "positive" : "whole", text);
	return text;
}

static const char *gpu_option(const char *text)
{
	static const struct vgpu_profile profiles[] = VGPU_PROFILES;
	char name[16], names[128] = "";

	for (size_t i = 0; i < sizeof(profiles) / sizeof(profiles[0]); i++) {
		snprintf(name, sizeof(name), "%u.%u", profiles[i].capability / 10,
			 profiles[i].capability % 10);
		if (!strcmp(text, name))
			return text;
		snprintf(names + strlen(names), sizeof(names) - strlen(names), " %s", name);
	}
	command_misuse("--gpu is one of%s, not '%s'", names, text);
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
		case LAUNCH_GPU:
			launch->gpu = gpu_option(optarg);
			break;
		case LAUNCH_SMS:
			launch->sms = count_option("sms", optarg, 1);
			break;
		case LAUNCH_DEVICES:
			launch->devices = count_option("devices", optarg, 1);
			break;
		case LAUNCH_WAIT:
			launch->wait = count_option("wait", optarg, 0);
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
	export("VGPU_GPU", launch->gpu);
	export("VGPU_SMS", launch->sms);
	export("VGPU_DEVICES", launch->devices);
}

void launch_become_vgpu_run(const struct launch *launch)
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
