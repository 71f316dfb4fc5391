// SPDX-License-Identifier: MIT
/* Checks the ranges of a host operation, such as the operands of a call of cuBLAS. */
#include "check.h"

static void complain(enum problem problem, const struct access *access, const char *operand,
		     const char *text)
{
	report(access->checker,
	       &(struct report){ problem,
				 { { access->writes ? "write" : "read", access->record } },
				 .has_address = true,
				 .space = VGPU_SPACE_GLOBAL,
				 .address = access->address },
	       "%s%s", operand, text);
}

static const char *name_of(const vgpuHostOpRange *range)
{
	return range->name ?: "an operand";
}

static enum problem problem_of(const struct access *access, enum vgpu_fault_reason reason)
{
	const struct region *region = region_at(access->checker, access->address);

	if (reason == VGPU_FAULT_MISALIGNED)
		return MISALIGNED;
	if (region && region->freed)
		return USE_AFTER_FREE;
	return region_near(access->checker, access->address) ? OUT_OF_BOUNDS : HOST_POINTER;
}

/* Returns where the first element starts that is wholly undefined, or else @end. */
static size_t find_unset(const struct shadow *shadow, size_t offset, size_t end, size_t element)
{
	u32 bytes = BIT(element) - 1;

	for (; offset + element <= end; offset += element) {
		u32 undefined = (u16)shadow_undefined(shadow, offset) >> offset % MAX_ACCESS;

		if ((undefined & bytes) == bytes)
			return offset;
	}
	return end;
}

/* What an operation reads goes into its result, which for a kernel would be an error too. */
static void read_row(struct access *access, struct region *region, const vgpuHostOpRange *range,
		     size_t width)
{
	size_t offset = access->address - region->address;
	size_t unset = find_unset(&region->shadow, offset, offset + width,
				  min(max(range->alignment, 1u), (unsigned int)MAX_ACCESS));

	access->writes = false;
	shadow_access(&region->shadow, offset, width, access);
	if (unset < offset + width) {
		struct access read = *access;

		read.address = region->address + unset;
		complain(UNINITIALIZED, &read, name_of(range),
			 " has elements that nothing has written");
	}
}

static void check_row(struct access *access, const vgpuHostOpRange *range, size_t width)
{
	struct region *region = region_at(access->checker, access->address);
	bool is_whole = !(range->access & vgpuHostOpPartly);

	if (!region || region->kind == VGPU_TOOL_INTERNAL ||
	    access->address - region->address + width > region->size)
		return;
	if (region->freed ||
	    !region_use(access->checker, region, agent_of(access->checker, access->record)->grid,
			&access->record)) {
		complain(USE_AFTER_FREE, access, name_of(range), " is memory that has been freed");
		return;
	}
	if (is_whole && (range->access & vgpuHostOpRead))
		read_row(access, region, range, width);
	if (!(range->access & vgpuHostOpWrite))
		return;
	access->writes = true;
	if (is_whole)
		shadow_access(&region->shadow, access->address - region->address, width, access);
	shadow_copy(&region->shadow, access->address - region->address, NULL, 0, width);
}

/* A batch has thousands of ranges, and they share the agent of their operation. */
static u32 agent_for(struct checker *checker, const struct vgpu_tool_host_access *what)
{
	const struct grid *last =
		checker->host_op_agent ?
			agent_of(checker, (struct record){ .agent = checker->host_op_agent })
				->grid :
			NULL;
	struct grid *grid;

	if (last && last->host_op == what->name &&
	    last->operation->point.stream == what->point.stream &&
	    last->operation->point.number == what->point.number)
		return checker->host_op_agent;
	grid = check_alloc(sizeof(*grid));
	grid->operation = streams_transfer(checker, what->point);
	grid->host_op = what->name;
	checker->host_op_agent = agent_add(checker, grid, (u32[3]){});
	return checker->host_op_agent;
}

void host_op_access(struct checker *checker, const struct vgpu_tool_host_access *what)
{
	const vgpuHostOpRange *range = what->range;
	struct access access = { .record.agent = agent_for(checker, what),
				 .writes = range->access & vgpuHostOpWrite,
				 .space = VGPU_SPACE_GLOBAL,
				 .address = (uintptr_t)range->address,
				 .checker = checker };

	if (what->fault) {
		complain(problem_of(&access, what->fault), &access, "", what->why);
		return;
	}
	if (range->pitch <= range->width) {
		check_row(&access, range, (range->height - 1) * range->pitch + range->width);
		return;
	}
	for (size_t y = 0; y < range->height; y++, access.address += range->pitch)
		check_row(&access, range, range->width);
}
