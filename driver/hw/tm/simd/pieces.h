/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Reads and writes up to a word of memory through a lane's log, for access.c. */
#ifndef VGPU_HW_TM_PIECES_H
#define VGPU_HW_TM_PIECES_H

#include "transaction.h"

/*
 * The first entries of a log are behind a filter, and searched in turn. The others form a digital
 * search tree, which needs no clearing and whose depth no choice of addresses takes past the 47 bits
 * of a word's number.
 */
#define LINEAR_ENTRIES 64
#define NUMBER_SHIFT (64 - 47 - 3)

/* The lanes of a source, of which a uniform one has only a warp's. */
struct lanes {
	const void *of;
	size_t wrap;
};

/* One instruction, as it goes through the lanes. It stays in the processor's registers. */
struct walk {
	struct vgpu_gang *gang;
	const struct vgpu_request *request;
	/* These three are those of the gang's struct vgpu_tm. */
	struct vgpu_tm *tm;
	struct vgpu_tm_entry *entries;
	size_t pitch;
	u32 linear_entries;

	struct lanes addresses;
	s64 displacement;
	struct vgpu_window window;
	/* From an address of the instruction to a generic one. */
	u64 bias;
};

/* Some bytes of one word, as one lane sees them. */
struct piece {
	size_t lane;
	u32 offset;
	u32 size;
	u64 address;
};

static __always_inline struct vgpu_tm_entry *nth_entry(const struct vgpu_tm *tm, u32 lane, u32 n)
{
	return &tm->entries[array_index_nospec(n, tm->capacity) * (size_t)tm->pitch + lane];
}

static __always_inline u64 *filter_word(struct vgpu_tm_lane *tx, u64 address, u64 *bits)
{
	u64 hash = address * VGPU_TM_HASH;

	*bits = BIT_ULL(hash >> 56 & 63) | BIT_ULL(hash >> 50 & 63);
	return &tx->filter[hash >> 62];
}

/* Returns the entry of a word, a new one if @adds and there is room, or else NULL. */
static noinline struct vgpu_tm_entry *search(struct vgpu_tm *tm, u32 lane, u64 address, bool adds)
{
	struct vgpu_tm_lane *tx = &tm->lanes[lane];
	u64 bits, *filter = filter_word(tx, address, &bits);
	u64 path = (address << NUMBER_SHIFT) * VGPU_TM_HASH;
	struct vgpu_tm_entry *entry;
	u32 count = tx->nr_entries;
	u16 *link = NULL;

	for (u32 n = count > LINEAR_ENTRIES ? LINEAR_ENTRIES : 0; n; n = *link, path <<= 1) {
		tm->steps++;
		entry = nth_entry(tm, lane, n);
		if (entry->address == address)
			return entry;
		link = &entry->child[path >> 63];
	}
	for (u32 n = bits & ~*filter ? 0 : min_t(u32, count, LINEAR_ENTRIES); n--;) {
		tm->steps++;
		entry = nth_entry(tm, lane, n);
		if (entry->address == address)
			return entry;
	}
	if (!adds || count >= tm->capacity)
		return NULL;
	if (link)
		*link = count;
	if (count < LINEAR_ENTRIES)
		*filter |= bits;
	tx->nr_entries++;
	entry = nth_entry(tm, lane, count);
	*entry = (struct vgpu_tm_entry){ .address = address };
	return entry;
}

/* The quickest case: a short log, and a word that is surely new. The caller fills the entry in. */
static __always_inline bool append(const struct walk *walk, struct piece piece,
				   struct vgpu_tm_entry **entry)
{
	struct vgpu_tm_lane *tx = &walk->tm->lanes[piece.lane];
	u64 bits, *filter = filter_word(tx, ALIGN_DOWN(piece.address, VGPU_TM_WORD), &bits);
	size_t count = tx->nr_entries;

	if (!(bits & ~*filter) || unlikely(count >= walk->linear_entries))
		return false;
	*filter |= bits;
	tx->nr_entries = count + 1;
	*entry = &walk->entries[array_index_nospec(count, walk->linear_entries) * walk->pitch +
				piece.lane];
	return true;
}

