/* SPDX-License-Identifier: MIT */
/* A case, and what is known of it while it runs. */
#ifndef VGPU_API_TESTS_TRIAL_H
#define VGPU_API_TESTS_TRIAL_H

#include "entry.h"

#define RESULT_SIZE 256
#define MAX_ITEMS 32

enum situation {
	PLAIN,
	CAPTURED,
	BESIDE_CAPTURE,
	CALLBACK,
	NO_CONTEXT,
	NO_INIT,
	AFTER_FAULT
};

struct api_case {
	char name[80];
	/* The situation's name, or "label=value". */
	const char *variant;
	enum situation situation;
	/* NULL if the library lacks it. */
	void *call;
	int (*last_error)(void);
	void (*prepare)(word *arguments);
	void (*after)(void);
	bool spoils_process;
	/* The cases of one lane run in order, in one process for as long as that lives. */
	int lane;
	/* Shared with the parent, and empty until the case has begun. */
	char *result;
};

struct trial {
	struct api_case *of;
	word arguments[MAX_ARGUMENTS];
	int (*caller)(void *call, const word *arguments);
	int error;
	char text[RESULT_SIZE];

	struct output {
		const char *label;
		void *value;
		size_t size;
		void (*show)(const void *value);
	} outputs[MAX_ITEMS];
	struct fixture {
		const char *name;
		word handle;
		void (*destroy)(void);
	} fixtures[MAX_ITEMS];
	int output_count, fixture_count;
};

/* The one that is being prepared or run. */
extern struct trial *trial;
/* While cases are being listed, this gets each "label=value" that an entry offers. */
extern void (*on_variant)(const char *variant);

struct trial *prepare_trial(struct api_case *of);
void show_outputs(void);
void destroy_fixtures(void);

/* Runs the cases of @lane that have not begun, or fewer if the process is spoilt. */
void run_lane(struct api_case *cases, size_t count, int lane, unsigned int patience);

#endif
