// SPDX-License-Identifier: MIT
/*
 * Happens-before between threads. Each block has a clock, which ticks at each synchronization. A
 * barrier of a whole block or warp only notes the time. All else passes knowledge on: about a
 * thread, or about a whole warp or block up to its last barrier.
 */
#include <search.h>

#include "check.h"

/* The threads of a warp fill one leaf of a set. */
#define WHOLE_BLOCK 0
#define FIRST_WARP VGPU_WARP_SIZE
#define FIRST_THREAD (FIRST_WARP + VGPU_MAX_BLOCK_WARPS)

struct narrow_word {
	struct knowledge **word;
	struct knowledge *released;
};

static u64 actor(u32 agent, u32 part)
{
	return (u64)agent << 16 | part;
}

static bool knows(const struct knowledge *knowledge, struct record record)
{
	u32 agent = record.agent, thread = record.thread;

	return knowledge &&
	       (knowledge_time(knowledge, actor(agent, WHOLE_BLOCK)) > record.time ||
		knowledge_time(knowledge, actor(agent, FIRST_WARP + thread / VGPU_WARP_SIZE)) >
			record.time ||
		knowledge_time(knowledge, actor(agent, FIRST_THREAD + thread)) > record.time);
}

/* Knowledge is of both domains. Passing on too much of it can only hide a race. */
static u32 last_sync(const u32 sync_time[NR_DOMAINS])
{
	return max(sync_time[IN_GLOBAL], sync_time[IN_SHARED]);
}

static void note_sync(u32 sync_time[NR_DOMAINS], u32 time, u32 unordered)
{
	for (u32 i = 0; i < NR_DOMAINS; i++)
		if (!(unordered & BIT(i)))
			sync_time[i] = time;
}

bool sync_wrong_domain(struct record earlier, const struct access *later)
{
	return later->step && earlier.agent == later->record.agent &&
	       earlier.time < last_sync(later->step->block->sync_time);
}

/* The rest of record_precedes(). */
bool record_is_known(struct record earlier, const struct access *later)
{
	enum domain domain = later->space == VGPU_SPACE_SHARED ? IN_SHARED : IN_GLOBAL;
	const struct step *step = later->step;
	u32 index = later->record.thread;
	const struct thread *thread;
	const struct grid *then;

	if (!step)
		return operation_precedes(agent_of(earlier)->grid->operation,
					  agent_of(later->record)->grid->operation);
	if (earlier.agent != later->record.agent) {
		then = agent_of(earlier)->grid;
		if (then != step->block->grid &&
		    operation_precedes(then->operation, step->block->grid->operation)) {
			step->block->predecessor = earlier.agent;
			return true;
		}
	} else if (earlier.time < step->block->sync_time[domain] ||
		   (earlier.thread / VGPU_WARP_SIZE == index / VGPU_WARP_SIZE &&
		    earlier.time < step->warp->sync_time[domain])) {
		return true;
	}
	if (!step->block->known && !step->warp->known && !step->warp->informed)
		return false;
	thread = &step->warp->threads[index % VGPU_WARP_SIZE];
	return knows(step->block->known, earlier) || knows(step->warp->known, earlier) ||
	       knows(thread->known, earlier) || knows(thread->acquired, earlier);
}

/* Moves what some lanes know into @into. */
static void gather(struct knowledge **into, struct warp *warp, u32 lanes)
{
	for_each_lane(lane, lanes & warp->informed) {
		struct thread *thread = &warp->threads[lane];

		knowledge_join(into, thread->known);
		knowledge_join(into, thread->acquired);
		knowledge_set(&thread->known, NULL);
		knowledge_set(&thread->acquired, NULL);
	}
	warp->informed &= ~lanes;
}

void sync_lanes(struct block *block, u32 index, u32 lanes)
{
	struct warp *warp = &block->warps[index];
	struct fact facts[VGPU_WARP_SIZE];
	struct knowledge *shared = NULL;
	size_t count = 0;

	block->time++;
	if (lanes == U32_MAX) {
		note_sync(warp->sync_time, block->time, warp->unordered);
		gather(&warp->known, warp, lanes);
		return;
	}
	for_each_lane(lane, lanes)
		facts[count++] = (struct fact){ actor(block->agent,
						      FIRST_THREAD + index * VGPU_WARP_SIZE + lane),
						block->time };
	gather(&shared, warp, lanes);
	knowledge_learn(&shared, facts, count);
	for_each_lane(lane, lanes)
		knowledge_set(&warp->threads[lane].known, shared);
	warp->informed |= lanes;
	knowledge_set(&shared, NULL);
}

void sync_barrier_arrive(struct block *block, u32 index, u32 barrier)
{
	struct warp *warp = &block->warps[index];

	/* A fence makes up for a barrier's missing flag. */
	if (block->fenced)
		warp->unordered = 0;
	sync_lanes(block, index, U32_MAX);
	block->unordered |= warp->unordered;
	warp->unordered = 0;
	warp->arrival_time = block->time;
	block->arrived[barrier] |= BIT(index);
}

static void release_block(struct block *block)
{
	note_sync(block->sync_time, ++block->time, block->fenced ? 0 : block->unordered);
	block->unordered = 0;
	block->fenced = false;
	for (u32 i = 0; i < block->nr_warps; i++) {
		knowledge_join(&block->known, block->warps[i].known);
		knowledge_set(&block->warps[i].known, NULL);
	}
	if (!block->fenced_widely)
		return;
	block->fenced_widely = false;
	knowledge_set(&block->released, block->known);
	knowledge_learn(&block->released,
			&(struct fact){ actor(block->agent, WHOLE_BLOCK), block->time }, 1);
}

