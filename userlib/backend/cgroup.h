/* SPDX-License-Identifier: MIT */
/* What a process may use of the machine, by its control groups: in a container, much less than all. */
#ifndef VGPU_BACKEND_CGROUP_H
#define VGPU_BACKEND_CGROUP_H

#include <stdint.h>

/* UINT64_MAX is no limit. */
struct cgroup_limits {
	uint64_t memory;
	/* The quota of processor time, in processors, rounded up. */
	uint64_t nr_cpus;
};

/*
 * The tightest limits of the groups, of version 1 or 2, that @proc (such as /proc/self) is in, and
 * of those above them. What cannot be read limits nothing.
 */
struct cgroup_limits vgpu_cgroup_limits(const char *proc);

#endif
