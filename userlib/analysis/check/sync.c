// SPDX-License-Identifier: MIT
/*
 * Happens-before between threads. Each block has a clock, which ticks at each synchronization. A
 * barrier of a whole block or warp only notes the time. All else passes a vector clock on, with the
 * time of a thread, or of a whole warp or block up to its last barrier.
 */
#include <search.h>

#include "check.h"

/* The threads of a warp fill one leaf of a vector clock. */
#define WHOLE_BLOCK 0
#define FIRST_WARP VGPU_WARP_SIZE
#define FIRST_THREAD (FIRST_WARP + VGPU_MAX_BLOCK_WARPS)

struct narrow_word {
	struct vclock **word;
	struct vclock *released;
};

static u64 actor(u32 agent, u32 part)
{
	return (u64)agent << 16 | part;
}

static u32 tick(struct block *block)
{
	if (block->time == U32_MAX)
		tool_log_gap(block->checker->tool.log->header,
			     "had a block synchronize more often than the checker can count");
	return ++block->time;
}

static bool covers(const struct vclock *vclock, struct record record)
{
	u32 agent = record.agent, thread = record.thread;

	return vclock && (vclock_time(vclock, actor(agent, WHOLE_BLOCK)) > record.time ||
			  vclock_time(vclock, actor(agent, FIRST_WARP + thread / VGPU_WARP_SIZE)) >
				  record.time ||
			  vclock_time(vclock, actor(agent, FIRST_THREAD + thread)) > record.time);
}

/* A vector clock is of both domains. Passing on too late a time can only hide a race. */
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

/* Whether a dependent launch may run beside what the launch before it did. */
static bool overlaps(const struct block *block, struct record earlier)
{
	const struct agent *agent = agent_of(block->checker, earlier);

	return agent->grid->operation == block->grid->operation->overlapped &&
	       agent->trigger_time && !block->has_awaited_launch;
}

/* The rest of record_precedes(). */
bool record_happens_before(struct record earlier, const struct access *later)
{
	enum domain domain = later->space == VGPU_SPACE_SHARED ? IN_SHARED : IN_GLOBAL;
	const struct step *step = later->step;
	u32 index = later->record.thread;
	const struct thread *thread;
	const struct grid *then;

	if (!step)
		return operation_precedes(agent_of(later->checker, earlier)->grid->operation,
					  agent_of(later->checker, later->record)->grid->operation);
	/* An asynchronous access comes after all that its thread does when it starts. */
	if (earlier.agent != step->block->agent) {
		then = agent_of(later->checker, earlier)->grid;
		if (overlaps(step->block, earlier)) {
			if (earlier.time < agent_of(later->checker, earlier)->trigger_time)
				return true;
		} else if (then != step->block->grid &&
			   operation_precedes(then->operation, step->block->grid->operation)) {
			step->block->predecessor = earlier.agent;
			return true;
		}
	} else if (earlier.thread == index || earlier.time < step->block->sync_time[domain] ||
		   (earlier.thread / VGPU_WARP_SIZE == index / VGPU_WARP_SIZE &&
		    earlier.time < step->warp->sync_time[domain])) {
		return true;
	}
	if (!step->block->vclock && !step->warp->vclock && !step->warp->own_vclocks)
		return false;
	thread = &step->warp->threads[index % VGPU_WARP_SIZE];
	return covers(step->block->vclock, earlier) || covers(step->warp->vclock, earlier) ||
	       covers(thread->vclock, earlier) || covers(thread->acquired, earlier);
}

/* Moves the vector clocks of some lanes into @into. */
static void gather(struct vclock **into, struct warp *warp, u32 lanes)
{
	for_each_lane(lane, lanes & warp->own_vclocks) {
		struct thread *thread = &warp->threads[lane];

		vclock_join(into, thread->vclock);
		vclock_join(into, thread->acquired);
		vclock_assign(&thread->vclock, NULL);
		vclock_assign(&thread->acquired, NULL);
	}
	warp->own_vclocks &= ~lanes;
}

