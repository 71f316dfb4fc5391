/* SPDX-License-Identifier: MIT */
/* For commands that run a program on vgpu: their common options. */
#ifndef VGPU_TOOLS_LAUNCH_H
#define VGPU_TOOLS_LAUNCH_H

#include <getopt.h>
#include <stdbool.h>

struct launch {
	/* The texts of the options; NULL leaves each to the environment. */
	const char *device, *gpu, *sms, *devices, *wait;
	bool force;
	/* The program and its arguments, up to a NULL. */
	char **program;
};

enum {
	LAUNCH_DEVICE = 256,
	LAUNCH_GPU,
	LAUNCH_SMS,
	LAUNCH_DEVICES,
	LAUNCH_FORCE,
	LAUNCH_WAIT
};

/* The end of a table of struct option. */
/* clang-format off */
#define LAUNCH_OPTIONS                                          \
	{ "device", required_argument, NULL, LAUNCH_DEVICE },   \
	{ "gpu", required_argument, NULL, LAUNCH_GPU },         \
	{ "sms", required_argument, NULL, LAUNCH_SMS },         \
	{ "devices", required_argument, NULL, LAUNCH_DEVICES }, \
	{ "force", no_argument, NULL, LAUNCH_FORCE },           \
	{ "help", no_argument, NULL, 'h' },                     \
	{}
/* clang-format on */

/*
 * Returns the next of the caller's own options as getopt_long() does, and takes the common ones
 * itself. After the last it notes the program and returns -1. Exits on --help or a wrong call.
 */
int launch_next_option(struct launch *launch, int argc, char **argv, const struct option *options);

/* These settle an option, and exit if the user asked for something else. @who is for the message. */
void launch_require_local(struct launch *launch, const char *who);
void launch_require_one_sm(struct launch *launch, const char *who);

/* Puts the options into the environment. */
void launch_export(const struct launch *launch);

__attribute__((noreturn)) void launch_become_vgpu_run(const struct launch *launch);

#endif
