// SPDX-License-Identifier: MIT
/* The model as a tool of libvgpu: it drives every grid, and appends a record of each to the log. */
#include <fcntl.h>
#include <sys/uio.h>
#include <unistd.h>

#include "analysis.h"
#include "model.h"
#include "notes.h"
#include "tools.h"

/* A grid that has begun. One that is killed never ends, and is recorded when the process does. */
struct run {
	struct list_head node;
	/* Held while the model runs. Guards the rest. */
	struct mutex lock;
	struct sim_gpu *gpu;
	struct sim_record record;
	char symbol[];
};

struct sim {
	struct vgpu_tool tool;
	struct vgpu_observer observer;
	struct sim_config config;
	/* Guards the rest. It is taken before a run's lock. */
	struct mutex lock;
	/* Negative once nothing more is to be written. */
	int log;
	u64 nr_launches;
	struct list_head runs;
};

static void enqueue(struct vgpu_tool *tool, const struct vgpu_tool_operation *operation)
{
	struct sim *sim = container_of(tool, struct sim, tool);

	mutex_lock(&sim->lock);
	sim->nr_launches = operation->launch ?: sim->nr_launches;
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
	/* An id is the low bits of the number. */
	run->record.number = sim->nr_launches - (u16)(sim->nr_launches - id);
	list_add_tail(&run->node, &sim->runs);
	mutex_unlock(&sim->lock);
	return run;
}

static void close_log(struct sim *sim)
{
	if (sim->log >= 0)
		close(sim->log);
	sim->log = -1;
}

/* In one call, so that the records of different processes do not mix. */
static void append(struct sim *sim, struct run *run)
{
	struct iovec parts[] = { { &run->record, sizeof(run->record) },
				 { run->symbol, run->record.symbol_size } };
	ssize_t written;

	if (sim->log < 0)
		return;
	run->record.counters = sim_gpu_counters(run->gpu);
	written = TEMP_FAILURE_RETRY(writev(sim->log, parts, ARRAY_SIZE(parts)));
	if (written == (ssize_t)(parts[0].iov_len + parts[1].iov_len))
		return;
	fprintf(stderr, "vgpu sim: the report will be incomplete: cannot write the log: %s\n",
		strerror(written < 0 ? errno : ENOSPC));
	close_log(sim);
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
	close_log(sim);
	mutex_unlock(&sim->lock);
}

static const char *open_log(struct sim *sim, const char *path)
{
	struct sim_config *config = &sim->config;

	sim->log = open(path, O_RDWR | O_APPEND | O_CLOEXEC);
	if (sim->log < 0)
		return "cannot open the file that " SIM_LOG_VARIABLE " names";
	if (pread(sim->log, config, sizeof(*config), 0) != sizeof(*config) ||
	    config->magic != SIM_MAGIC || !sim_scheduler_named(config->scheduler))
		return SIM_LOG_VARIABLE " was not set by the `vgpu sim` of this libvgpu";
	return NULL;
}

const char *vgpu_sim_start(const char *log, struct vgpu_tool **tool)
{
	struct sim *sim = sim_alloc(1, sizeof(*sim));
	const char *problem = open_log(sim, log);

	if (problem) {
		close_log(sim);
		free(sim);
		return problem;
	}
	mutex_init(&sim->lock);
	INIT_LIST_HEAD(&sim->runs);
	sim->observer.drive = drive;
	sim->tool = (struct vgpu_tool){ .observer = &sim->observer,
					.residency = residency,
					.enqueue = enqueue,
					.exit = record_unfinished };
	*tool = &sim->tool;
	return NULL;
}
