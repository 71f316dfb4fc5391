/* SPDX-License-Identifier: MIT */
/* The driver's clients, as /proc shows them. */
#ifndef VGPU_TOP_CLIENTS_H
#define VGPU_TOP_CLIENTS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct client {
	uint64_t id;
	uint64_t device;
	uint64_t nr_sms;
	uint64_t busy_ns;
	uint64_t buffer_size;
	uint64_t slot_size;
	uint64_t nr_queues;
	bool dead;
	/* The path by which it was opened. */
	char node[64];
	/* The first process that has the file open. */
	pid_t pid;
	uid_t uid;
	char command[32];
	/* Its part of the device's SMs since the sample before, from 0 to 1. */
	double load;
};

struct sample {
	uint64_t time_ns;
	size_t count;
	struct client *clients;
};

/* Finds the clients of all processes that the caller may look into. Returns 0 or an errno. */
int sample_take(struct sample *sample);
void sample_free(struct sample *sample);

/* Works out each client's load, and puts the busiest first. */
void sample_rank(struct sample *sample, const struct sample *before);

#endif
