// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Validating and committing. The lanes of a path commit as a batch: their addresses are translated
 * and their conflicts with each other settled, and then they take the clock once, to be validated
 * and written in turn. Nothing in between can fault or wait, so an SM never ends a step with the
 * clock held or a transaction half written.
 */
#include "../../simd/ops/flow.h"
#include "transaction.h"

/* About as long as a batch takes. A holder that needs longer has lost its processor. */
#define LOCK_TRIES 512

/* The program may be polling, and a transaction that only reads is the likelier to. */
#define SPIN_READER (VGPU_SPIN_LIMIT / 256)
#define SPIN_WRITER (VGPU_SPIN_LIMIT / 4096)

/* How far to look among the losers for each that may try again. */
#define LOOKS_PER_RETRY 4

/* Translations, by the address. libvgpu's buffers are multiples of 2 MiB. */
#define NR_WINDOWS 8
#define WINDOW_SHIFT 21

struct windows {
	struct translation {
		u8 *host;
		u64 base;
		/* For words that are only read, and for those that are written. */
		u32 size[2];
	} of[NR_WINDOWS];
};

/* The lanes of one path, on their way through a commit. */
struct commit {
	struct vgpu_gang *gang;
	/* Those that are in the batch; that go on; and of these, that end a transaction. */
	union vgpu_mask staged;
	union vgpu_mask passed;
	union vgpu_mask committed;
	u32 nr_words;
	struct windows windows;
};

static noinline u8 *translate_slowly(struct vgpu_gang *gang, struct translation *known, u32 lane,
				     const struct vgpu_tm_entry *entry)
{
	static const struct vgpu_op generic;
	static const struct vgpu_request read = { .op = &generic, .access = VGPU_ACCESS_READ };
	static const struct vgpu_request write = { .op = &generic, .access = VGPU_ACCESS_WRITE };
	struct vgpu_window window;
	bool writable = vgpu_find_window(gang, &write, entry->address, &window);
	unsigned long fits;
	u64 within;

	if (!writable &&
	    (entry->written || !vgpu_find_window(gang, &read, entry->address, &window)))
		return NULL;
	within = entry->address - window.base;
	if (window.space == VGPU_SPACE_GLOBAL) {
		gang->extra_cost += 4;
		*known = (struct translation){ window.host,
					       window.base,
					       { window.size, writable ? window.size : 0 } };
	}
	fits = array_index_mask_nospec(within, window.size);
	return fits ? vgpu_tm_host(gang, &window, lane, within & fits & -VGPU_TM_WORD) : NULL;
}

/* Returns NULL if the word has been unbound since. The transaction then aborts, and faults anew. */
static __always_inline u8 *translate(struct vgpu_gang *gang, struct windows *windows, u32 lane,
				     const struct vgpu_tm_entry *entry)
{
	struct translation *known = &windows->of[(entry->address >> WINDOW_SHIFT) % NR_WINDOWS];
	u64 within = entry->address - known->base;
	u32 size = known->size[!!entry->written];

	if (unlikely(within >= size))
		return translate_slowly(gang, known, lane, entry);
	return known->host + (array_index_nospec(within, size) & -VGPU_TM_WORD);
}

static __always_inline bool holds(const struct vgpu_tm_entry *entry, u8 *host)
{
	u64 changed = entry->read ? READ_ONCE(*(u64 *)host) ^ entry->seen : 0;

	return !changed || !(changed & vgpu_tm_bits(entry->read));
}

bool VGPU_SIMD(vgpu_tm_is_fresh)(struct vgpu_gang *gang, u32 lane)
{
	const struct vgpu_tm *tm = gang->tm;
	const struct vgpu_tm_entry *entry = &tm->entries[lane];
	struct windows windows = {};

	gang->extra_cost += tm->lanes[lane].nr_entries;
	for (u32 n = 0; n < tm->lanes[lane].nr_entries; n++, entry += tm->pitch) {
		u8 *host = translate(gang, &windows, lane, entry);

		if (!host || !holds(entry, host))
			return false;
	}
	return true;
}

/* On success, gives the time that the clock had. */
static bool try_lock(struct vgpu_gang *gang, u64 *time)
{
	struct vgpu_tm_clock *clock = gang->sm->grid->tm_clock;

	for (u32 i = 0; i < LOCK_TRIES; i++) {
		*time = READ_ONCE(clock->time);
		if (!(*time & 1) && cmpxchg(&clock->time, *time, *time + 1) == *time) {
			/* Whoever sees one of our writes must also see that the clock has moved. */
			__atomic_thread_fence(__ATOMIC_RELEASE);
			return true;
		}
		gang->extra_cost += 2;
		cpu_relax();
	}
	return false;
}

static void unlock(struct vgpu_gang *gang, u64 time)
{
	/* Pairs with the acquire in tx.begin, and with the next holder's exchange. */
	smp_store_release(&gang->sm->grid->tm_clock->time, time);
}

