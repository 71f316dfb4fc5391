/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What an SM keeps for transactions. The code that runs them is in tm/simd/. */
#ifndef VGPU_HW_TM_LOGS_H
#define VGPU_HW_TM_LOGS_H

#include "../sm/gang.h"

/*
 * What one transaction has read from and written to an aligned word. A lane's read log and write
 * log share their entries, so that an access needs one search and a commit one translation.
 */
struct vgpu_tm_entry {
	/* Generic. */
	u64 address;
	/* The bytes of @read as they were first loaded, and those of @written as last stored. */
	u64 seen;
	u64 value;
	/* A bit a byte. */
	u8 read;
	u8 written;
	/* Later entries in the lane's search tree, or 0. */
	u16 child[2];
};

/* A lane's outermost transaction. */
struct vgpu_tm_lane {
	/* A Bloom filter of the words in its first entries. */
	u64 filter[4];
	/* Of the clock: when it began, or when an observer last had it validated. */
	u64 time;
	/* Where it goes if it aborts. */
	u64 retry_key;
	/* Of its tx.begin. */
	u32 pc;
	/* Begins inside it that await their commits. Its age ends it long before this could wrap. */
	u32 nesting;
	u16 nr_entries;
	/* The periods in which it has run. */
	u16 age;
	/* In a batch: its first entry that is written, or else the number of them. */
	u16 first_write;
	bool writes;
	/* Once it has lost: a hash of the word over which it did. */
	u8 dispute;
};

struct vgpu_tm {
	/* The lanes that are in a transaction; only theirs of @lanes mean anything. */
	union vgpu_mask open;
	/* Of those, the ones that have not run in this period, */
	union vgpu_mask unaged;
	/* and the ones that have lost and wait at a commit for their turn to try again. */
	union vgpu_mask held;
	/* The cost of the instructions in transactions in this period. */
	u32 work;
	/* What the current access has cost so far. */
	u32 steps;
	/* Transactions that have committed since lanes were last sent to try again. */
	u32 nr_winners;
	/* In the data memory. Entry n of a lane is @entries[n * @pitch + lane]. */
	struct vgpu_tm_entry *entries;
	u32 pitch;
	u32 capacity;
	struct vgpu_tm_lane lanes[VGPU_GANG_LANES];
};

#define VGPU_TM_BATCH_WORDS VGPU_MAX_TX_LOG_SIZE
#define VGPU_TM_CLAIM_BITS 11

/* The words of the lanes that commit together, translated. Empty between instructions. */
struct vgpu_tm_batch {
	struct vgpu_tm_word {
		u8 *host;
		const struct vgpu_tm_entry *entry;
	} words[VGPU_TM_BATCH_WORDS];
	/* By a hash of its place: the last of @words that is written there. Stale ones stay. */
	struct vgpu_tm_claim {
		/* More of the hash, mixed with @serial, so that few stale ones need a closer look. */
		u16 tag;
		u16 word;
	} claims[1 << VGPU_TM_CLAIM_BITS];
	u16 serial;
} __aligned(VGPU_SM_ALIGN);

#endif
