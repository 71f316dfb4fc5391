// SPDX-License-Identifier: MIT
/* Finds the shadow of each access by a thread, a copy or a fill, or says why there is none. */
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"
#include "opcodes.h"

/* The shadow that an access falls in. */
struct target {
	struct shadow *shadow;
	size_t offset;
	/* Only its thread can reach it, or it is libvgpu's own. */
	bool cannot_race;
};

const char *access_action(struct record record, bool writes)
{
	if (record.strength >= ATOMIC)
		return "atomic update";
	return writes ? "write" : "read";
}

static bool refuse(enum problem problem, const struct access *access, u32 size, const char *text)
{
	report(access->checker,
	       &(struct report){
		       problem,
		       { { access_action(access->record, access->writes), access->record } },
		       .has_address = true,
		       .space = access->space,
		       .address = access->address },
	       "%s %u-byte access %s", size == 8 ? "an" : "a", size, text);
	return false;
}

static bool is_host_memory(u64 address)
{
	unsigned char resident;

	return !mincore((void *)(address & -(u64)getpagesize()), 1, &resident);
}

static bool find_global_shadow(const struct access *access, u32 size, struct target *target)
{
	const struct grid *grid = access->step->block->grid;
	struct region *region = region_at(access->checker, access->address);

	if (!region && !region_near(access->checker, access->address) &&
	    is_host_memory(access->address))
		return refuse(HOST_POINTER, access, size, "is not to memory of the device");
	if (region &&
	    (region->freed || !region_use(access->checker, region, grid, &access->record)))
		return refuse(USE_AFTER_FREE, access, size, "is to memory that has been freed");
	if (!region || region->kind == VGPU_TOOL_HEAP ||
	    access->address - region->address + size > region->size)
		return refuse(OUT_OF_BOUNDS, access, size, "is outside any allocation");
	*target = (struct target){ &region->shadow, access->address - region->address,
				   region->kind == VGPU_TOOL_INTERNAL };
	return true;
}

static bool in_shared_variable(const struct program *program, u64 address, u32 size)
{
	size_t count;
	const struct vgpu_shared_variable *variables = vgpu_notes_shared(program->notes, &count);

	for (size_t i = 0; i < count; i++)
		if (address >= variables[i].offset &&
		    (!variables[i].size ||
		     address + size <= variables[i].offset + variables[i].size))
			return true;
	return !count;
}

static bool breaks(const vgpuCheckRule *rule, const struct access *access, u32 size)
{
	if (access->address + size <= rule->address ||
	    access->address >= rule->address + rule->size || !rule->size ||
	    (access->space == VGPU_SPACE_SHARED) != (rule->kind == vgpuCheckSharedGap))
		return false;
	if (rule->kind == vgpuCheckReadOnly || rule->kind == vgpuCheckHostReads)
		return access->writes;
	return rule->kind != vgpuCheckWriteOnly || !access->writes;
}

static bool keeps_rules(const struct access *access, u32 size)
{
	static const char *const texts[] = {
		[vgpuCheckReadOnly] = "is to a buffer that kernels may only read",
		[vgpuCheckWriteOnly] = "is to a buffer that kernels may only write",
		[vgpuCheckHostReads] = "is to memory that the host has mapped for reading",
		[vgpuCheckHostWrites] = "is to memory that the host has mapped for writing",
		[vgpuCheckSharedGap] = "is outside any argument in shared memory",
	};
	const struct operation *launch = access->step->block->grid->operation;

	for (size_t i = 0; i < launch->nr_rules; i++) {
		enum vgpuCheckRuleKind kind = launch->rules[i].kind;

		if (!breaks(&launch->rules[i], access, size))
			continue;
		if (kind == vgpuCheckSharedGap)
			return refuse(OUT_OF_BOUNDS, access, size, texts[kind]);
		/* The access does happen, so what it writes is defined. */
		refuse(FORBIDDEN_ACCESS, access, size, texts[kind]);
	}
	return true;
}

static bool find_shared_shadow(const struct access *access, u32 size, struct block *block,
			       u64 offset, struct target *target)
{
	if (!block)
		return false;
	*target = (struct target){ &block->shared, offset, false };
	if (offset + size > block->shared.size ||
	    !in_shared_variable(block->grid->program, offset, size))
		return refuse(OUT_OF_BOUNDS, access, size, "is outside any shared variable");
	return true;
}

