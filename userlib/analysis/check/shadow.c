// SPDX-License-Identifier: MIT
/*
 * Shadow memory, in pages that exist once they are touched. A page has one cell while only copies
 * and fills have covered it, then one for each word, and one for each byte after a narrow access.
 */
#include "check.h"

#define PAGE_SHIFT 10
#define PAGE_BYTES ((size_t)1 << PAGE_SHIFT)
#define WORD_SHIFT 2
#define GRANULE 16

/* Of several readers that nothing orders, any writer differs from at least one of two. */
struct cell {
	/* The last weak write, and the last strong one since. */
	struct record write, update;
	struct record reads[2];
	/* What the later of the two stored. */
	u32 value;
};

struct word {
	struct vclock *released;
	const struct grid *grid;
};

struct page {
	/* A bit for each byte. */
	u16 undefined[PAGE_BYTES / GRANULE];
	/* A bit for each granule: see MAY_BE_PADDING. */
	u64 padded;
	/* A cell stands for 1 << shift bytes. */
	u32 shift;
	/* The last page is short, which matters for the small chunks of a heap. */
	u32 size;
	struct cell *cells;
	/* NULL until there is a strong access. */
	struct word *words;
	/* A list for each granule; NULL until there is a guess. */
	struct guess **guesses;
};

static size_t nr_pages(const struct shadow *shadow)
{
	return DIV_ROUND_UP(shadow->size, PAGE_BYTES);
}

static size_t nr_cells(const struct page *page, u32 shift)
{
	return DIV_ROUND_UP(page->size, BIT(shift));
}

static struct page *page_at(struct shadow *shadow, size_t offset)
{
	struct page **page;

	if (!shadow->pages)
		shadow->pages = check_alloc(nr_pages(shadow) * sizeof(struct page *));
	page = &shadow->pages[offset >> PAGE_SHIFT];
	if (!*page) {
		*page = check_alloc(sizeof(**page));
		(*page)->shift = PAGE_SHIFT;
		(*page)->size = min(PAGE_BYTES, shadow->size - (offset & -PAGE_BYTES));
		(*page)->cells = check_alloc(sizeof(struct cell));
		if (!shadow->starts_defined)
			memset((*page)->undefined, 0xff, sizeof((*page)->undefined));
	}
	return *page;
}

void shadow_free(struct shadow *shadow)
{
	for (size_t i = 0; shadow->pages && i < nr_pages(shadow); i++) {
		struct page *page = shadow->pages[i];

		if (!page)
			continue;
		for (size_t j = 0; page->words && j < nr_cells(page, WORD_SHIFT); j++)
			vclock_assign(&page->words[j].released, NULL);
		for (size_t j = 0; page->guesses && j < PAGE_BYTES / GRANULE; j++)
			while (page->guesses[j])
				guess_unlink(page->guesses[j]);
		free(page->guesses);
		free(page->words);
		free(page->cells);
		free(page);
	}
	free(shadow->pages);
	shadow->pages = NULL;
}

u32 shadow_undefined(const struct shadow *shadow, size_t offset)
{
	const struct page *page = shadow->pages ? shadow->pages[offset >> PAGE_SHIFT] : NULL;
	u32 granule = offset % PAGE_BYTES / GRANULE;

	if (shadow->starts_defined)
		return 0;
	if (!page)
		return U16_MAX;
	return page->undefined[granule] | (page->padded >> granule & 1) * MAY_BE_PADDING;
}

void shadow_define(struct shadow *shadow, size_t offset, size_t size, u32 undefined)
{
	u32 bytes = (BIT(size) - 1) << offset % GRANULE, granule = offset % PAGE_BYTES / GRANULE;
	struct page *page;
	u16 *bits;

	if (shadow->starts_defined)
		return;
	page = page_at(shadow, offset);
	bits = &page->undefined[granule];
	*bits = (*bits & ~bytes) | (undefined << offset % GRANULE & bytes);
	if (undefined & MAY_BE_PADDING)
		page->padded |= BIT_ULL(granule);
	else if (!*bits)
		page->padded &= ~BIT_ULL(granule);
}

void shadow_copy(struct shadow *to, size_t offset, const struct shadow *from, size_t from_offset,
		 size_t size)
{
	while (size && !to->starts_defined) {
		size_t part = min(size, GRANULE - offset % GRANULE);
		u32 undefined = 0;

		if (from) {
			part = min(part, GRANULE - from_offset % GRANULE);
			undefined = shadow_undefined(from, from_offset);
			undefined = (u16)undefined >> from_offset % GRANULE |
				    (undefined & MAY_BE_PADDING);
		}
		shadow_define(to, offset, part, undefined);
		offset += part;
		from_offset += part;
		size -= part;
	}
}