void sync_barrier_release(struct block *block, u32 barrier, u32 warps)
{
	u32 arrived = block->arrived[barrier];
	struct fact facts[VGPU_MAX_BLOCK_WARPS];
	struct knowledge *shared = NULL;
	size_t count = 0;

	block->arrived[barrier] = 0;
	if (!(block->live_warps & ~warps)) {
		release_block(block);
		return;
	}
	for_each_lane(i, arrived) {
		knowledge_join(&shared, block->warps[i].known);
		facts[count++] = (struct fact){ actor(block->agent, FIRST_WARP + i),
						block->warps[i].arrival_time };
	}
	knowledge_learn(&shared, facts, count);
	for_each_lane(i, warps)
		knowledge_set(&block->warps[i].known, shared);
	knowledge_set(&shared, NULL);
}

void sync_fence(const struct step *step, u32 lane, enum vgpu_scope scope)
{
	struct block *block = step->block;
	struct thread *thread = &step->warp->threads[lane];
	const struct fact facts[] = {
		{ actor(block->agent, WHOLE_BLOCK), last_sync(block->sync_time) },
		{ actor(block->agent, FIRST_WARP + step->view->warp),
		  last_sync(step->warp->sync_time) },
		{ actor(block->agent, FIRST_THREAD + step_record(step, lane).thread),
		  ++block->time },
	};

	/* Most threads that fence never write a flag, so what the block knows is added only then. */
	knowledge_set(&thread->released, thread->known);
	knowledge_join(&thread->released, thread->acquired);
	knowledge_learn(&thread->released, facts, ARRAY_SIZE(facts));
	thread->has_published = false;
	block->fenced = true;
	if (scope == VGPU_SCOPE_BLOCK)
		return;
	knowledge_set(&thread->released_widely, thread->released);
	block->fenced_widely = true;
}

static int compare_words(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct knowledge **));
}

static struct knowledge **narrow_word(struct block *block, struct knowledge **word)
{
	struct narrow_word key = { word, NULL }, *found;
	bool added;

	found = check_intern(&block->narrow_words, &key, sizeof(key), compare_words, &added);
	return &found->released;
}

static void free_narrow_word(void *word)
{
	knowledge_set(&((struct narrow_word *)word)->released, NULL);
	free(word);
}

void sync_acquire(const struct step *step, u32 lane, struct knowledge **word)
{
	struct thread *thread = &step->warp->threads[lane];
	struct narrow_word **narrow = tfind(&word, &step->block->narrow_words, compare_words);

	if (!*word && !narrow)
		return;
	/* What a word holds only grows. */
	if (thread->acquired_from != word)
		knowledge_join(&thread->known, thread->acquired);
	knowledge_set(&thread->acquired, *word);
	if (narrow)
		knowledge_join(&thread->acquired, (*narrow)->released);
	thread->acquired_from = word;
	step->warp->informed |= BIT(lane);
}

static void publish(const struct step *step, struct knowledge **word, struct knowledge *released)
{
	if (!released)
		return;
	knowledge_join(word, step->block->known);
	knowledge_join(word, step->warp->known);
	knowledge_join(word, released);
}

void sync_release(const struct step *step, u32 lane, struct knowledge **lock)
{
	sync_fence(step, lane, VGPU_SCOPE_DEVICE);
	publish(step, lock, step->warp->threads[lane].released);
}

/* A strong read acquires without a fence after it, as the usual last-block idiom has none. */
void sync_through(const struct access *access, struct knowledge **word)
{
	const struct step *step = access->step;
	u32 lane = access->record.thread % VGPU_WARP_SIZE, order = VGPU_MEM_ORDER(step->insn->mod);
	struct thread *thread = &step->warp->threads[lane];

	if (!access->writes || access->record.strength >= ATOMIC)
		sync_acquire(step, lane, word);
	if (!access->writes)
		return;
	if (order == VGPU_ORDER_RELEASE || order == VGPU_ORDER_ACQ_REL)
		sync_fence(step, lane, VGPU_MEM_SCOPE(step->insn->mod));
	if (!access->record.narrow)
		knowledge_join(word, step->block->released);
	if (!thread->released ||
	    (thread->has_published && access->record.strength == COMPARE_AND_SWAP))
		return;
	thread->has_published = true;
	if (access->space == VGPU_SPACE_SHARED) {
		publish(step, word, thread->released);
		return;
	}
	if (!access->record.narrow)
		publish(step, word, thread->released_widely);
	if (access->record.narrow || thread->released != thread->released_widely)
		publish(step, narrow_word(step->block, word), thread->released);
}

void sync_forget(struct block *block)
{
	for (u32 i = 0; i < block->nr_warps; i++) {
		struct warp *warp = &block->warps[i];

		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++) {
			knowledge_set(&warp->threads[lane].known, NULL);
			knowledge_set(&warp->threads[lane].acquired, NULL);
			knowledge_set(&warp->threads[lane].released, NULL);
			knowledge_set(&warp->threads[lane].released_widely, NULL);
		}
		knowledge_set(&warp->known, NULL);
	}
	knowledge_set(&block->known, NULL);
	knowledge_set(&block->released, NULL);
	tdestroy(block->narrow_words, free_narrow_word);
}