static bool find_range(const struct access *access, u32 size, struct target *target)
{
	const struct step *step = access->step;
	u64 address = access->address, local_size = step->warp->local.size / VGPU_WARP_SIZE;
	const bool *gaps = step->block->local_gaps;
	bool has_rules = step->block->grid->operation->nr_rules;

	switch (access->space) {
	case VGPU_SPACE_SHARED:
		if (step->block->nr_visits && access->record.strength != WEAK && !access->value)
			cluster_note_poll(access);
		return find_shared_shadow(access, size, step->block, address, target) &&
		       (!has_rules || keeps_rules(access, size));
	case VGPU_SPACE_CLUSTER:
		return find_shared_shadow(access, size, cluster_visit(access),
					  VGPU_ADDRESS_OFFSET(address), target);
	case VGPU_SPACE_LOCAL:
		*target = (struct target){ &step->warp->local,
					   access->record.thread % VGPU_WARP_SIZE * local_size +
						   address,
					   true };
		if (address + size > local_size ||
		    (gaps && (gaps[address] || gaps[address + size - 1])))
			return refuse(OUT_OF_BOUNDS, access, size, "is outside any local variable");
		return true;
	case VGPU_SPACE_PARAM:
		return false;
	default:
		return !step->in_allocator && find_global_shadow(access, size, target) &&
		       (!has_rules || keeps_rules(access, size));
	}
}

static bool find_shadow(const struct access *access, u32 size, struct target *target)
{
	if (access->address & (size - 1))
		return refuse(MISALIGNED, access, size, "is not aligned to its size");
	return find_range(access, size, target);
}

struct shadow *access_range(const struct access *access, u32 size, size_t *offset)
{
	struct target target = {};

	if (!find_range(access, size, &target))
		return NULL;
	if (!target.cannot_race)
		shadow_access(target.shadow, target.offset, size, access);
	*offset = target.offset;
	return target.shadow;
}

static enum strength strength_of(const struct vgpu_insn *insn, enum vgpu_access kind)
{
	if (kind != VGPU_ACCESS_ATOMIC)
		return VGPU_MEM_ORDER(insn->mod) == VGPU_ORDER_WEAK ? WEAK : STRONG;
	return opcode_info(insn->opcode)->kind == VGPU_KIND_CAS ? COMPARE_AND_SWAP : ATOMIC;
}

/* A store's operands are its address and then its @count elements. */
static void read_value(const struct step *step, u32 lane, u32 count, u32 size, u8 value[MAX_ACCESS])
{
	for (u32 i = 0, offset = 0; i < count; i++, offset += size) {
		u64 element = step_operand(step, i + 1, lane);

		if (size == sizeof(u32))
			memcpy(value + offset, &element, sizeof(u32));
		else
			memcpy(value + offset, &element, size);
	}
}

static void check_lane(struct access *access, u32 size, enum vgpu_access kind)
{
	const struct step *step = access->step;
	struct target target = {};
	u32 undefined;

	if (step->in_transaction && transaction_takes(access, size, kind))
		return;
	if (!find_shadow(access, size, &target)) {
		if (kind != VGPU_ACCESS_WRITE)
			taint_load(access, size, 0);
		return;
	}
	/* What an atomic acquires orders that very atomic; what it releases includes it. */
	if (access->record.strength != WEAK && access->space != VGPU_SPACE_LOCAL &&
	    !step->in_transaction)
		sync_through(access, shadow_word(target.shadow, target.offset, step->block->grid));
	if (!target.cannot_race && step->in_transaction)
		transaction_defer(access, size);
	else if (!target.cannot_race)
		shadow_access(target.shadow, target.offset, size, access);

	if (kind == VGPU_ACCESS_WRITE) {
		shadow_define(target.shadow, target.offset, size, taint_store(access, size));
		return;
	}
	undefined = shadow_undefined(target.shadow, target.offset);
	if (kind == VGPU_ACCESS_READ) {
		if (undefined || step->warp->taints)
			taint_load(access, size, undefined);
	} else {
		taint_atomic(access, size, undefined);
		shadow_define(target.shadow, target.offset, size, 0);
	}
}

