// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Grids of one family run one at a time, depth first: when a grid ends, its children go to the
 * front of what is pending, in the order in which they were made and with tail launches last.
 * That meets every order that streams and events on the device can ask for.
 *
 * A launch is a record in a chain of chunks, and a list of launches is one longer chain. SMs only
 * take chunks and only the command processor returns them, between grids, so neither needs a lock.
 */
#include "../children.h"

#define CHUNK_WORDS (VGPU_CHILD_CHUNK_SIZE / sizeof(u32) - 1)
#define HEADER_WORDS (sizeof(struct record) / sizeof(u32))

/**
 * struct chunk - The unit in which the pool is handed out
 */
struct chunk {
	/** @next: The next chunk of its chain. Chunks are numbered from 1, and 0 is none. */
	u32 next;

	/** @words: Part of a record and its parameters. */
	u32 words[CHUNK_WORDS];
};

/**
 * struct record - How a child differs from the root launch; its parameters follow
 */
struct record {
	/** @function: The kernel's index in the root's program. */
	u32 function;

	/** @grid: Blocks in x, y and z. */
	u32 grid[3];

	/** @block: Threads of a block in x, y and z. */
	u32 block[3];

	/** @shared_size: Bytes of dynamic shared memory a block. */
	u32 shared_size;
};

/**
 * struct chain - Chunks in order, to which SMs can append side by side
 */
struct chain {
	/** @first: Meaningful only if there is a last. */
	u32 first;

	/** @last: 0 if the chain is empty. Appending exchanges it atomically. */
	u32 last;
};

/**
 * struct unpacked - The chunks of one launch, copied end to end
 */
struct unpacked {
	/** @record: The start of the first chunk. */
	struct record record;

	/** @params: With room for the rest of the last chunk, which is copied whole. */
	u8 params[VGPU_MAX_CHILD_PARAM_SIZE + sizeof(struct chunk)];
};

/**
 * struct vgpu_children - The launches of one family that have not started
 */
struct vgpu_children {
	/** @root: The packet's own launch, from which children inherit all that a record lacks. */
	const struct vgpu_launch *root;

	/** @slot_size: The memory that was reserved for each SM, which every child must fit. */
	struct vgpu_sm_size slot_size;

	/**
	 * @nr_free: Chunks that nobody has reserved. They are in @returned, or past the first
	 * @nr_touched.
	 */
	u32 nr_free;

	/** @returned: A stack of chunks that were used before. */
	u32 returned;

	/** @nr_touched: Chunks that were ever used. A large pool costs nothing until it fills. */
	u32 nr_touched;

	/** @plain: What the running grid has launched, in order. */
	struct chain plain;

	/** @tail: Likewise, its tail launches. */
	struct chain tail;

	/** @pending: The first chunk of what earlier grids have launched. */
	u32 pending;

	/** @running: The child that runs, made from @unpacked. */
	struct vgpu_launch running;

	/** @unpacked: Its record and parameters, whose chunks are free again. */
	struct unpacked unpacked __aligned(VGPU_SM_ALIGN);

	/** @chunks: The pool itself. */
	struct chunk chunks[];
};

size_t vgpu_children_size(u32 pool_size)
{
	return sizeof(struct vgpu_children) + pool_size;
}

struct vgpu_children *vgpu_children_start(void *memory, const struct vgpu_launch *root)
{
	struct vgpu_children *children = memory;

	memset(children, 0, offsetof(struct vgpu_children, unpacked));
	children->root = root;
	children->slot_size = vgpu_sm_size_of_any(root);
	children->nr_free = root->child_pool_size / sizeof(struct chunk);
	return children;
}

static struct chunk *chunk_at(struct vgpu_children *children, u32 number)
{
	return &children->chunks[number - 1];
}

static void describe(const struct vgpu_children *children, const struct record *record,
		     struct vgpu_launch *launch)
{
	*launch = *children->root;
	launch->function = record->function;
	memcpy(launch->grid, record->grid, sizeof(launch->grid));
	memcpy(launch->block, record->block, sizeof(launch->block));
	memset(launch->cluster, 0, sizeof(launch->cluster));
	launch->dynamic_shared_size = record->shared_size;
	launch->params = children->unpacked.params;
}

/* The words of a checked launch's record and parameters. */
static u32 words_of(const struct vgpu_launch *launch)
{
	return HEADER_WORDS + DIV_ROUND_UP(vgpu_launch_kernel(launch)->param_size, sizeof(u32));
}

static bool reserve_chunks(struct vgpu_children *children, u32 count)
{
	u32 nr_free = READ_ONCE(children->nr_free);

	do {
		if (nr_free < count)
			return false;
	} while (!try_cmpxchg(&children->nr_free, &nr_free, nr_free - count));
	return true;
}