size_t shadow_find_hole(const struct shadow *shadow, size_t offset, size_t size)
{
	for (size_t at = DIV_ROUND_UP(offset, GRANULE) * GRANULE; at + GRANULE <= offset + size;
	     at += GRANULE)
		if (shadow_undefined(shadow, at) == U16_MAX)
			return at;
	return offset + size;
}

static void split(struct page *page, u32 shift)
{
	size_t count = nr_cells(page, shift);
	struct cell *cells = check_resize(NULL, count * sizeof(*cells));

	for (size_t i = 0; i < count; i++) {
		cells[i] = page->cells[i << shift >> page->shift];
		if (!shift)
			cells[i].value = (u8)(cells[i].value >> i % 4 * 8);
	}
	free(page->cells);
	page->cells = cells;
	page->shift = shift;
}

/* The first read of a compare-and-swap loop is only a guess, so it may be stale. */
static inline bool may_overlap(struct checker *checker, const struct record *a, bool a_writes,
			       const struct record *b, bool b_writes)
{
	if ((a->strength == WEAK && b->strength == WEAK) ||
	    ((a->narrow || b->narrow) && a->agent != b->agent))
		return false;
	if ((a->within_cluster || b->within_cluster) &&
	    agent_of(checker, *a)->cluster != agent_of(checker, *b)->cluster)
		return false;
	return (a->strength != WEAK && b->strength != WEAK) ||
	       (a->strength == COMPARE_AND_SWAP && !b_writes) ||
	       (b->strength == COMPARE_AND_SWAP && !a_writes);
}

static const char *hint_for(const struct race *race)
{
	if (race->earlier.strength != WEAK && race->later.strength != WEAK)
		return race->earlier.narrow || race->later.narrow ?
			       ", and one is atomic only within its block" :
			       ", and one is atomic only within its cluster";
	if (!race->wrong_domain)
		return "";
	return race->space == VGPU_SPACE_SHARED ? ": the barrier lacks CLK_LOCAL_MEM_FENCE" :
						  ": the barrier lacks CLK_GLOBAL_MEM_FENCE";
}

static void report_race(struct checker *checker, const struct race *race)
{
	struct record earlier = race->earlier, later = race->later;
	const struct agent *first = agent_of(checker, earlier), *second = agent_of(checker, later);
	struct report problem = { DATA_RACE,
				  { { access_action(later, race->later_writes), later },
				    { access_action(earlier, race->earlier_writes), earlier } },
				  .has_address = true,
				  .space = race->space,
				  .address = race->address };
	const char *between = "blocks";

	if (first->starter && first->grid == second->grid) {
		problem.problem = MISSING_WAIT;
		report(checker, &problem,
		       "the %s of an asynchronous operation is %s, and no wait for it comes before",
		       race->earlier_writes ? "target" : "source",
		       race->later_writes ? "written" : "read");
		return;
	}
	if (first->grid->operation == second->grid->operation->overlapped)
		between = "launches, as the dependent one has not waited for the other";
	else if (first->grid != second->grid)
		between = "streams";
	else if (earlier.agent == (second->starter ?: later.agent))
		between = earlier.thread / VGPU_WARP_SIZE == later.thread / VGPU_WARP_SIZE ?
				  "lanes of a warp" :
				  "warps of a block";
	report(checker, &problem, "nothing orders two accesses by different %s%s", between,
	       hint_for(race));
}

/* If one of the two is a @guess, that keeps the race. */
static noinline void note_race(struct record earlier, bool wrote, const struct access *access,
			       u64 address, struct guess *guess)
{
	const struct race race = { .later = access->record,
				   .earlier = earlier,
				   .later_writes = access->writes,
				   .earlier_writes = wrote,
				   .wrong_domain = sync_wrong_domain(earlier, access),
				   .space = access->space,
				   .address = address };

	if (guess)
		guess->race = race;
	else
		report_race(access->checker, &race);
}

static inline bool races(const struct record *earlier, bool wrote, const struct access *access)
{
	return earlier->agent &&
	       !may_overlap(access->checker, earlier, wrote, &access->record, access->writes) &&
	       !record_precedes(earlier, access);
}

static inline void check_pair(const struct record *earlier, bool wrote, const struct access *access,
			      u64 address)
{
	if (races(earlier, wrote, access))
		note_race(*earlier, wrote, access, address, access->guess);
}

static void add_reader(struct cell *cell, const struct access *access)
{
	cell->reads[!record_precedes(&cell->reads[0], access)] = access->record;
}

static void read_cell(struct cell *cell, const struct access *access, u64 address)
{
	check_pair(&cell->write, true, access, address);
	check_pair(&cell->update, true, access, address);
	if (!access->guess)
		add_reader(cell, access);
}