/* Most often a word is one of the last two to be added. Returns NULL after a fault. */
static __always_inline struct vgpu_tm_entry *entry_of(const struct walk *walk, struct piece piece)
{
	size_t count = walk->tm->lanes[piece.lane].nr_entries;
	u64 address = ALIGN_DOWN(piece.address, VGPU_TM_WORD);
	struct vgpu_tm_entry *entry = &walk->entries[(count - !!count) * walk->pitch + piece.lane];

	if (likely(count && entry->address == address))
		return entry;
	if (count > 1 && (entry - walk->pitch)->address == address)
		return entry - walk->pitch;
	entry = search(walk->tm, piece.lane, address, true);
	if (unlikely(!entry))
		vgpu_gang_fault(walk->gang, walk->request->op, piece.lane, VGPU_FAULT_TX_OVERFLOW,
				walk->tm->capacity);
	return entry;
}

static __always_inline u32 shift_of(struct piece piece)
{
	return piece.address % VGPU_TM_WORD * 8;
}

static __always_inline u8 bytes_of(struct piece piece)
{
	return (BIT(piece.size) - 1) << piece.address % VGPU_TM_WORD;
}

static __always_inline u64 low_bits(u32 size)
{
	return U64_MAX >> (64 - 8 * size);
}

static __always_inline u64 blend(u64 old, u64 new, u64 bits)
{
	return old ^ ((old ^ new) & bits);
}

/* Other threads cannot write local memory or parameters, so reading them takes no entry. */
static noinline u64 load_private(struct vgpu_gang *gang, struct vgpu_window window,
				 struct piece piece)
{
	const struct vgpu_tm_entry *entry = search(gang->tm, piece.lane,
						   ALIGN_DOWN(piece.address, VGPU_TM_WORD), false);
	u64 value = 0;

	for (u32 i = 0; i < piece.size; i++) {
		u32 offset = piece.offset + array_index_nospec(i, piece.size);

		value |= (u64)*vgpu_tm_host(gang, &window, piece.lane, offset) << 8 * i;
	}
	if (entry)
		value = blend(value, entry->value >> shift_of(piece),
			      vgpu_tm_bits(entry->written) >> shift_of(piece));
	return value & low_bits(piece.size);
}

/* Of global or shared memory, whose windows start and end at whole words. */
static __always_inline u64 load_word(const struct walk *walk, struct piece piece)
{
	u8 *host = walk->window.host + ALIGN_DOWN(piece.offset, VGPU_TM_WORD);

	if (walk->window.space == VGPU_SPACE_SHARED)
		host += walk->gang->shared_offset[piece.lane / VGPU_ROW_LANES] &
			vgpu_window_mask(&walk->window, walk->gang->shared);
	return READ_ONCE(*(u64 *)host);
}

/* Returns false after a fault. */
static __always_inline bool load_piece(const struct walk *walk, struct piece piece, u64 *value)
{
	struct vgpu_tm_entry *entry;
	u64 word;

	if (unlikely(walk->window.space >= VGPU_SPACE_LOCAL)) {
		*value = load_private(walk->gang, walk->window, piece);
		return true;
	}
	word = load_word(walk, piece);
	if (append(walk, piece, &entry)) {
		*entry = (struct vgpu_tm_entry){ .address = ALIGN_DOWN(piece.address, VGPU_TM_WORD),
						 .seen = word,
						 .read = bytes_of(piece) };
	} else {
		entry = entry_of(walk, piece);
		if (unlikely(!entry))
			return false;
		entry->seen = blend(word, entry->seen, vgpu_tm_bits(entry->read));
		entry->read |= bytes_of(piece) & ~entry->written;
		word = blend(entry->seen, entry->value, vgpu_tm_bits(entry->written));
	}
	*value = word >> shift_of(piece) & low_bits(piece.size);
	return true;
}

/* Returns false after a fault. */
static __always_inline bool store_piece(const struct walk *walk, struct piece piece, u64 value)
{
	struct vgpu_tm_entry *entry;

	walk->tm->lanes[piece.lane].writes = true;
	if (append(walk, piece, &entry)) {
		*entry = (struct vgpu_tm_entry){ .address = ALIGN_DOWN(piece.address, VGPU_TM_WORD),
						 .value = value << shift_of(piece),
						 .written = bytes_of(piece) };
		return true;
	}
	entry = entry_of(walk, piece);
	if (unlikely(!entry))
		return false;
	entry->value = blend(entry->value, value << shift_of(piece),
			     low_bits(piece.size) << shift_of(piece));
	entry->written |= bytes_of(piece);
	return true;
}

#endif