/* One that was reserved. */
static u32 take_chunk(struct vgpu_children *children)
{
	u32 number = READ_ONCE(children->returned);

	while (number)
		if (try_cmpxchg(&children->returned, &number,
				READ_ONCE(chunk_at(children, number)->next)))
			return number;

	number = READ_ONCE(children->nr_touched);
	while (!try_cmpxchg(&children->nr_touched, &number, number + 1))
		cpu_relax();
	return number + 1;
}

/* The last chunk of @more has no successor. */
static void append(struct vgpu_children *children, struct chain *chain, struct chain more)
{
	u32 last = xchg(&chain->last, more.last);

	if (last)
		WRITE_ONCE(chunk_at(children, last)->next, more.first);
	else
		chain->first = more.first;
}

static bool pack(struct vgpu_children *children, const struct record *record, u32 nr_words,
		 vgpu_params_reader *read, void *arg, struct chain *chain)
{
	for (u32 done = 0; done < nr_words; done += CHUNK_WORDS) {
		u32 number = take_chunk(children), skipped = done ? 0 : HEADER_WORDS;
		u32 count = min_t(u32, nr_words - done, CHUNK_WORDS);
		struct chunk *chunk = chunk_at(children, number);

		WRITE_ONCE(chunk->next, 0);
		append(children, chain, (struct chain){ number, number });
		memcpy(chunk->words, record, skipped * sizeof(u32));
		if (!read(arg, chunk->words + skipped, count - skipped))
			return false;
	}
	return true;
}

static enum vgpu_child_status check(const struct vgpu_children *children,
				    const struct vgpu_launch *launch)
{
	struct vgpu_sm_size size;

	if (!(vgpu_launch_kernel(launch)->flags & VGPU_FUNCTION_KERNEL))
		return VGPU_CHILD_NO_KERNEL;
	if (vgpu_launch_kernel(launch)->param_size > VGPU_MAX_CHILD_PARAM_SIZE ||
	    vgpu_launch_check(launch, NULL))
		return VGPU_CHILD_INVALID;

	/* This cannot fail, but memory safety should not rest on that. */
	size = vgpu_sm_size(launch);
	if (size.control > children->slot_size.control || size.data > children->slot_size.data)
		return VGPU_CHILD_INVALID;
	return VGPU_CHILD_LAUNCHED;
}

enum vgpu_child_status vgpu_children_add(struct vgpu_children *children,
					 const struct vgpu_child_launch *descriptor,
					 vgpu_params_reader *read, void *arg)
{
	int function = vgpu_program_find(children->root->program, descriptor->kernel);
	struct record record = { .function = function, .shared_size = descriptor->shared_size };
	enum vgpu_child_status status;
	struct vgpu_launch launch;
	struct chain chain = {};

	if (function < 0)
		return VGPU_CHILD_NO_KERNEL;
	if (descriptor->flags & ~VGPU_CHILD_TAIL || descriptor->pad)
		return VGPU_CHILD_INVALID;
	memcpy(record.grid, descriptor->grid, sizeof(record.grid));
	memcpy(record.block, descriptor->block, sizeof(record.block));
	describe(children, &record, &launch);
	status = check(children, &launch);
	if (status)
		return status;

	if (!reserve_chunks(children, DIV_ROUND_UP(words_of(&launch), CHUNK_WORDS)))
		return VGPU_CHILD_POOL_FULL;
	if (pack(children, &record, words_of(&launch), read, arg, &chain))
		append(children,
		       descriptor->flags & VGPU_CHILD_TAIL ? &children->tail : &children->plain,
		       chain);
	return VGPU_CHILD_LAUNCHED;
}

static void make_pending(struct vgpu_children *children, struct chain *chain)
{
	if (!chain->last)
		return;
	chunk_at(children, chain->last)->next = children->pending;
	children->pending = chain->first;
	*chain = (struct chain){};
}

/* Copies the first pending chunk to word @at of the unpacked launch, and returns it to the pool. */
static void unpack_chunk(struct vgpu_children *children, u32 at)
{
	u32 number = children->pending;
	struct chunk *chunk = chunk_at(children, number);

	memcpy((u32 *)&children->unpacked + at, chunk->words, sizeof(chunk->words));
	children->pending = chunk->next;
	chunk->next = children->returned;
	children->returned = number;
	children->nr_free++;
}

const struct vgpu_launch *vgpu_children_next(struct vgpu_children *children)
{
	make_pending(children, &children->tail);
	make_pending(children, &children->plain);
	if (!children->pending)
		return NULL;

	unpack_chunk(children, 0);
	describe(children, &children->unpacked.record, &children->running);
	for (u32 at = CHUNK_WORDS; at < words_of(&children->running); at += CHUNK_WORDS)
		unpack_chunk(children, at);
	return &children->running;
}
