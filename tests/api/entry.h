/* SPDX-License-Identifier: MIT */
/*
 * How an entry is written. An entry gives the arguments of a call's normal use, and for each
 * argument the other values to try. A case is the normal use in one situation, or with one of those
 * values in place of the normal one. README.md has an example.
 */
#ifndef VGPU_API_TESTS_ENTRY_H
#define VGPU_API_TESTS_ENTRY_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "cuda/cuda.h"
#include "cuda/cuda_runtime_api.h"

/* Integers and pointers are passed alike, so one caller serves nearly every call. */
typedef uintptr_t word;

#define MAX_ARGUMENTS 15
#define POINTER(value) ((void *)(word)(value))

/*
 * @names has the symbols that take these arguments, between spaces. Their _ptsz and _ptds forms
 * are found without being named. A name may have these marks:
 *
 *	~name		another name for a call, which gets only the normal use
 *	name@12		the symbol of CUDA 12's runtime
 *	name/topic	a further entry for a call, which is not tried in every situation
 *
 * @after, if not NULL, reports on what a call that succeeded has done.
 */
#define ENTRY(names, after, ...) NUMBERED_ENTRY(__COUNTER__, names, after, __VA_ARGS__)
#define NUMBERED_ENTRY(...) DEFINE_ENTRY(__VA_ARGS__)
#define DEFINE_ENTRY(number, names, after, ...)                           \
	static void prepare_##number(word *arguments)                     \
	{                                                                 \
		const word given[MAX_ARGUMENTS] = { __VA_ARGS__ };        \
		memcpy(arguments, given, sizeof(given));                  \
	}                                                                 \
	__attribute__((constructor)) static void add_entry_##number(void) \
	{                                                                 \
		add_entry(names, prepare_##number, after);                \
	}                                                                 \
	extern int takes_a_semicolon

void add_entry(const char *names, void (*prepare)(word *arguments), void (*after)(void));

/* The first value, or in the case "label=text" the one with that text. Only that is evaluated. */
#define ARG(label, ...) \
	(choose(label, #__VA_ARGS__), PICK(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0))
#define PICK(a, b, c, d, e, f, g, h, i, j, k, l, ...) \
	(!chosen      ? (word)(a) :                   \
	 chosen == 1  ? (word)(b) :                   \
	 chosen == 2  ? (word)(c) :                   \
	 chosen == 3  ? (word)(d) :                   \
	 chosen == 4  ? (word)(e) :                   \
	 chosen == 5  ? (word)(f) :                   \
	 chosen == 6  ? (word)(g) :                   \
	 chosen == 7  ? (word)(h) :                   \
	 chosen == 8  ? (word)(i) :                   \
	 chosen == 9  ? (word)(j) :                   \
	 chosen == 10 ? (word)(k) :                   \
			(word)(l))

extern int chosen;
void choose(const char *label, const char *values);
/* Tries each number from @first to @last. */
word range(const char *label, int normal, int first, int last);
/* Tries each of the low @bits bits, and the top one. */
word flags(const char *label, unsigned int normal, int bits);
word or_null(const char *label, word normal);
/* What @make gives when every argument in it has its normal value. */
word normally(word (*make)(void));

/* The address of a lasting object of that type and with those initializers. */
#define NEW(type, ...) keep(&(type){ __VA_ARGS__ }, sizeof(type))
#define LIST(type, ...) keep((type[]){ __VA_ARGS__ }, sizeof((type[]){ __VA_ARGS__ }))
word keep(const void *object, size_t size);

/* Room for a result, which @show reports if the call succeeds. NULL is tried too. */
word output(const char *label, size_t size, void (*show)(const void *value));
word out_int(const char *label);
word out_size(const char *label);
word out_text(const char *label);
/* Reported by the name of the fixture that it equals, or as "new" or "null". */
word out_handle(const char *label);
/* For what depends on the model of GPU: only that it was written is reported. */
word out_any(const char *label);
word in_out(const char *label, size_t value);
/* What the call wrote to an output. */
word result_of(const char *label);

/* Adds to the result of the case. */
__attribute__((format(printf, 1, 2))) void say(const char *format, ...);
const char *name_of(word value);
word named(const char *name, word value);

bool is_driver_call(void);
bool is_per_thread_call(void);
/* For a call that takes a struct by value, or that returns no error. */
void call_through(int (*caller)(void *call, const word *arguments));
/* For a call after which the process is of no use to other cases. */
word spoils_process(void);

/* A step in making a fixture. It is left out where CUDA is not running, so handles may be NULL. */
#define MUST(call) (cuda_is_running ? must(#call, call) : (void)0)
extern bool cuda_is_running;
void must(const char *text, int error);
/* Names @handle, and has it destroyed when the case is over. */
#define OWN(name, destroy, handle) own(name, (void (*)(void))(destroy), (word)(handle))
word own(const char *name, void (*destroy)(void), word handle);
/* The handle of that name which the case owns, or 0. */
word owned(const char *name);
/* For a handle that the call is to destroy. */
word given_up(word handle);

#endif
