// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Memory pressure
 *
 * Buffers, block slots and programs cannot be reclaimed, and are in no page table that the OOM
 * killer counts. An allocation that merely fails when memory is gone is not enough: the next page
 * fault of any process would call the OOM killer, which would take the largest bystander.
 *
 * So such an allocation fails while a margin is still left, in the system and in each cgroup of the
 * caller. And what was allocated counts as resident memory of the process that asked for it, so that
 * the OOM killer sees its true size if others use up the margin.
 */

#include <linux/memcontrol.h>
#include <linux/mm.h>
#include <linux/oom.h>
#include <linux/sched/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "vgpu_pressure.h"

#define MARGIN_DIVISOR 32
#define MAX_MARGIN (SZ_64M >> PAGE_SHIFT)

/**
 * struct room - The memory of the system, as far as the caller's cgroups let it have any
 */
struct room {
	/** @total: The lowest limit, in pages. */
	unsigned long total;

	/** @free: Pages that are sure to be had. Reclaim may find more. */
	unsigned long free;
};

static struct room look_at_room(void)
{
	struct room room = { .total = totalram_pages(), .free = si_mem_available() };

#ifdef CONFIG_MEMCG
	struct mem_cgroup *own = get_mem_cgroup_from_mm(current->mm);

	for (struct mem_cgroup *memcg = own; memcg; memcg = parent_mem_cgroup(memcg)) {
		unsigned long limit = READ_ONCE(memcg->memory.max);
		unsigned long used = page_counter_read(&memcg->memory);

		room.total = min(room.total, limit);
		room.free = min(room.free, limit - min(used, limit));
	}
	mem_cgroup_put(own);
#endif
	return room;
}

static bool take_pages(struct list_head *pages, unsigned long count, gfp_t effort)
{
	while (count--) {
		struct page *page = alloc_page(GFP_KERNEL_ACCOUNT | __GFP_NOWARN | effort);

		if (!page)
			return false;
		list_add(&page->lru, pages);
		if (fatal_signal_pending(current))
			return false;
		cond_resched();
	}
	return true;
}

/* A driver can have memory reclaimed only by allocating it. */
static bool reclaim(unsigned long needed, unsigned long welcome)
{
	/* The OOM killer takes an origin even if root has exempted it. */
	bool killable = READ_ONCE(current->signal->oom_score_adj) != OOM_SCORE_ADJ_MIN;
	struct page *page, *next;
	LIST_HEAD(pages);
	bool enough;

	/* Whoever runs out of memory meanwhile does so because of the caller. */
	if (killable)
		set_current_oom_origin();
	enough = take_pages(&pages, needed, __GFP_RETRY_MAYFAIL);
	if (enough)
		take_pages(&pages, welcome, __GFP_NORETRY);

	list_for_each_entry_safe(page, next, &pages, lru) {
		list_del(&page->lru);
		__free_page(page);
		cond_resched();
	}
	if (killable)
		clear_current_oom_origin();
	return enough;
}

/**
 * vgpu_make_room() - See to it that an allocation will leave a margin of memory for others
 * @size: The bytes that the caller is about to allocate.
 *
 * Context: The process that will be charged. May reclaim.
 * Return: 0 or -ENOMEM.
 */
int vgpu_make_room(size_t size)
{
	struct room room = look_at_room();
	unsigned long margin = min_t(unsigned long, room.total / MARGIN_DIVISOR, MAX_MARGIN);
	/* kvmalloc() rounds a size that is not huge up to a power of two. */
	unsigned long needed = PFN_UP(size + min_t(size_t, size, KMALLOC_MAX_SIZE)) + margin;

	if (needed <= room.free)
		return 0;

	/* A second margin spares the next calls the trouble. */
	return needed <= room.total && reclaim(needed, margin) ? 0 : -ENOMEM;
}

/**
 * vgpu_mm_grab() - Keep the counters of the calling process, but not its memory
 *
 * Return: A reference for mmdrop(). Before that, all that was added must have been subtracted.
 */
struct mm_struct *vgpu_mm_grab(void)
{
	mmgrab(current->mm);
	return current->mm;
}

/**
 * vgpu_rss_add() - Count memory of the driver as shared memory that is resident in a process
 * @mm: From vgpu_mm_grab().
 * @size: The bytes.
 *
 * It is add_mm_counter() without the tracepoint, which modules cannot reach.
 *
 * Context: Any.
 */
void vgpu_rss_add(struct mm_struct *mm, size_t size)
{
	percpu_counter_add(&mm->rss_stat[MM_SHMEMPAGES], PFN_UP(size));
}

/**
 * vgpu_rss_sub() - Undo one call of vgpu_rss_add()
 * @mm: As in that call.
 * @size: As in that call.
 *
 * Context: Any.
 */
void vgpu_rss_sub(struct mm_struct *mm, size_t size)
{
	percpu_counter_sub(&mm->rss_stat[MM_SHMEMPAGES], PFN_UP(size));
}
