// SPDX-License-Identifier: MIT
/* The checker's vector clocks, against plain arrays. */
#include <stdlib.h>
#include <string.h>

#include "vclock.h"
#include "tap.h"

#define NR_CLOCKS 8
#define NR_ACTORS 300
#define NR_HOLDERS 4096

void *check_resize(void *memory, size_t size);

static size_t allocated;
static uint64_t serials;

void *check_resize(void *memory, size_t size)
{
	allocated += size;
	return realloc(memory, size);
}

/* Runs of neighbours, far apart. */
static uint64_t actor(unsigned int index)
{
	return (uint64_t)(index / 50) * 0x3100000007 + index % 50;
}

static void joins_are_those_of_arrays(void)
{
	static uint64_t times[NR_CLOCKS][NR_ACTORS];
	struct vclock *clocks[NR_CLOCKS] = {};
	unsigned int wrong = 0;

	for (int round = 0; round < 5000; round++) {
		unsigned int to = lrand48() % NR_CLOCKS, from = lrand48() % NR_CLOCKS, count = 0;
		struct vclock_entry entries[NR_ACTORS];

		if (round % 29 == 0) {
			vclock_assign(&clocks[to], NULL);
			memset(times[to], 0, sizeof(times[to]));
		} else if (round % 2) {
			vclock_join(&clocks[to], clocks[from]);
			for (int i = 0; i < NR_ACTORS; i++)
				if (times[to][i] < times[from][i])
					times[to][i] = times[from][i];
		} else {
			for (long i = lrand48() % NR_ACTORS; i < NR_ACTORS;
			     i += 1 + lrand48() % 90) {
				entries[count] = (struct vclock_entry){ actor(i),
									lrand48() % (round + 1) };
				if (times[to][i] < entries[count].time)
					times[to][i] = entries[count].time;
				count++;
			}
			vclock_raise(&serials, &clocks[to], entries, count);
		}
		for (int i = 0; i < NR_ACTORS; i++)
			wrong += vclock_time(clocks[to], actor(i)) != times[to][i] ||
				 vclock_time(clocks[from], actor(i)) != times[from][i];
	}
	CHECK_EQ(wrong, 0);
	for (int i = 0; i < NR_CLOCKS; i++)
		vclock_assign(&clocks[i], NULL);
}

static void handing_on_a_lock_copies_little(void)
{
	struct vclock *lock = NULL, *holder = NULL;

	allocated = 0;
	for (uint64_t i = 0; i < NR_HOLDERS; i++) {
		vclock_assign(&holder, lock);
		vclock_raise(&serials, &holder, &(struct vclock_entry){ i << 16, 1 }, 1);
		vclock_join(&lock, holder);
	}
	CHECK_EQ(vclock_time(lock, 0), 1);
	/* A copy of the clock for each holder would be 32 KiB on average. */
	CHECK(allocated < NR_HOLDERS * 1024ul);
	vclock_assign(&holder, NULL);
	vclock_assign(&lock, NULL);
}

TAP_MAIN(TAP_CASE(joins_are_those_of_arrays), TAP_CASE(handing_on_a_lock_copies_little))
