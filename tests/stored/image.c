// SPDX-License-Identifier: MIT
/* A stored ISA image loads and runs. */
#include "backend.h"
#include "kernels.h"
#include "stored.h"

#define ADDRESS 0x10000000ull
#define SIZE (64u << 10)
#define COUNT 1000ull

static uint64_t run_squares(struct vgpu_be_context *context, uint32_t program)
{
	struct launch launch = make_launch(program, 0, 3, 96, ADDRESS, COUNT);
	struct vgpu_be_job job = { .packets = &launch, .size = sizeof(launch) };
	struct vgpu_be_buffer *buffer;
	struct vgpu_be_queue *queue;
	struct vgpu_be_point done;
	char why[VGPU_BE_WHY_SIZE];
	uint64_t sum;

	CHECK_EQ(vgpu_be_buffer_create(context, SIZE, &buffer), 0);
	CHECK_EQ(vgpu_be_bind(buffer, 0, SIZE, ADDRESS, true), 0);
	CHECK_EQ(vgpu_be_queue_create(context, VGPU_BE_PRIORITY_NORMAL, &queue), 0);
	done.timeline = queue->timeline;
	CHECK_EQ(vgpu_be_submit(queue, &job, &done.value, why), 0);
	CHECK_EQ(vgpu_be_wait(done, VGPU_BE_FOREVER), 0);
	sum = *(uint64_t *)buffer->alias;

	vgpu_be_queue_destroy(queue);
	CHECK_EQ(vgpu_be_unbind(context, ADDRESS, SIZE), 0);
	vgpu_be_buffer_destroy(buffer);
	return sum;
}

static void version_1_runs(void)
{
	static uint64_t image[1024];
	size_t size = read_stored("tests/stored/isa-1.image", image, sizeof(image));
	struct vgpu_be_device *devices[VGPU_BE_MAX_DEVICES];
	struct vgpu_be_context *context;
	char why[VGPU_BE_WHY_SIZE];
	int nr_devices = vgpu_be_discover(devices, why);
	uint32_t program;

	if (nr_devices < 0 || vgpu_be_context_create(devices[0], NULL, &context, why) ||
	    vgpu_be_program_create(context, image, size, &program, why))
		FAIL("%s", why);
	CHECK_EQ(run_squares(context, program), (COUNT - 1) * COUNT * (2 * COUNT - 1) / 6);

	vgpu_be_context_destroy(context);
	while (nr_devices)
		vgpu_be_device_destroy(devices[--nr_devices]);
}

TAP_MAIN(TAP_CASE(version_1_runs))