void sync_lanes(struct block *block, u32 index, u32 lanes)
{
	struct warp *warp = &block->warps[index];
	struct vclock_entry entries[VGPU_WARP_SIZE];
	struct vclock *shared = NULL;
	size_t count = 0;

	tick(block);
	if (lanes == U32_MAX) {
		note_sync(warp->sync_time, block->time, warp->unordered);
		gather(&warp->vclock, warp, lanes);
		return;
	}
	for_each_lane(lane, lanes)
		entries[count++] = (struct vclock_entry){
			actor(block->agent, FIRST_THREAD + index * VGPU_WARP_SIZE + lane),
			block->time
		};
	gather(&shared, warp, lanes);
	vclock_raise(&block->checker->serials, &shared, entries, count);
	for_each_lane(lane, lanes)
		vclock_assign(&warp->threads[lane].vclock, shared);
	warp->own_vclocks |= lanes;
	vclock_assign(&shared, NULL);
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
	note_sync(block->sync_time, tick(block), block->fenced ? 0 : block->unordered);
	block->unordered = 0;
	block->fenced = false;
	for (u32 i = 0; i < block->nr_warps; i++) {
		vclock_join(&block->vclock, block->warps[i].vclock);
		vclock_assign(&block->warps[i].vclock, NULL);
	}
	if (!block->fenced_widely)
		return;
	block->fenced_widely = false;
	vclock_assign(&block->released, block->vclock);
	vclock_raise(&block->checker->serials, &block->released,
		     &(struct vclock_entry){ actor(block->agent, WHOLE_BLOCK), block->time }, 1);
}

void sync_barrier_release(struct block *block, u32 barrier, u32 warps)
{
	u32 arrived = block->arrived[barrier];
	struct vclock_entry entries[VGPU_MAX_BLOCK_WARPS];
	struct vclock *shared = NULL;
	size_t count = 0;

	block->arrived[barrier] = 0;
	if (!(block->live_warps & ~warps)) {
		release_block(block);
		return;
	}
	for_each_lane(i, arrived) {
		vclock_join(&shared, block->warps[i].vclock);
		entries[count++] = (struct vclock_entry){ actor(block->agent, FIRST_WARP + i),
							  block->warps[i].arrival_time };
	}
	vclock_raise(&block->checker->serials, &shared, entries, count);
	for_each_lane(i, warps)
		vclock_assign(&block->warps[i].vclock, shared);
	vclock_assign(&shared, NULL);
}

static void publish_from(const struct block *block, const struct warp *warp, struct vclock **word,
			 struct vclock *released)
{
	if (!released)
		return;
	vclock_join(word, block->vclock);
	vclock_join(word, warp->vclock);
	vclock_join(word, released);
}

static void publish(const struct step *step, struct vclock **word, struct vclock *released)
{
	publish_from(step->block, step->warp, word, released);
}

/* A relaxed arrival passes on only what the warp's threads have fenced. */
void sync_cluster_arrive(struct block *block, u32 index, bool releases)
{
	struct vclock **arriving = &block->cluster->arriving;
	struct warp *warp = &block->warps[index];
	struct vclock_entry entries[2];

	if (!releases) {
		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++)
			publish_from(block, warp, arriving,
				     warp->threads[lane].released_to_cluster);
		return;
	}
	sync_lanes(block, index, U32_MAX);
	entries[0] = (struct vclock_entry){ actor(block->agent, WHOLE_BLOCK),
					    last_sync(block->sync_time) };
	entries[1] = (struct vclock_entry){ actor(block->agent, FIRST_WARP + index), block->time };
	vclock_join(arriving, block->vclock);
	vclock_join(arriving, warp->vclock);
	vclock_raise(&block->checker->serials, arriving, entries, ARRAY_SIZE(entries));
}

void sync_cluster_release(struct cluster *cluster)
{
	vclock_assign(&cluster->arrived, cluster->arriving);
}

void sync_cluster_wait(const struct step *step)
{
	vclock_join(&step->warp->vclock, step->block->cluster->arrived);
	step->block->has_met_cluster = true;
}

void sync_trigger(struct block *block)
{
	struct agent *agent = &block->checker->agents[block->agent - 1];

	if (!agent->trigger_time)
		agent->trigger_time = tick(block);
}

/* Makes @into the lane's clock, but for what it shares with its warp and block. */
static void take_own_clock(const struct step *step, u32 lane, struct vclock **into)
{
	struct block *block = step->block;
	const struct thread *thread = &step->warp->threads[lane];
	const struct vclock_entry entries[] = {
		{ actor(block->agent, WHOLE_BLOCK), last_sync(block->sync_time) },
		{ actor(block->agent, FIRST_WARP + step->view->warp),
		  last_sync(step->warp->sync_time) },
		{ actor(block->agent, FIRST_THREAD + step_record(step, lane).thread), tick(block) },
	};

	vclock_assign(into, thread->vclock);
	vclock_join(into, thread->acquired);
	vclock_raise(&block->checker->serials, into, entries, ARRAY_SIZE(entries));
}

void sync_pass_on(const struct step *step, u32 lane, struct vclock **into)
{
	struct vclock *own = NULL;

	take_own_clock(step, lane, &own);
	publish(step, into, own);
	vclock_assign(&own, NULL);
}

void sync_pass_on_fenced(const struct step *step, u32 lane, struct vclock **into)
{
	publish(step, into, step->warp->threads[lane].released);
}