void access_step(const struct step *step, const struct vgpu_access_view *view)
{
	u32 nr_elements = strlen(opcode_info(step->insn->opcode)->signature) - 1;
	u32 element_size = view->size / nr_elements;
	struct guess *guesses = NULL;
	u8 value[MAX_ACCESS];
	struct access access = {
		.record = step_record(step, 0),
		.writes = view->access != VGPU_ACCESS_READ,
		.checker = step->checker,
		.step = step,
		.value = view->access == VGPU_ACCESS_WRITE ? value : NULL,
	};

	access.record.strength = strength_of(step->insn, view->access);
	access.record.narrow = access.record.strength != WEAK &&
			       VGPU_MEM_SCOPE(step->insn->mod) == VGPU_SCOPE_BLOCK;
	access.record.within_cluster = access.record.strength != WEAK &&
				       VGPU_MEM_SCOPE(step->insn->mod) == VGPU_SCOPE_CLUSTER;
	taint_check_address(step);
	/* A spilled register may be loaded among the factors. */
	if (step->warp->reads_factors && VGPU_MEM_SPACE(step->insn->mod) == VGPU_SPACE_SHARED) {
		matrix_read(step, view);
		return;
	}
	if (!access.writes && access.record.strength == WEAK && !step->in_transaction &&
	    view->space[__builtin_ctz(step->lanes)] != VGPU_SPACE_PARAM)
		guesses = speculation_load(step);
	for_each_lane(lane, step->lanes) {
		access.record.thread = step->view->warp * VGPU_WARP_SIZE + lane;
		access.space = view->space[lane];
		access.address = view->address[lane];
		access.guess = guesses ? &guesses[lane] : NULL;
		if (access.value)
			read_value(step, lane, nr_elements, element_size, value);
		if (access.writes && access.space != VGPU_SPACE_LOCAL && !step->in_allocator)
			step->warp->threads[lane].last_store = step->pc + 1;
		check_lane(&access, view->size, view->access);
	}
	if (view->access == VGPU_ACCESS_READ)
		taint_find_holes(step, view);
}

void access_commit(const struct access *access, u32 size, const u32 *undefined)
{
	struct target target;

	if (!find_shadow(access, size, &target))
		return;
	shadow_access(target.shadow, target.offset, size, access);
	if (undefined)
		shadow_define(target.shadow, target.offset, size, *undefined);
}

void access_texel(const struct step *step, u32 lane, u64 address, u32 size)
{
	const struct access access = { step_record(step, lane), .step = step,
				       .space = VGPU_SPACE_GLOBAL, .address = address,
				       .checker = step->checker };
	struct target target = {};

	if (!find_shadow(&access, size, &target))
		return;
	if (!target.cannot_race)
		shadow_access(target.shadow, target.offset, size, &access);
	taint_texel(&access, size, shadow_undefined(target.shadow, target.offset));
}

struct row {
	/* NULL for pageable memory, which has no shadow. */
	struct region *region;
	size_t offset;
};

/* libvgpu has checked the bounds. */
static struct row transfer_row(struct access *access, const vgpuRegion *box, size_t y, size_t z,
			       size_t width, bool writes)
{
	u64 address = (uintptr_t)box->pointer + z * box->slicePitch + y * box->rowPitch;
	struct region *region = box->pointer ? region_at(access->checker, address) : NULL;

	if (!region || region->freed || region->kind == VGPU_TOOL_INTERNAL ||
	    address - region->address + width > region->size)
		return (struct row){};
	access->address = address;
	access->writes = writes;
	if (!region_use(access->checker, region, agent_of(access->checker, access->record)->grid,
			&access->record))
		refuse(USE_AFTER_FREE, access, width, "is to memory that has been freed");
	shadow_access(&region->shadow, address - region->address, width, access);
	return (struct row){ region, address - region->address };
}

/* Nothing says whether the host will use it. A buffer that no kernel has seen may be being mapped. */
static void check_result(const struct access *access, struct row row, size_t width)
{
	size_t hole;

	if (!row.region->used_by_kernel)
		return;
	hole = shadow_find_hole(&row.region->shadow, row.offset, width);
	if (hole < row.offset + width)
		report(access->checker,
		       &(struct report){ UNINITIALIZED_COPY, .site = row.region->allocated_at,
					 .has_address = true, .space = VGPU_SPACE_GLOBAL,
					 .address = row.region->address + hole },
		       "memory that nothing has written is copied to the host");
}

void access_transfer(struct checker *checker, const struct vgpu_tool_transfer *transfer)
{
	struct access access = { .space = VGPU_SPACE_GLOBAL, .checker = checker };
	struct grid *grid = check_alloc(sizeof(*grid));
	size_t width = transfer->extent.width;

	grid->operation = streams_transfer(checker, transfer->point);
	access.record.agent = agent_add(checker, grid, (u32[3]){});
	for (size_t z = 0; z < transfer->extent.depth; z++) {
		for (size_t y = 0; y < transfer->extent.height; y++) {
			struct row from = transfer_row(&access, &transfer->src, y, z, width, false);
			struct row to = transfer_row(&access, &transfer->dst, y, z, width, true);

			if (to.region)
				shadow_copy(&to.region->shadow, to.offset,
					    from.region ? &from.region->shadow : NULL, from.offset,
					    width);
			if (from.region && (!to.region || to.region->kind == VGPU_TOOL_PINNED))
				check_result(&access, from, width);
		}
	}
}
