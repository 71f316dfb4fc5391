// SPDX-License-Identifier: MIT
/* The checker as a tool of libvgpu. */
#include <search.h>

#include "check.h"
#include "tools.h"

void *check_need(void *memory)
{
	if (!memory)
		vgpu_tools_out_of_memory();
	return memory;
}

void *check_alloc(size_t size)
{
	return check_need(calloc(1, size ? size : 1));
}

void *check_resize(void *memory, size_t size)
{
	return check_need(realloc(memory, size));
}

void *check_grow(void *items, size_t count, size_t size)
{
	return count & (count - 1) ? items : check_resize(items, (2 * count + 1) * size);
}

void *check_intern(void **tree, const void *key, size_t size,
		   int (*compare)(const void *, const void *), bool *added)
{
	const void **item = check_need(tsearch(key, tree, compare));

	*added = *item == key;
	if (*added)
		*item = memcpy(check_alloc(size), key, size);
	return (void *)*item;
}

/* Takes the lock. */
static struct checker *enter(struct vgpu_tool *tool)
{
	struct checker *checker = container_of(tool, struct checker, tool);

	mutex_lock(&checker->lock);
	return checker;
}

static void allocate(struct vgpu_tool *tool, const struct vgpu_tool_memory *memory)
{
	struct checker *checker = enter(tool);

	regions_allocate(checker, memory);
	mutex_unlock(&checker->lock);
}

static void release(struct vgpu_tool *tool, uint64_t address, uint64_t size)
{
	struct checker *checker = enter(tool);

	regions_release(checker, address, size);
	mutex_unlock(&checker->lock);
}

static void retire(struct vgpu_tool *tool, uint64_t address, struct vgpu_tool_point next)
{
	struct checker *checker = enter(tool);

	regions_retire(checker, address, streams_before(checker, next));
	mutex_unlock(&checker->lock);
}

static enum problem problem_of(struct checker *checker, enum vgpu_tool_call call, u64 address)
{
	const struct region *region = region_at(checker, address);
	bool freed = region && (region->freed || region->retirement);

	if (call == VGPU_TOOL_LAUNCH)
		return BAD_LAUNCH;
	if (call == VGPU_TOOL_FREE)
		return freed && region->address == address ? DOUBLE_FREE : BAD_FREE;
	if (freed)
		return USE_AFTER_FREE;
	return region_near(checker, address) ? OUT_OF_BOUNDS : HOST_POINTER;
}

static void refused(struct vgpu_tool *tool, enum vgpu_tool_call call, uint64_t address,
		    const char *message)
{
	struct report what = { .site = report_caller(),
			       .has_address = call != VGPU_TOOL_LAUNCH,
			       .space = VGPU_SPACE_GLOBAL,
			       .address = address };
	struct checker *checker = enter(tool);

	what.problem = problem_of(checker, call, address);
	report(checker, &what, "%s%s",
	       call == VGPU_TOOL_TRANSFER ? "a copy or fill is refused: " : "",
	       what.problem == DOUBLE_FREE ? "the memory is already free" : message);
	mutex_unlock(&checker->lock);
}

static void overlap(struct vgpu_tool *tool, uint64_t stream)
{
	struct checker *checker = enter(tool);

	streams_overlap(checker, stream);
	mutex_unlock(&checker->lock);
}

static void set_rules(struct vgpu_tool *tool, uint64_t stream, const vgpuCheckRule *rules,
		      size_t count)
{
	struct checker *checker = enter(tool);

	streams_set_rules(checker, stream, rules, count);
	mutex_unlock(&checker->lock);
}

static void enqueue(struct vgpu_tool *tool, const struct vgpu_tool_operation *operation)
{
	struct checker *checker = enter(tool);

	streams_enqueue(checker, operation);
	mutex_unlock(&checker->lock);
}

static void submit(struct vgpu_tool *tool, uint64_t launch, uint16_t id)
{
	struct checker *checker = enter(tool);

	streams_submit(checker, launch, id);
	mutex_unlock(&checker->lock);
}

static void transfer(struct vgpu_tool *tool, const struct vgpu_tool_transfer *what)
{
	struct checker *checker = enter(tool);

	access_transfer(checker, what);
	mutex_unlock(&checker->lock);
}

static void host_access(struct vgpu_tool *tool, const struct vgpu_tool_host_access *what)
{
	struct checker *checker = enter(tool);

	host_op_access(checker, what);
	mutex_unlock(&checker->lock);
}

static void host_wait(struct vgpu_tool *tool, struct vgpu_tool_point point)
{
	struct checker *checker = enter(tool);

	streams_host_wait(checker, point);
	mutex_unlock(&checker->lock);
}

/* A bad access or free has been reported, and better, just before the engine faults on it. */
static bool is_explained(struct checker *checker, const struct vgpu_fault *what)
{
	switch (what->reason) {
	case VGPU_FAULT_MISALIGNED:
		return report_has_seen(checker, MISALIGNED);
	case VGPU_FAULT_ADDRESS:
		return report_has_seen(checker, OUT_OF_BOUNDS) ||
		       report_has_seen(checker, USE_AFTER_FREE) ||
		       report_has_seen(checker, HOST_POINTER);
	case VGPU_FAULT_BAD_RANK:
	case VGPU_FAULT_BLOCK_EXITED:
	case VGPU_FAULT_REMOTE_ADDRESS:
		return report_has_seen(checker, ABSENT_BLOCK) ||
		       report_has_seen(checker, OUT_OF_BOUNDS);
	case VGPU_FAULT_TRAP:
		return report_has_seen(checker, BAD_FREE) || report_has_seen(checker, DOUBLE_FREE);
	default:
		return false;
	}
}

static void fault(struct vgpu_tool *tool, const struct vgpu_fault *what, const char *message)
{
	struct checker *checker = enter(tool);

	checker->has_faulted = true;
	if (!is_explained(checker, what))
		report(checker,
		       &(struct report){ .problem = what->reason == VGPU_FAULT_DEADLOCK ? DEADLOCK :
											  FAULT },
		       "%s", message);
	mutex_unlock(&checker->lock);
}

static void finish(struct vgpu_tool *tool)
{
	struct checker *checker = enter(tool);

	/* After a fault, frees fail. */
	if (!checker->has_faulted)
		regions_report_leaks(checker);
	mutex_unlock(&checker->lock);
}

const char *vgpu_check_start(const char *path, struct vgpu_tool **result)
{
	struct tool_log *log = tool_log_open(path);
	struct checker *checker;

	if (!log)
		return "cannot open the log of `vgpu check`";
	checker = check_alloc(sizeof(*checker));
	mutex_init(&checker->lock);
	checker->observer = check_observer;
	checker->tool = (struct vgpu_tool){
		.observer = &checker->observer,
		.log = log,
		.spaces_memory = true,
		.allocate = allocate,
		.release = release,
		.retire = retire,
		.refused = refused,
		.set_rules = set_rules,
		.overlap = overlap,
		.enqueue = enqueue,
		.submit = submit,
		.transfer = transfer,
		.host_access = host_access,
		.host_wait = host_wait,
		.fault = fault,
		.exit = finish,
	};
	*result = &checker->tool;
	return NULL;
}
