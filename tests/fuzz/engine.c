// SPDX-License-Identifier: MIT
/*
 * A program that passes the verifier never leaves its sandbox. Every mapping and both parts of an
 * SM's memory are allocations of their own, of the exact size, so ASan sees any step outside them.
 * The SMs are stepped here, with no thread and no clock, so that an input always does the same.
 */
#include "children.h"
#include "engine_program.h"
#include "hw.h"
#include "vgpu_async.h"

#define NR_SMS 2
#define MAX_STEPS 6

struct machine {
	struct vgpu_mmu_table *table;
	struct vgpu_sm_size size;
	void *control[NR_SMS];
	void *data[NR_SMS];
	struct vgpu_tm_clock tm_clock;
	int steps_left;
};

/* Tensors that run over the ends of mappings, in shapes that follow from @variety. */
static void write_maps(struct vgpu_tensor_map *maps, u32 variety)
{
	for (u32 i = 0; i < FUZZ_NR_MAPS; i++)
		maps[i] = (struct vgpu_tensor_map){
			.address = FUZZ_MEMORY + 2 * FUZZ_MAPPING_SIZE - 256 * (variety % 7),
			.last_axis = i < VGPU_TENSOR_MAX_RANK ? i : i - 3,
			.element = variety % (VGPU_ELEMENT_TF32_FTZ + 1),
			.interleave = variety % 5 % 3 * (i > 1),
			.swizzle = variety % 4,
			.strides = { 48, -256ull, 1024, 0 },
			.last = { 20, 2, 3, 1, S32_MAX },
			.box = { 16, 5, 2, 3, 2 },
			.steps = { 1 + variety % 2, 2, 1, 1, 1 },
			.fills_nan = variety % 11 == 1,
			.pixels = i < VGPU_TENSOR_MAX_RANK ? 0 : 40,
			.lower = { -(variety % 3) },
			.upper = { 0, -1 },
		};
}

/* Full of descriptors of child launches, each with 16 bytes of parameters. */
static void map_memory(struct machine *machine, u32 variety)
{
	struct vgpu_mmu_table *table;

	table = vgpu_mmu_alloc(FUZZ_NR_MAPPINGS);
	for (u32 i = 0; i < FUZZ_NR_MAPPINGS; i++) {
		u8 *host = vgpu_os_zalloc(FUZZ_MAPPING_SIZE);

		for (u32 n = 0; i + 1 < FUZZ_NR_MAPPINGS && n < 32; n++)
			*(struct vgpu_child_launch *)(host + 64 * n) = (struct vgpu_child_launch){
				1 + !(n % 4), { 1 + n % 3, 1, 1 }, { 1 + 33 * n, 1, 1 }, n, n % 2, 0
			};
		vgpu_mmu_insert(table, &(struct vgpu_mapping){ FUZZ_MEMORY + i * FUZZ_MAPPING_SIZE,
							       FUZZ_MAPPING_SIZE, host,
							       i + 1 < FUZZ_NR_MAPPINGS });
	}
	write_maps((void *)(table->mappings[0].host + (FUZZ_MAPS - FUZZ_MEMORY)), variety);
	machine->table = table;
}

static void unmap_memory(struct machine *machine)
{
	static const u8 zeroes[FUZZ_MAPPING_SIZE];
	const struct vgpu_mapping *mappings = machine->table->mappings;

	REQUIRE(!memcmp(mappings[FUZZ_NR_MAPPINGS - 1].host, zeroes, sizeof(zeroes)));
	for (u32 i = 0; i < FUZZ_NR_MAPPINGS; i++)
		vgpu_os_free(mappings[i].host);
	vgpu_os_free(machine->table);
}

static void check_path(void *arg, const struct vgpu_path_info *path)
{
	const struct vgpu_launch *launch = arg;

	REQUIRE(path->mask && path->state <= VGPU_PATH_AT_BARRIER);
	REQUIRE(path->pc < vgpu_program_image(launch->program)->header->nr_insns);
	REQUIRE(path->call_depth <= launch->call_depth);
	for (int i = 0; i < 3; i++)
		REQUIRE(path->block[i] < launch->grid[i]);
}