static void add_guess(struct shadow *shadow, size_t offset, size_t size,
		      const struct access *access)
{
	struct page *page = page_at(shadow, offset);
	struct guess *guess = access->guess;

	if (!page->guesses)
		page->guesses = check_alloc(PAGE_BYTES / GRANULE * sizeof(struct guess *));
	guess->shadow = shadow;
	guess->offset = offset;
	guess->size = size;
	guess->record = access->record;
	guess->link = &page->guesses[offset % PAGE_BYTES / GRANULE];
	guess->next = *guess->link;
	*guess->link = guess;
	if (guess->next)
		guess->next->link = &guess->next;
}

/* For the part of a write that is in @page, and starts at @address. */
static void check_guesses(struct page *page, size_t offset, size_t size,
			  const struct access *access, u64 address)
{
	size_t start = offset % PAGE_BYTES;

	for (size_t i = start / GRANULE; i <= (start + size - 1) / GRANULE; i++) {
		for (struct guess *guess = page->guesses[i], *next; guess; guess = next) {
			next = guess->next;
			if (guess->offset >= offset + size || guess->offset + guess->size <= offset)
				continue;
			if (races(&guess->record, false, access))
				note_race(guess->record, false, access,
					  address + max(guess->offset, offset) - offset, guess);
			else if (access->record.strength != WEAK || guess->size > size)
				continue;
			guess_unlink(guess);
		}
	}
}

void shadow_confirm(struct guess *guess, const struct step *step)
{
	struct page *page = guess->link ? page_at(guess->shadow, guess->offset) : NULL;

	if (guess->race.later.agent)
		report_race(step->checker, &guess->race);
	for (size_t done = 0; page && done < guess->size; done += BIT(page->shift)) {
		struct cell *cell =
			&page->cells[(guess->offset + done) % PAGE_BYTES >> page->shift];
		const struct access access = {
			guess->record,
			.step = step,
			.space = guess->shadow == &step->block->shared ? VGPU_SPACE_SHARED :
									 VGPU_SPACE_GLOBAL,
			.checker = step->checker,
		};

		/* A read since then must not give way to this one. */
		if (cell->reads[0].agent == access.record.agent &&
		    cell->reads[0].time > access.record.time)
			cell->reads[1] = access.record;
		else
			add_reader(cell, &access);
	}
	guess_unlink(guess);
}

static bool is_store(const struct access *access, struct record write)
{
	return write.agent && write.strength < ATOMIC &&
	       agent_of(access->checker, write)->grid->program;
}

static void write_cell(struct cell *cell, const struct access *access, u64 address, const u8 *bytes,
		       size_t size)
{
	const struct record *last = cell->update.agent ? &cell->update : &cell->write;
	u32 value = 0;

	if (bytes && size == 1)
		value = *bytes;
	else if (bytes)
		memcpy(&value, bytes, sizeof(value));
	/* Threads that store the same value, as to a flag, leave it whatever their order. */
	if (!bytes || value != cell->value || !is_store(access, *last)) {
		check_pair(&cell->write, true, access, address);
		check_pair(&cell->update, true, access, address);
	}
	check_pair(&cell->reads[0], false, access, address);
	check_pair(&cell->reads[1], false, access, address);
	if (access->record.strength == WEAK)
		*cell = (struct cell){ .write = access->record };
	else
		cell->update = access->record;
	cell->value = value;
}

void shadow_access(struct shadow *shadow, size_t offset, size_t size, const struct access *access)
{
	for (size_t done = 0; done < size;) {
		struct page *page = page_at(shadow, offset + done);
		size_t start = (offset + done) % PAGE_BYTES,
		       part = min(size - done, PAGE_BYTES - start);
		u32 shift = (start | part) % 4 ? 0 : WORD_SHIFT;

		if (part < PAGE_BYTES && shift < page->shift)
			split(page, shift);
		if (page->guesses && access->writes)
			check_guesses(page, offset + done, part, access, access->address + done);
		for (size_t end = start + part; start < end; start += BIT(page->shift)) {
			struct cell *cell = &page->cells[start >> page->shift];

			if (access->writes)
				write_cell(cell, access, access->address + done,
					   access->value ? access->value + done : NULL,
					   BIT(page->shift));
			else
				read_cell(cell, access, access->address + done);
			done += BIT(page->shift);
		}
	}
	if (access->guess)
		add_guess(shadow, offset, size, access);
}

struct vclock **shadow_word(struct shadow *shadow, size_t offset, const struct grid *grid)
{
	struct page *page = page_at(shadow, offset);
	struct word *word;

	if (!page->words)
		page->words = check_alloc(nr_cells(page, WORD_SHIFT) * sizeof(*word));
	word = &page->words[offset % PAGE_BYTES >> WORD_SHIFT];
	/* What an earlier launch left says nothing new, and would only pile up. */
	if (word->released && word->grid != grid &&
	    word->grid->operation != grid->operation->overlapped &&
	    operation_precedes(word->grid->operation, grid->operation))
		vclock_assign(&word->released, NULL);
	word->grid = grid;
	return &word->released;
}
