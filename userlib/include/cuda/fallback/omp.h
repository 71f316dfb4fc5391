/* SPDX-License-Identifier: MIT */
/* For CUDA source where clang has no <omp.h>: OpenMP's calls for the host. */
#ifndef VGPU_CUDA_FALLBACK_OMP_H
#define VGPU_CUDA_FALLBACK_OMP_H

typedef enum omp_sched_t {
	omp_sched_static = 1,
	omp_sched_dynamic,
	omp_sched_guided,
	omp_sched_auto,
} omp_sched_t;

/* Large enough for either library's locks. */
typedef struct omp_lock_t {
	void *state;
} omp_lock_t;

typedef struct omp_nest_lock_t {
	void *state[2];
} omp_nest_lock_t;

extern "C" {
double omp_get_wtime(void);
double omp_get_wtick(void);
int omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_get_max_threads(void);
int omp_get_thread_limit(void);
int omp_get_num_procs(void);
void omp_set_num_threads(int count);
int omp_in_parallel(void);
int omp_in_final(void);
int omp_get_dynamic(void);
void omp_set_dynamic(int allowed);
int omp_get_nested(void);
void omp_set_nested(int allowed);
int omp_get_level(void);
int omp_get_active_level(void);
int omp_get_max_active_levels(void);
void omp_set_max_active_levels(int count);
int omp_get_ancestor_thread_num(int level);
int omp_get_team_size(int level);
void omp_get_schedule(omp_sched_t *kind, int *chunk);
void omp_set_schedule(omp_sched_t kind, int chunk);
void omp_init_lock(omp_lock_t *lock);
void omp_destroy_lock(omp_lock_t *lock);
void omp_set_lock(omp_lock_t *lock);
void omp_unset_lock(omp_lock_t *lock);
int omp_test_lock(omp_lock_t *lock);
void omp_init_nest_lock(omp_nest_lock_t *lock);
void omp_destroy_nest_lock(omp_nest_lock_t *lock);
void omp_set_nest_lock(omp_nest_lock_t *lock);
void omp_unset_nest_lock(omp_nest_lock_t *lock);
int omp_test_nest_lock(omp_nest_lock_t *lock);
}

#endif