/* What a dump would read of an SM that was stopped. */
static void inspect(const struct vgpu_sm *sm, const struct vgpu_launch *launch, bool faulted)
{
	struct vgpu_fault fault;

	vgpu_sm_fault(sm, &fault);
	REQUIRE(faulted == (fault.reason != VGPU_FAULT_NONE));
	REQUIRE(fault.pc < vgpu_program_image(launch->program)->header->nr_insns);
	for (int i = 0; i < 3; i++)
		REQUIRE(fault.thread[i] < launch->block[i] && fault.block[i] < launch->grid[i]);
	vgpu_sm_visit_paths(sm, check_path, (void *)launch);
}

static enum vgpu_sm_status step(struct machine *machine, struct vgpu_sm *sm)
{
	enum vgpu_sm_status status;
	struct vgpu_os_fpu fpu;

	machine->steps_left--;
	vgpu_os_fpu_begin(&fpu);
	status = vgpu_sm_step(sm, machine->table);
	vgpu_os_fpu_end(&fpu);
	REQUIRE(!(machine->tm_clock.time & 1));
	return status;
}

/* Returns whether the grid ran to its end. */
static bool run_grid(struct machine *machine, const struct vgpu_launch *launch,
		     struct vgpu_children *children)
{
	struct vgpu_grid grid = { .launch = launch, .children = children, .nr_sms = NR_SMS };
	struct vgpu_sm *sms[NR_SMS];
	u32 nr_busy = NR_SMS;

	grid.tm_clock = &machine->tm_clock;
	grid.nr_blocks = vgpu_launch_blocks(launch);
	for (u32 i = 0; i < NR_SMS; i++)
		sms[i] = vgpu_sm_start(machine->control[i], machine->data[i], &grid, i);

	for (u32 i = 0; nr_busy; i = (i + 1) % NR_SMS) {
		enum vgpu_sm_status status;

		if (!sms[i])
			continue;
		status = step(machine, sms[i]);
		if (status == VGPU_SM_DONE) {
			sms[i] = NULL;
			nr_busy--;
		} else if (status == VGPU_SM_FAULT || machine->steps_left <= 0) {
			inspect(sms[i], launch, status == VGPU_SM_FAULT);
			return false;
		}
	}
	return true;
}

static void run_family(struct machine *machine, const struct vgpu_launch *launch)
{
	struct vgpu_children *children = NULL;
	void *pool = NULL;

	machine->steps_left = MAX_STEPS;
	if (launch->child_pool_size) {
		pool = vgpu_os_zalloc(vgpu_children_size(launch->child_pool_size));
		children = vgpu_children_start(pool, launch);
	}
	while (launch && machine->steps_left > 0 && run_grid(machine, launch, children))
		launch = children ? vgpu_children_next(children) : NULL;
	vgpu_os_free(pool);
}

/* A launch in four has clusters, of the largest shape that divides its grid. */
static void take_clusters(struct input *input, struct vgpu_launch *launch)
{
	static struct vgpu_profile with_clusters = VGPU_BASE_PROFILE;
	u32 room = take(input, 1);

	if (room % 4 != 3)
		return;
	with_clusters.large_cluster_blocks = VGPU_MAX_CLUSTER_BLOCKS;
	launch->profile = &with_clusters;
	room = room / 4 % VGPU_MAX_CLUSTER_BLOCKS + 1;
	for (int i = 0; i < 3; i++) {
		launch->cluster[i] = room;
		while (launch->grid[i] % launch->cluster[i])
			launch->cluster[i]--;
		room /= launch->cluster[i];
	}
}

