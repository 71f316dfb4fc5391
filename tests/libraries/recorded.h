/* SPDX-License-Identifier: MIT */
/*
 * Tests of a library against a recording of NVIDIA's. One program does both jobs:
 *
 *	PROGRAM --record [CASE...] >recording	on a GPU, with NVIDIA's libraries
 *	PROGRAM [CASE...]			on vgpu; prints TAP
 *
 * A case makes calls and notes what came of them, each note under a label. On vgpu a note must agree
 * with the recording's note of that label. Each case has a process of its own, so it may fault.
 *
 * The recording is tests/libraries/NAME/recording. Lines of the same form in the file `differences`
 * beside it replace its lines, for where vgpu differs on purpose; a line with # gives the reason.
 */
#ifndef VGPU_TESTS_RECORDED_H
#define VGPU_TESTS_RECORDED_H

#include <cuda_runtime_api.h>
#include <library_types.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define LABEL_AT(at) __attribute__((format(printf, at, (at) + 1)))

/* Defines a case, in any file of the program. */
#define RECORDED_CASE(name)                                       \
	static void case_##name(void);                            \
	__attribute__((constructor)) static void add_##name(void) \
	{                                                         \
		add_case(#name, case_##name);                     \
	}                                                         \
	static void case_##name(void)

void add_case(const char *name, void (*run)(void));
/* False on NVIDIA's libraries. A case need not survive there what is only tried on vgpu. */
bool is_replaying(void);

/* Notes. A label is a format. One that a case repeats is numbered, so it need not be unique. */

void note_text(const char *text, const char *label, ...) LABEL_AT(2);
void note_number(long long number, const char *label, ...) LABEL_AT(2);
#define NOTE_STATUS(call) note_number(call, "%s", #call)

/* These wait for the device, and read memory of the device or of the host. */
void note_bits(const void *memory, size_t size, const char *label, ...) LABEL_AT(3);
/* For exact arithmetic: like the bits, but all NaNs are one value, and so are both zeros. */
void note_exact(cudaDataType type, const void *memory, size_t count, const char *label, ...)
	LABEL_AT(4);
/*
 * The elements may be off by @tolerance, relative to their 2-norm. The note has the norm and three
 * sums with pseudo-random weights. That finds one wrong element among some thousands, but not one
 * that is small beside the others.
 */
void note_close(cudaDataType type, const void *memory, size_t count, double tolerance,
		const char *label, ...) LABEL_AT(5);

/* The hash that note_exact() takes, of elements on the host, for a note that sums up many results. */
uint32_t hash_exact(cudaDataType type, const void *array, size_t count);

/* For what needs no recording. Both fail the case; the first also ends it. */
#define MUST(call) must(call, #call, __FILE__, __LINE__)
#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
void must(long long status, const char *text, const char *file, int line);
void expect(bool holds, const char *text, const char *file, int line);

/* data.c. Each case starts with the same random numbers. Memory lasts until the case ends. */

void seed_random(uint64_t seed);
uint32_t next_random(void);

size_t type_size(cudaDataType type);
bool type_is_complex(cudaDataType type);
/* Elements on the host. A value that is put is cut to the type's precision. */
double _Complex get_element(cudaDataType type, const void *array, size_t index);
void put_element(cudaDataType type, void *array, size_t index, double _Complex value);

/* On the host: whole numbers from -@most to @most, and fractions between -1 and 1. */
void *host_integers(cudaDataType type, size_t count, int most);
void *host_fractions(cudaDataType type, size_t count);
/* A copy on the device, and one on the host. The second waits for the device. */
void *to_device(const void *memory, size_t size);
void *to_host(const void *memory, size_t size);
void *device_integers(cudaDataType type, size_t count, int most);
void *device_fractions(cudaDataType type, size_t count);

#endif
