// SPDX-License-Identifier: MIT
/* The model as a tool of libvgpu: it drives every grid, and appends a record of each to the log. */
#include <unistd.h>

#include "analysis.h"
#include "model.h"
#include "notes.h"
#include "tool_log.h"
#include "tools.h"

/* A grid that has begun. One that is killed never ends, and is recorded when the process does. */
struct run {
	struct list_head node;
	/* Held while the model runs. Guards the rest. */
	struct mutex lock;
	struct sim_gpu *gpu;
	struct sim_record record;
	bool is_recorded;
	char symbol[];
};

struct sim {
	struct vgpu_tool tool;
	struct vgpu_observer observer;
	struct sim_config config;
	/* Guards the rest. It is taken before a run's lock. */
	struct mutex lock;
	struct list_head runs;
	/* Of the launches that the device has, by id. */
	u64 numbers[VGPU_TOOL_LAUNCH_IDS];
};

static void submit(struct vgpu_tool *tool, uint64_t launch, uint16_t id)
{
	struct sim *sim = container_of(tool, struct sim, tool);

	mutex_lock(&sim->lock);
	sim->numbers[id] = launch;
	mutex_unlock(&sim->lock);
}

static unsigned int residency(struct vgpu_tool *tool, const void *image, size_t size,
			      unsigned int warps, unsigned int shared_size)
{
	struct sim *sim = container_of(tool, struct sim, tool);

	return sim_occupancy(&sim->config, image, size, warps, shared_size).blocks;
}

static struct run *begin(struct sim *sim, struct vgpu_sm *host, const struct vgpu_grid *grid)
{
	const struct vgpu_launch *launch = grid->launch;
	const struct vgpu_image *image = vgpu_program_image(launch->program);
	struct vgpu_notes *notes = vgpu_notes_read(image->header, image->size);
	const char *symbol = (notes ? vgpu_notes_function(notes, launch->function) : NULL) ?: "";
	u16 id = vgpu_tool_launch_id(launch->env);
	struct run *run = sim_alloc(1, sizeof(*run) + strlen(symbol) + 1);

	mutex_init(&run->lock);
	run->gpu = sim_gpu_create(&sim->config, host, grid);
	run->record.symbol_size = strlen(symbol) + 1;
	run->record.pid = getpid();
	run->record.occupancy = run->gpu->occupancy;
	memcpy(run->record.grid, launch->grid, sizeof(launch->grid));
	memcpy(run->record.block, launch->block, sizeof(launch->block));
	memcpy(run->symbol, symbol, run->record.symbol_size);
	vgpu_notes_free(notes);

	mutex_lock(&sim->lock);
	run->record.number = sim->numbers[id];
	list_add_tail(&run->node, &sim->runs);
	mutex_unlock(&sim->lock);
	return run;
}

static void append(struct sim *sim, struct run *run)
{
	struct iovec parts[] = { { &run->record, sizeof(run->record) },
				 { run->symbol, run->record.symbol_size } };

	if (run->is_recorded)
		return;
	run->is_recorded = true;
	run->record.counters = sim_gpu_counters(run->gpu);
	tool_log_append(sim->tool.log, parts, ARRAY_SIZE(parts));
}

static void end(struct sim *sim, struct run *run, bool is_finished)
{
	mutex_lock(&sim->lock);
	list_del(&run->node);
	run->record.is_finished = is_finished;
	append(sim, run);
	mutex_unlock(&sim->lock);

	sim_gpu_destroy(run->gpu);
	mutex_destroy(&run->lock);
	free(run);
}

static enum vgpu_sm_status drive(struct vgpu_observer *observer, struct vgpu_sm *host,
				 const struct vgpu_grid *grid, void **state)
{
	struct sim *sim = container_of(observer, struct sim, observer);
	struct run *run = *state ?: begin(sim, host, grid);
	enum vgpu_sm_status status;

	mutex_lock(&run->lock);
	status = sim_gpu_run(run->gpu);
	mutex_unlock(&run->lock);
	*state = status == VGPU_SM_BUSY ? run : NULL;
	if (status != VGPU_SM_BUSY)
		end(sim, run, status == VGPU_SM_DONE);
	return status;
}

static void record_unfinished(struct vgpu_tool *tool)
{
	struct sim *sim = container_of(tool, struct sim, tool);
	struct run *run;

	mutex_lock(&sim->lock);
	list_for_each_entry(run, &sim->runs, node) {
		mutex_lock(&run->lock);
		append(sim, run);
		mutex_unlock(&run->lock);
	}
	mutex_unlock(&sim->lock);
}

static void block_end(struct vgpu_observer *observer, const struct vgpu_warp_view *warp)
{
	tool_log_note_progress(container_of(observer, struct sim, observer)->tool.log);
}

static bool read_config(struct tool_log *log, struct sim_config *config)
{
	return pread(tool_log_descriptor(log), config, sizeof(*config),
		     sizeof(struct tool_log_header)) == sizeof(*config) &&
	       config->magic == SIM_MAGIC && sim_scheduler_named(config->scheduler);
}

const char *vgpu_sim_start(const char *path, struct vgpu_tool **tool)
{
	struct tool_log *log = tool_log_open(path);
	struct sim_config config;
	struct sim *sim;

	if (!log && errno != EPROTO)
		return "cannot open the log of `vgpu sim`";
	if (!log || !read_config(log, &config))
		return SIM_LOG_VARIABLE " was not set by the `vgpu sim` of this libvgpu";
	sim = sim_alloc(1, sizeof(*sim));
	sim->config = config;
	mutex_init(&sim->lock);
	INIT_LIST_HEAD(&sim->runs);
	sim->observer.drive = drive;
	sim->observer.async_start = sim_async_start;
	sim->observer.async_piece = sim_async_piece;
	sim->observer.mbarrier = sim_mbarrier;
	sim->observer.block_end = block_end;
	sim->tool = (struct vgpu_tool){ .observer = &sim->observer,
					.log = log,
					.residency = residency,
					.submit = submit,
					.exit = record_unfinished };
	*tool = &sim->tool;
	return NULL;
}