static void take_launch(struct input *input, struct vgpu_launch *launch)
{
	static const u32 blocks[][3] = {
		{ 32, 1, 1 }, { 1, 1, 1 },   { 33, 1, 1 },  { 64, 1, 1 },
		{ 96, 1, 1 }, { 256, 1, 1 }, { 300, 1, 1 }, { 1024, 1, 1 },
		{ 8, 8, 1 },  { 16, 16, 2 }, { 5, 3, 7 },   { 1, 1, 64 },
	};
	static const u32 grids[][3] = {
		{ 1, 1, 1 },
		{ 3, 1, 1 },
		{ 2, 3, 2 },
		{ 40, 1, 1 },
		{ VGPU_MAX_GRID_X, 65535, 65535 },
	};
	static const u32 local_sizes[] = { 64, 0, 16, 256 };
	static const u32 shared_sizes[] = { 0, 1, 300 };
	static const u64 counters[] = {
		0, 0, 0, 0, 0, 0, FUZZ_MEMORY + FUZZ_MAPPING_SIZE, FUZZ_MEMORY + 0x2000
	};
	static const u32 pool_sizes[] = { 0, 0, 0, 0, 0, 1, 40, 600 };
	static const u32 log_sizes[] = { 24, 1, 6, 64 };

	launch->profile = &vgpu_base_profile;
	memcpy(launch->block, TAKE_ONE_OF(input, blocks), sizeof(launch->block));
	memcpy(launch->grid, TAKE_ONE_OF(input, grids), sizeof(launch->grid));
	launch->local_size = TAKE_ONE_OF(input, local_sizes);
	launch->dynamic_shared_size = TAKE_ONE_OF(input, shared_sizes);
	launch->child_pool_size = TAKE_ONE_OF(input, pool_sizes) * VGPU_CHILD_CHUNK_SIZE;
	launch->call_depth = (3 + take(input, 1)) % 5;
	launch->gang_warps = take_below(input, 9);
	launch->counters = TAKE_ONE_OF(input, counters);
	launch->tx_log_size = TAKE_ONE_OF(input, log_sizes);
	take_clusters(input, launch);
}

static struct vgpu_sm_size size_for(const struct vgpu_launch *launch)
{
	return launch->child_pool_size ? vgpu_sm_size_of_any(launch) : vgpu_sm_size(launch);
}

/* The second launch finds what the first left in the slots, as the next job of a queue would. */
static void run(struct vgpu_launch *launches, u32 count)
{
	void *params = vgpu_os_zalloc(vgpu_launch_kernel(launches)->param_size);
	struct machine machine = {};

	for (u32 i = 0; i < count; i++) {
		machine.size.control = max(machine.size.control, size_for(&launches[i]).control);
		machine.size.data = max(machine.size.data, size_for(&launches[i]).data);
		launches[i].params = params;
	}
	for (u32 i = 0; i < NR_SMS; i++) {
		machine.control[i] = vgpu_os_zalloc(machine.size.control);
		machine.data[i] = vgpu_os_zalloc(machine.size.data);
	}
	map_memory(&machine, vgpu_program_image(launches->program)->header->nr_insns);

	for (u32 i = 0; i < count; i++)
		run_family(&machine, &launches[i]);

	unmap_memory(&machine);
	for (u32 i = 0; i < NR_SMS; i++) {
		vgpu_os_free(machine.control[i]);
		vgpu_os_free(machine.data[i]);
	}
	vgpu_os_free(params);
}

/* One input in eight has bytes of its image changed, for the verifier to find or to let through. */
static int load(struct input *input, u32 options, struct vgpu_program **program)
{
	u32 nr_changes = options % 8 == 7 ? 1 + take_below(input, 4) : 0;
	struct input changes = *input;
	char why[VGPU_REJECTION_SIZE] = "";
	size_t size;
	u8 *image;
	int err;

	for (u32 i = 0; i < nr_changes; i++)
		take(input, 3);
	image = make_program(input, &size);
	for (u32 i = 0; i < nr_changes; i++) {
		size_t at = take(&changes, 2) % size;

		image[at] = take(&changes, 1);
	}
	err = vgpu_program_create(image, size,
				  options & 8 ? vgpu_find_simd("portable") : vgpu_best_simd(),
				  program, why);
	REQUIRE(!err || (err == -EINVAL && why[0]));
	free(image);
	return err;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input input = { data, size };
	u32 options = take(&input, 1), count = options / 16 % 4 == 3 ? 2 : 1;
	struct vgpu_launch launches[2] = {};
	struct vgpu_program *program;
	bool valid = true;

	for (u32 i = 0; i < count; i++)
		take_launch(&input, &launches[i]);
	if (load(&input, options, &program))
		return 0;
	for (u32 i = 0; i < count; i++) {
		launches[i].program = program;
		valid = valid && !vgpu_launch_check(&launches[i], NULL);
	}
	if (valid)
		run(launches, count);
	vgpu_program_put(program);
	return 0;
}
