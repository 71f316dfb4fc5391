/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What an SM keeps for transactions. The code that runs them is in tm/simd/. */
#ifndef VGPU_HW_TM_LOGS_H
#define VGPU_HW_TM_LOGS_H

#include "../sm/gang.h"

/**
 * struct vgpu_tm_entry - What one transaction has read from and written to an aligned word
 * @address: Generic.
 * @seen: The bytes of @read, as they were first loaded.
 * @value: The bytes of @written, as they were last stored.
 * @read: A bit a byte.
 * @written: A bit a byte.
 * @child: Later entries in the lane's search tree, or 0.
 *
 * Reads and writes share their entries, so that an access needs one search and a commit one
 * translation.
 */
struct vgpu_tm_entry {
	u64 address;
	u64 seen;
	u64 value;
	u8 read;
	u8 written;
	u16 child[2];
};

/**
 * struct vgpu_tm_lane - A lane's outermost transaction
 * @filter: A Bloom filter of the words in its first entries.
 * @time: Of the clock: when it began, or when an observer last had it validated.
 * @retry_key: Where it goes if it aborts.
 * @pc: Of its tx.begin.
 * @nesting: Begins inside it that await their commits. Its age ends it long before this could wrap.
 * @nr_entries: In its log.
 * @age: The periods in which it has run.
 * @first_write: In a batch: its first entry that is written, or else the number of them.
 * @writes: It has stored something.
 * @dispute: Once it has lost: a hash of the word over which it did.
 */
struct vgpu_tm_lane {
	u64 filter[4];
	u64 time;
	u64 retry_key;
	u32 pc;
	u32 nesting;
	u16 nr_entries;
	u16 age;
	u16 first_write;
	bool writes;
	u8 dispute;
};

/**
 * struct vgpu_tm - The transactions of a gang
 * @open: The lanes that are in one; only theirs of @lanes mean anything.
 * @unaged: Of those, the ones that have not run in this period.
 * @held: And the ones that have lost, and wait at a commit for their turn to try again.
 * @work: The cost of the instructions in transactions in this period.
 * @steps: What the current access has cost so far.
 * @nr_winners: Transactions that have committed since lanes were last sent to try again.
 * @entries: In the data memory. Entry n of a lane is at n * @pitch + lane.
 * @pitch: Entries from one of a lane to its next.
 * @capacity: Entries that a lane may have.
 * @lanes: By lane.
 */
struct vgpu_tm {
	union vgpu_mask open;
	union vgpu_mask unaged;
	union vgpu_mask held;
	u32 work;
	u32 steps;
	u32 nr_winners;
	struct vgpu_tm_entry *entries;
	u32 pitch;
	u32 capacity;
	struct vgpu_tm_lane lanes[VGPU_GANG_LANES];
};

#define VGPU_TM_BATCH_WORDS VGPU_MAX_TX_LOG_SIZE
#define VGPU_TM_CLAIM_BITS 11

/**
 * struct vgpu_tm_batch - The lanes that commit together; empty between instructions
 * @words: The entries of their logs, each with its address translated.
 * @claims: By a hash of its place: the last of @words that is written there. Stale ones stay. The
 *     tag is more of the hash, mixed with @serial, so that few stale ones need a closer look.
 * @serial: Counts the batches.
 */
struct vgpu_tm_batch {
	struct vgpu_tm_word {
		u8 *host;
		const struct vgpu_tm_entry *entry;
	} words[VGPU_TM_BATCH_WORDS];
	struct vgpu_tm_claim {
		u16 tag;
		u16 word;
	} claims[1 << VGPU_TM_CLAIM_BITS];
	u16 serial;
} __aligned(VGPU_SM_ALIGN);

#endif
