// SPDX-License-Identifier: MIT
/*
 * Lists the cases of all entries, has child processes run them, and prints a line for each: the
 * call, the case and its result. A child that dies is replaced, and the next case goes on.
 */
#include <dlfcn.h>
#include <err.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixtures.h"
#include "trial.h"

#define USAGE "usage: calls [-j PROCESSES] [-t SECONDS] [CALL-PATTERN [CASE-PATTERN]]"
#define MAX_ENTRIES 1024
#define MAX_CASES 32768
#define MAX_LANES 128

static struct entry {
	const char *names;
	void (*prepare)(word *arguments);
	void (*after)(void);
} entries[MAX_ENTRIES];
static size_t entry_count;

static struct api_case cases[MAX_CASES];
static size_t case_count;
static char (*results)[RESULT_SIZE];

static const char *call_pattern = "*", *case_pattern = "*";
static unsigned int patience = 60;
static int processes = 1, lane_count;

void add_entry(const char *names, void (*prepare)(word *arguments), void (*after)(void))
{
	if (entry_count == MAX_ENTRIES)
		errx(2, "there are too many entries");
	entries[entry_count++] = (struct entry){ names, prepare, after };
}

static void *find(const char *library, const char *symbol)
{
	void *handle = dlopen(library, RTLD_NOW);

	if (!handle)
		errx(2, "%s", dlerror());
	return dlsym(handle, symbol);
}

/* The two lanes after the ordinary ones are for the situations that a whole process is in. */
static int lane_for(const struct api_case *of)
{
	if (of->situation == AFTER_FAULT && of->spoils_process)
		return lane_count++;
	if (of->situation >= NO_INIT)
		return processes + (of->situation == AFTER_FAULT);
	return (int)(case_count / 16 % processes);
}

static void add_case(struct api_case made, enum situation situation, const char *variant)
{
	if (fnmatch(case_pattern, variant, 0))
		return;
	for (size_t i = case_count; i && !strcmp(cases[i - 1].name, made.name); i--)
		if (!strcmp(cases[i - 1].variant, variant))
			return;
	if (case_count == MAX_CASES || lane_count == MAX_LANES)
		errx(2, "there are too many cases");
	made.situation = situation;
	made.variant = strdup(variant);
	made.lane = lane_for(&made);
	made.result = results[case_count];
	if (!made.call)
		snprintf(made.result, RESULT_SIZE, "absent");
	cases[case_count++] = made;
}

static void add_variant(const char *variant)
{
	add_case(*trial->of, PLAIN, variant);
}

static void add_cases(struct api_case normal, bool situations, bool variants)
{
	static const char *const names[] = { "normal",	   "captured", "beside capture", "callback",
					     "no context", "no init",  "after fault" };

	if (fnmatch(call_pattern, normal.name, 0))
		return;
	free(prepare_trial(&normal));
	/* The runtime starts CUDA by itself, so "no context" says all about it. */
	for (int i = PLAIN; i <= (situations ? AFTER_FAULT : PLAIN); i++)
		if (i != NO_INIT || !normal.last_error)
			add_case(normal, i, names[i]);
	on_variant = variants ? add_variant : NULL;
	free(prepare_trial(&normal));
	on_variant = NULL;
	trial = NULL;
}

static void add_call(const struct entry *entry, const char *marked)
{
	static const char *const suffixes[] = { "", "_ptsz", "_ptds" };
	bool is_alias = *marked == '~', is_runtime = strstr(marked, "cuda");
	const char *name = marked + is_alias, *marks = name + strcspn(name, "@/");
	const char *library = !is_runtime   ? "libcuda.so.1" :
			      *marks == '@' ? "libcudart.so.12" :
					      "libcudart.so.13";

	for (int i = 0; i < (*marks == '/' ? 1 : 3); i++) {
		struct api_case normal = { .prepare = entry->prepare,
					   .after = entry->after,
					   .variant = "" };

		snprintf(normal.name, sizeof(normal.name), "%.*s%s", (int)(marks - name), name,
			 suffixes[i]);
		normal.call = find(library, normal.name);
		if (i && !normal.call)
			continue;
		normal.last_error = is_runtime ? find(library, "cudaGetLastError") : NULL;
		strncat(normal.name, marks, sizeof(normal.name) - strlen(normal.name) - 1);
		add_cases(normal, !is_alias && *marks != '/', !is_alias && !i);
	}
}

static void list_cases(void)
{
	results = mmap(NULL, MAX_CASES * sizeof(*results), PROT_READ | PROT_WRITE,
		       MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (results == MAP_FAILED)
		err(2, "mmap");
	lane_count = processes + 2;
	for (size_t i = 0; i < entry_count; i++) {
		char *names = strdup(entries[i].names), *rest = names, *name;

		while ((name = strsep(&rest, " ")))
			add_call(&entries[i], name);
		free(names);
	}
}

static size_t cases_left(int lane)
{
	size_t left = 0;

	for (size_t i = 0; i < case_count; i++)
		left += cases[i].lane == lane && !cases[i].result[0];
	return left;
}

/* Whether every case of the lane has a result. */
static bool supervise(int lane)
{
	for (size_t left = cases_left(lane), before = 0; left; left = cases_left(lane)) {
		int status;

		if (left == before)
			return false;
		before = left;
		if (!fork()) {
			run_lane(cases, case_count, lane, patience);
			_exit(0);
		}
		if (wait(&status) < 0)
			return false;
		for (size_t i = 0; i < case_count; i++)
			if (cases[i].lane == lane && !strcmp(cases[i].result, "running"))
				snprintf(cases[i].result, RESULT_SIZE, "%s",
					 WTERMSIG(status) == SIGALRM ? "hang" : "crash");
	}
	return true;
}

static void stop_waiting(int signal)
{
}

/* Whether all went well. An interrupt ends the wait, so that the results so far are printed. */
static bool run_lanes(void)
{
	bool complete = true;
	int running = 0, status;

	for (int lane = 0; lane < lane_count; lane++) {
		pid_t child = fork();

		if (!child)
			_exit(!supervise(lane));
		if (child < 0)
			err(2, "fork");
		running++;
	}
	sigaction(SIGINT, &(struct sigaction){ .sa_handler = stop_waiting }, NULL);
	while (running--) {
		if (wait(&status) < 0)
			return false;
		complete &= !status;
	}
	return complete;
}

int main(int argc, char **argv)
{
	bool complete;
	int option;

	while ((option = getopt(argc, argv, "j:t:x")) != -1) {
		if (option == 'x')
			return serve_exports();
		if (option == 'j')
			processes = (int)strtol(optarg, NULL, 10);
		else if (option == 't')
			patience = strtoul(optarg, NULL, 10);

		else
			errx(2, USAGE);
	}
	if (processes < 1 || processes > MAX_LANES / 2 || argc > optind + 2)
		errx(2, USAGE);
	call_pattern = argc > optind ? argv[optind] : call_pattern;
	case_pattern = argc > optind + 1 ? argv[optind + 1] : case_pattern;

	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	write_files();
	list_cases();
	complete = run_lanes();
	for (size_t i = 0; i < case_count; i++)
		printf("%s\t%s\t%s\n", cases[i].name, cases[i].variant, cases[i].result);
	return !complete;
}