void sync_cover_thread(struct checker *checker, struct vclock **into, struct record until)
{
	const struct vclock_entry entry = { actor(until.agent, FIRST_THREAD + until.thread),
					    until.time };

	if (vclock_time(*into, entry.actor) < entry.time)
		vclock_raise(&checker->serials, into, &entry, 1);
}

void sync_fence(const struct step *step, u32 lane, enum vgpu_scope scope)
{
	struct block *block = step->block;
	struct thread *thread = &step->warp->threads[lane];

	/* Most threads that fence never write a flag, so the block's vector clock is added only then. */
	take_own_clock(step, lane, &thread->released);
	thread->has_published = false;
	block->fenced = true;
	if (scope != VGPU_SCOPE_BLOCK || block->cluster->nr_blocks == 1)
		vclock_assign(&thread->released_to_cluster, thread->released);
	if (scope == VGPU_SCOPE_BLOCK)
		return;
	if (scope != VGPU_SCOPE_CLUSTER)
		vclock_assign(&thread->released_widely, thread->released);
	block->fenced_widely = true;
}

static int compare_words(const void *a, const void *b)
{
	return memcmp(a, b, sizeof(struct vclock **));
}

static struct vclock **narrow_word(void **words, struct vclock **word)
{
	struct narrow_word key = { word, NULL }, *found;
	bool added;

	found = check_intern(words, &key, sizeof(key), compare_words, &added);
	return &found->released;
}

static void free_narrow_word(void *word)
{
	vclock_assign(&((struct narrow_word *)word)->released, NULL);
	free(word);
}

void sync_acquire(const struct step *step, u32 lane, struct vclock **word)
{
	struct thread *thread = &step->warp->threads[lane];
	struct narrow_word **narrow = tfind(&word, &step->block->narrow_words, compare_words);
	struct narrow_word **nearby = tfind(&word, &step->block->cluster->narrow_words,
					    compare_words);

	if (!*word && !narrow && !nearby)
		return;
	/* What a word holds only grows. */
	if (thread->acquired_from != word)
		vclock_join(&thread->vclock, thread->acquired);
	vclock_assign(&thread->acquired, *word);
	if (narrow)
		vclock_join(&thread->acquired, (*narrow)->released);
	if (nearby)
		vclock_join(&thread->acquired, (*nearby)->released);
	thread->acquired_from = word;
	step->warp->own_vclocks |= BIT(lane);
}

void sync_release(const struct step *step, u32 lane, struct vclock **lock)
{
	sync_fence(step, lane, VGPU_SCOPE_DEVICE);
	publish(step, lock, step->warp->threads[lane].released);
}

/* Each scope's word gets what the wider ones have not. */
static void publish_globally(const struct access *access, const struct thread *thread,
			     struct vclock **word)
{
	struct block *block = access->step->block;
	const struct vclock *published = NULL;

	if (!access->record.narrow && !access->record.within_cluster) {
		publish(access->step, word, thread->released_widely);
		published = thread->released_widely;
	}
	if (!access->record.narrow && block->cluster->nr_blocks > 1 &&
	    thread->released_to_cluster != published) {
		publish(access->step, narrow_word(&block->cluster->narrow_words, word),
			thread->released_to_cluster);
		published = thread->released_to_cluster;
	}
	if (thread->released != published)
		publish(access->step, narrow_word(&block->narrow_words, word), thread->released);
}

/* A strong read acquires without a fence after it, as the usual last-block idiom has none. */
void sync_through(const struct access *access, struct vclock **word)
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
		vclock_join(word, step->block->released);
	if (!thread->released ||
	    (thread->has_published && access->record.strength == COMPARE_AND_SWAP))
		return;
	thread->has_published = true;
	if (access->space == VGPU_SPACE_SHARED || access->space == VGPU_SPACE_CLUSTER)
		publish(step, word, thread->released);
	else
		publish_globally(access, thread, word);
}

void sync_forget(struct block *block)
{
	for (u32 i = 0; i < block->nr_warps; i++) {
		struct warp *warp = &block->warps[i];

		for (u32 lane = 0; lane < VGPU_WARP_SIZE; lane++) {
			vclock_assign(&warp->threads[lane].vclock, NULL);
			vclock_assign(&warp->threads[lane].acquired, NULL);
			vclock_assign(&warp->threads[lane].released, NULL);
			vclock_assign(&warp->threads[lane].released_to_cluster, NULL);
			vclock_assign(&warp->threads[lane].released_widely, NULL);
		}
		vclock_assign(&warp->vclock, NULL);
	}
	vclock_assign(&block->vclock, NULL);
	vclock_assign(&block->released, NULL);
	tdestroy(block->narrow_words, free_narrow_word);
}

void sync_forget_cluster(struct cluster *cluster)
{
	vclock_assign(&cluster->arriving, NULL);
	vclock_assign(&cluster->arrived, NULL);
	tdestroy(cluster->narrow_words, free_narrow_word);
}
