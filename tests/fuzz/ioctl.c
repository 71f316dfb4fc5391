// SPDX-License-Identifier: MIT
/*
 * A structure-aware fuzzer of the render node, for a guest:
 *
 *	ioctl [--seed=N] [--rounds=N | --seconds=N] [--disturb=N]
 *
 * In each round, threads make random calls on fresh files, which are then closed with work in
 * flight. Every errno must be a documented one, every fence must signal, all device memory must
 * come back, and a bystander's results must stay right. The rest is for the kernel's checkers to
 * find. A seed fixes each thread's choices, though not how the threads interleave.
 *
 * With --disturb, which needs root, one round in N has a file on a device from configfs, which is
 * removed amid the calls, and the round after it is frozen for a test of suspend.
 */

#include <getopt.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>

#include "ioctl.h"
#include "must.h"
#include "system.h"

#define NR_ACTORS 3
#define STEPS 100
#define STEPS_ON_DEAD 5
#define FOLDER "fuzz"

enum disturbance {
	UNPLUG,
	SLEEP,
	CALM,
};

struct options {
	unsigned long long seed;
	unsigned long long rounds;
	unsigned long long seconds;
	unsigned long long disturb;
};

static struct options parse_options(int argc, char **argv)
{
	static const struct option known[] = {
		{ "seed", required_argument, NULL, 0 },
		{ "rounds", required_argument, NULL, 1 },
		{ "seconds", required_argument, NULL, 2 },
		{ "disturb", required_argument, NULL, 3 },
		{},
	};
	struct options options = { .seed = 1, .rounds = 15 };
	unsigned long long *values[] = { &options.seed, &options.rounds, &options.seconds,
					 &options.disturb };
	int option;

	while ((option = getopt_long(argc, argv, "", known, NULL)) != -1) {
		char *end = NULL;

		if (option != '?')
			*values[option] = strtoull(optarg, &end, 0);
		if (!end || end == optarg || *end) {
			fputs("usage: ioctl [--seed=N] [--rounds=N | --seconds=N] [--disturb=N]\n",
			      stderr);
			exit(2);
		}
	}
	return options;
}

static void *act(void *actor)
{
	/* Root has no limit on pinned memory. The raw call changes this thread alone. */
	if (!geteuid())
		checked(syscall(SYS_setresuid, ALICE, ALICE, ALICE));

	for (int step = 0, on_dead = 0; step < STEPS && on_dead < STEPS_ON_DEAD; step++)
		on_dead += !actor_step(actor);
	return NULL;
}

static void run_round(struct world *world, __u64 seed, const struct client *bystander,
		      enum disturbance disturbance)
{
	struct actor *actors = calloc(NR_ACTORS, sizeof(*actors));
	__u64 used = memory_used(bystander->fd);
	pthread_t threads[NR_ACTORS];

	must(actors);
	if (disturbance == UNPLUG)
		folder_create(FOLDER);
	world->files[NR_FILES - 1].device = disturbance == UNPLUG ? folder_enable(FOLDER) : 0;
	world_open(world);
	for (int i = 0; i < NR_ACTORS; i++) {
		actors[i].world = world;
		actors[i].random = seed * NR_ACTORS + i;
		must(!pthread_create(&threads[i], NULL, act, &actors[i]));
	}
	must(client_works(bystander));
	if (disturbance == UNPLUG)
		folder_remove(FOLDER);
	else if (disturbance == SLEEP)
		system_sleep("freezer", 0);
	for (int i = 0; i < NR_ACTORS; i++)
		pthread_join(threads[i], NULL);

	world_close(world);
	await(memory_used(bystander->fd) == used);
	free(actors);
}

/* A fuzzer whose calls all fail, or all succeed, would look just as quiet. */
static bool report_reach(const struct world *world)
{
	bool reached = true;

	for (int id = 0; id < NR_REQUESTS; id++) {
		printf("# %-16s %9lu accepted %9lu refused\n", request_names[id],
		       world->accepted[id], world->refused[id]);
		reached &= world->accepted[id] && world->refused[id];
	}
	return reached;
}

int main(int argc, char **argv)
{
	struct options options = parse_options(argc, argv);
	time_t end = time(NULL) + (time_t)options.seconds;
	unsigned long long round = 0;
	struct world world = {};
	struct client bystander;
	bool reached;

	setvbuf(stdout, NULL, _IOLBF, 0);
	printf("1..2\n# seed %llu\n", options.seed);
	bystander = client_open();
	must(client_works(&bystander));

	for (; options.seconds ? time(NULL) < end : round < options.rounds; round++) {
		__u64 turn = options.disturb ? round % options.disturb : CALM;

		run_round(&world, options.seed + round, &bystander, turn < CALM ? turn : CALM);
	}
	printf("ok 1 - %llu rounds of up to %d calls\n", round, NR_ACTORS * STEPS);

	reached = report_reach(&world);
	printf("%sok 2 - every ioctl was both accepted and refused\n", reached ? "" : "not ");
	return !reached;
}