bool VGPU_SIMD(vgpu_tm_is_valid)(struct vgpu_gang *gang, u32 lane)
{
	bool valid;
	u64 time;

	if (!try_lock(gang, &time))
		return false;
	valid = VGPU_SIMD(vgpu_tm_is_fresh)(gang, lane);
	unlock(gang, time);
	return valid;
}

static __always_inline struct vgpu_tm_claim *claim_of(struct vgpu_tm_batch *batch, const u8 *host,
						      u16 serial, u16 *tag)
{
	u64 hash = (unsigned long)host * VGPU_TM_HASH;

	*tag = (hash >> 32) + serial;
	return &batch->claims[hash >> (64 - VGPU_TM_CLAIM_BITS)];
}

static __always_inline u8 dispute_over(const u8 *host)
{
	return (unsigned long)host * VGPU_TM_HASH >> 56;
}

/* Whether word @n, if it is one of the first @count, will change what @word has read. */
static __always_inline bool changes(const struct vgpu_tm_batch *batch, u32 n, u32 count,
				    struct vgpu_tm_word word)
{
	unsigned long is_staged = array_index_mask_nospec(n, count);
	const struct vgpu_tm_word *owner = &batch->words[n & is_staged];

	return is_staged && owner->host == word.host &&
	       (owner->entry->value ^ word.entry->seen) &
		       vgpu_tm_bits(owner->entry->written & word.entry->read);
}

/* Adds a lane to the batch, unless it loses to one that is there. Validation finds any such that slip by. */
static __always_inline bool stage(struct commit *commit, struct vgpu_tm_batch *batch, u32 lane)
{
	struct vgpu_gang *gang = commit->gang;
	struct vgpu_tm_lane *tx = &gang->tm->lanes[lane];
	const struct vgpu_tm_entry *entry = &gang->tm->entries[lane];
	const size_t pitch = gang->tm->pitch, start = commit->nr_words, count = tx->nr_entries;
	struct vgpu_tm_word *words = &batch->words[start];
	const u16 serial = batch->serial;
	struct vgpu_tm_claim *claim;
	size_t first_write = count;
	u16 tag;

	for (size_t n = 0; n < count; n++, entry += pitch) {
		struct vgpu_tm_word word = { translate(gang, &commit->windows, lane, entry),
					     entry };

		first_write = min(first_write, entry->written ? n : count);
		words[n] = word;
		claim = claim_of(batch, word.host, serial, &tag);
		if (!word.host || (claim->tag == tag && changes(batch, claim->word, start, word))) {
			tx->dispute = dispute_over(word.host);
			return false;
		}
	}
	for (size_t n = first_write; n < count; n++) {
		claim = claim_of(batch, words[n].host, serial, &tag);
		if (!words[n].entry->written)
			continue;
		*claim = (struct vgpu_tm_claim){ tag, start + n };
		/* A miss is better taken before the clock is held. */
		__builtin_prefetch(words[n].host, 1);
	}
	tx->first_write = first_write;
	commit->nr_words = start + count;
	return true;
}

/*
 * Lets those lanes pass that need no lock, and stages as many of the others as fit. Returns the
 * words that it has looked at, which are no fewer than those that it has put into the batch.
 */
static noinline u32 sort_lanes(struct commit *commit)
{
	struct vgpu_gang *gang = commit->gang;
	struct vgpu_tm_batch *batch = gang->sm->tm_batch;
	struct vgpu_tm *tm = gang->tm;
	u32 work = 0;
	u64 time;

	/*
	 * Pairs with try_lock(). The lanes' loads come before this look at the clock, and so do their
	 * stores from before the transaction, as they would if a reader took the lock.
	 */
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	time = READ_ONCE(gang->sm->grid->tm_clock->time);
	batch->serial++;
	for_each_bit(warp, gang->warps) {
		u32 staged = 0, tried = 0;

		for_each_bit(bit, gang->active.warp[warp] & ~tm->held.warp[warp]) {
			u32 lane = warp * VGPU_WARP_SIZE + bit;
			struct vgpu_tm_lane *tx = &tm->lanes[lane];

			if (tx->nesting) {
				tx->nesting--;
				commit->passed.warp[warp] |= BIT(bit);
			} else if (!tx->writes && tx->time == time && !(time & 1)) {
				commit->committed.warp[warp] |= BIT(bit);
			} else if (work + tx->nr_entries <= VGPU_TM_BATCH_WORDS) {
				work += tx->nr_entries;
				tried |= BIT(bit);
				staged |= (u32)stage(commit, batch, lane) << bit;
			}
		}
		commit->staged.warp[warp] = staged;
		tm->held.warp[warp] |= tried & ~staged;
	}
	return work;
}

/* Touches only the @bytes of half a word. */
static __always_inline void write_half(u8 *host, u32 value, u32 bytes)
{
	if (bytes == 0xf) {
		WRITE_ONCE(*(u32 *)host, value);
		return;
	}
	for_each_bit(i, bytes)
		WRITE_ONCE(host[i], value >> 8 * i);
}

static __always_inline void write_word(const struct vgpu_gang *gang, struct vgpu_tm_word word)
{
	const struct vgpu_tm_entry *entry = word.entry;
	unsigned long local = array_index_mask_nospec((entry->address ^ VGPU_WINDOW_LOCAL) >> 32,
						      1);

	if (entry->written == U8_MAX && !local) {
		WRITE_ONCE(*(u64 *)word.host, entry->value);
	} else if (!local && (entry->written == 0x0f || entry->written == 0xf0)) {
		u32 high = entry->written >> 7;

		WRITE_ONCE(((u32 *)word.host)[high], entry->value >> 32 * high);
	} else {
		write_half(word.host, entry->value, entry->written & 0xf);
		write_half(word.host + sizeof(u32) +
				   ((vgpu_local_pitch(gang) - sizeof(u32)) & local),
			   entry->value >> 32, entry->written >> 4);
	}
}

/* With the clock held. The first lane can lose only to what others have written, so some lane wins. */
static noinline bool apply(struct commit *commit)
{
	struct vgpu_gang *gang = commit->gang;
	const struct vgpu_tm_word *next = gang->sm->tm_batch->words;
	struct vgpu_tm *tm = gang->tm;
	bool wrote = false;

	for_each_bit(warp, gang->warps) {
		u32 won = 0;

		for_each_bit(bit, commit->staged.warp[warp]) {
			struct vgpu_tm_lane *tx = &tm->lanes[warp * VGPU_WARP_SIZE + bit];
			const struct vgpu_tm_word *words = next, *word = words;

			next += tx->nr_entries;
			while (word < next && holds(word->entry, word->host))
				word++;
			if (word < next) {
				tx->dispute = dispute_over(word->host);
				continue;
			}
			for (word = words + tx->first_write; word < next; word++)
				if (word->entry->written)
					write_word(gang, *word);
			wrote |= tx->writes;
			won |= BIT(bit);
		}
		commit->committed.warp[warp] = won;
		tm->held.warp[warp] |= commit->staged.warp[warp] & ~won;
	}
	return wrote;
}

static void close_committed(struct commit *commit, u32 spin)
{
	struct vgpu_gang *gang = commit->gang;

	if (!vgpu_mask_any(&commit->committed))
		return;
	VGPU_SIMD(vgpu_tm_close)(gang, &commit->committed, true);
	for_each_bit(warp, gang->warps)
		gang->tm->nr_winners += vgpu_count_lanes(commit->committed.warp[warp]);
	vgpu_mask_add(&commit->passed, &commit->committed);
	commit->committed = (union vgpu_mask){};
	gang->spin = min(gang->spin + spin, VGPU_SPIN_LIMIT);
}

/*
 * If all the losers tried again at once, most would lose again. So only one goes of those that lost
 * over the same word, and only a few more than have just won. The rest stay at the commit until
 * those come by.
 */
static void release_losers(struct vgpu_gang *gang)
{
	struct vgpu_tm *tm = gang->tm;
	u32 room = tm->nr_winners * 3 / 2 + 1, looks = LOOKS_PER_RETRY * room;
	union vgpu_mask chosen = {};
	bool disputed[U8_MAX + 1] = {};

	tm->nr_winners = 0;
	for_each_bit(warp, gang->warps) {
		u32 lanes = 0;

		for (u32 left = gang->active.warp[warp]; left && room && looks; looks--) {
			u8 dispute = tm->lanes[warp * VGPU_WARP_SIZE + __builtin_ctz(left)].dispute;
			u32 goes = !disputed[dispute];

			disputed[dispute] = true;
			lanes |= left & -left & -goes;
			room -= goes;
			left &= left - 1;
		}
		chosen.warp[warp] = lanes;
	}
	VGPU_SIMD(vgpu_tm_abort)(gang, &chosen);
}

/* Lanes that neither pass nor abort keep their place, and run this again. */
void VGPU_SIMD(vgpu_tm_commit)(struct vgpu_gang *gang)
{
	struct commit commit = { .gang = gang };
	u32 work = sort_lanes(&commit);
	union vgpu_mask undecided;
	u64 time;

	close_committed(&commit, SPIN_READER);
	if (vgpu_mask_any(&commit.staged)) {
		if (try_lock(gang, &time))
			unlock(gang, apply(&commit) ? time + 2 : time);
		else
			gang->state = VGPU_GANG_YIELDED;
	}
	/* No pointer into a buffer outlives the step. */
	memset(gang->sm->tm_batch->words, 0, work * sizeof(struct vgpu_tm_word));
	gang->extra_cost += 2 * work;
	close_committed(&commit, SPIN_WRITER);

	if (vgpu_mask_equal(&commit.passed, &gang->active)) {
		gang->tm->nr_winners = 0;
		gang->key++;
		return;
	}
	if (vgpu_mask_any(&commit.passed))
		vgpu_path_park(gang, &commit.passed, gang->key + 1, VGPU_PATH_READY);
	vgpu_mask_remove(&gang->active, &commit.passed);
	undecided = gang->active;
	vgpu_mask_remove(&undecided, &gang->tm->held);
	if (!vgpu_mask_any(&undecided))
		release_losers(gang);
}
