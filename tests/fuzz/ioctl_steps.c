// SPDX-License-Identifier: MIT
/* A step starts from a valid request, aims it at objects that exist, and may then spoil it. */

#include <fcntl.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <linux/dma-buf.h>

#include "ioctl.h"
#include "must.h"

#define TIMEOUT_MS 50
#define NR_PLACES 6

static __u64 below(struct actor *actor, __u64 limit)
{
	/* SplitMix64. */
	__u64 bits = actor->random += 0x9e3779b97f4a7c15ull;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ull;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111ebull;
	return (bits ^ bits >> 31) % limit;
}

static bool one_in(struct actor *actor, __u64 chances)
{
	return !below(actor, chances);
}

static __u32 pick(struct actor *actor, struct pool *pool)
{
	return __atomic_load_n(&pool->items[below(actor, POOL_SIZE)], __ATOMIC_RELAXED);
}

/* Returns the item that made room. */
static __u32 keep(struct actor *actor, struct pool *pool, __u32 item)
{
	return __atomic_exchange_n(&pool->items[below(actor, POOL_SIZE)], item, __ATOMIC_RELAXED);
}

/* Picks an item to destroy, and mostly puts @spare, which is seldom picked, in its places. */
static __u32 doom(struct actor *actor, struct pool *pool, __u32 spare)
{
	__u32 item = pick(actor, pool);

	if (one_in(actor, 20))
		return item;
	for (int i = 0; i < POOL_SIZE; i++) {
		__u32 expected = item;

		__atomic_compare_exchange_n(&pool->items[i], &expected, spare, false,
					    __ATOMIC_RELAXED, __ATOMIC_RELAXED);
	}
	return item == spare ? 0 : item;
}

static void keep_fd(struct actor *actor, struct pool *pool, int fd)
{
	int old = fd > 0 ? (int)keep(actor, pool, fd) : 0;

	if (old)
		close(old);
}

static void fill_pool(struct pool *pool, __u32 item)
{
	for (int i = 0; i < POOL_SIZE; i++)
		pool->items[i] = item;
}

static __u32 signalled_syncobj(int fd)
{
	struct drm_syncobj_create args = { .flags = DRM_SYNCOBJ_CREATE_SIGNALED };
	int err = call(fd, DRM_IOCTL_SYNCOBJ_CREATE, &args);

	must(!err || err == -ENODEV);
	return args.handle;
}

static int foreign_buffer(void)
{
	struct dma_buf_sync sync = { DMA_BUF_SYNC_START | DMA_BUF_SYNC_RW };
	int memfd, dma_buf = udmabuf_create(MEMORY_SIZE, &memfd);

	if (dma_buf < 0)
		return 0;
	close(memfd);
	/* udmabuf leaks if two threads race to be the first that begins an access. */
	checked(call(dma_buf, DMA_BUF_IOCTL_SYNC, &sync));
	return dma_buf;
}

void world_open(struct world *world)
{
	for (int i = 0; i < NR_FILES; i++) {
		struct file *file = &world->files[i];

		file->client = client_adopt(checked(device_open(file->device)));
		file->props = props_create(&file->client);
		file->dead = false;
		checked(set_timeout(file->client.fd, TIMEOUT_MS));
		fill_pool(&file->buffers, file->props.bo);
		fill_pool(&file->programs, file->client.program);
		fill_pool(&file->queues, file->client.queue);
		for (int j = 0; j < POOL_SIZE; j++)
			file->syncobjs.items[j] = signalled_syncobj(file->client.fd);
	}
	fill_pool(&world->fences, 0);
	fill_pool(&world->dma_bufs, 0);
	for (int i = 0; i < POOL_SIZE / 2; i++)
		world->dma_bufs.items[i] = foreign_buffer();
	world->primary = device_open_primary(world->files[NR_FILES - 1].device);
}

void world_close(struct world *world)
{
	if (world->primary >= 0)
		close(world->primary);
	for (int i = 0; i < NR_FILES; i++) {
		client_close(&world->files[i].client);
		munmap(world->files[i].props.user_memory, MEMORY_SIZE);
	}
	for (int i = 0; i < POOL_SIZE; i++) {
		if (world->fences.items[i])
			fence_finish((int)world->fences.items[i]);
		if (world->dma_bufs.items[i])
			close((int)world->dma_bufs.items[i]);
	}
}

static __u64 some_place(struct actor *actor)
{
	return ELSEWHERE + below(actor, NR_PLACES) * MEMORY_SIZE;
}

/* Mostly a good one, since a fault ends the context's useful life. */
static __u64 some_address(struct actor *actor)
{
	return (one_in(actor, 60) ? some_place(actor) : MEMORY) + 8 * below(actor, 64);
}

static struct job some_job(struct actor *actor, struct file *file)
{
	static const enum kernel ending[] = { KERNEL_ADD, KERNEL_SCAN, KERNEL_WAIT };
	struct params params = { some_address(actor), some_address(actor), 0, 0 };
	enum kernel kernel = ending[below(actor, ARRAY_SIZE(ending))];
	struct job job;

	switch (below(actor, 8)) {
	case 0:
		return EMPTY_JOB;
	case 1:
		return copy_job(params.out, params.in, below(actor, 1000));
	case 2:
		return fill_job(params.out, 1, 4 * below(actor, 1000));
	case 3:
		return store_job(params.out, 1);
	case 4:
		return timestamp_job(params.out);
	default:
		if (one_in(actor, 30))
			kernel = below(actor, NR_KERNELS);
		job = launch_job(&file->client, kernel, 1 + below(actor, 4), 1 + below(actor, 32),
				 params);
		job.launch.packet.program = pick(actor, &file->programs);
		job.launch.packet.header.flags = below(actor, 2) ? VGPU_LAUNCH_COOPERATIVE : 0;
		job.launch.packet.shared_size = 1024 * below(actor, 3);
		return job;
	}
}

static void aim_submit(struct actor *actor, struct file *file)
{
	struct request *request = &actor->request;

	request_set_job(request, some_job(actor, file));
	request->submit.queue = pick(actor, &file->queues);
	request->submit.flags = below(actor, 2) ? DRM_VGPU_SUBMIT_NO_WAIT : 0;
	request->submit.syncs.count = below(actor, ARRAY_SIZE(request->syncs) + 1);
	request->submit.buffers.count = below(actor, ARRAY_SIZE(request->buffers) + 1);

	for (size_t i = 0; i < ARRAY_SIZE(request->syncs); i++) {
		request->syncs[i].handle = pick(actor, &file->syncobjs);
		request->syncs[i].flags = one_in(actor, 3) ? 0 : DRM_VGPU_SYNC_SIGNAL;
		request->syncs[i].point = one_in(actor, request->syncs[i].flags ? 3 : 10) ?
						  below(actor, 8) :
						  0;
	}
	for (size_t i = 0; i < ARRAY_SIZE(request->buffers); i++) {
		request->buffers[i].handle = pick(actor, &file->buffers);
		request->buffers[i].flags = below(actor, 2) ? DRM_VGPU_BUFFER_WRITE : 0;
	}
}

static void aim(struct actor *actor, struct file *file, enum drm_vgpu_ioctl_id id)
{
	static const struct vgpu_profile profiles[] = VGPU_PROFILES;
	struct request *request = &actor->request;

	switch (id) {
	case DRM_VGPU_DEV_QUERY:
		request->dev_query.type = below(actor, DRM_VGPU_QUERY_PROFILE + 1);
		break;
	case DRM_VGPU_CONTEXT_SET:
		request->context_set.value = TIMEOUT_MS + below(actor, TIMEOUT_MS);
		break;
	case DRM_VGPU_PROFILE_SET:
		request->profile = profiles[below(actor, ARRAY_SIZE(profiles))];
		break;
	case DRM_VGPU_BO_CREATE:
		request->bo_create.size = MEMORY_SIZE;
		break;
	case DRM_VGPU_BO_USERPTR:
		request->bo_userptr.flags = below(actor, 2) ? DRM_VGPU_USERPTR_READ_ONLY : 0;
		break;
	case DRM_VGPU_BO_MMAP_OFFSET:
		request->bo_mmap_offset.handle = pick(actor, &file->buffers);
		break;
	case DRM_VGPU_VM_BIND:
		request->vm_bind.handle = pick(actor, &file->buffers);
		request->vm_bind.flags = one_in(actor, 4) ? DRM_VGPU_BIND_READ_ONLY : 0;
		request->vm_bind.address = some_place(actor);
		request->vm_bind.size = MEMORY_SIZE;
		break;
	case DRM_VGPU_VM_UNBIND:
		if (!one_in(actor, 40))
			request->vm_unbind.address = some_place(actor);
		break;
	case DRM_VGPU_PROGRAM_LOAD:
		break;
	case DRM_VGPU_PROGRAM_DESTROY:
		request->program_destroy.handle = doom(actor, &file->programs,
						       file->client.program);
		break;
	case DRM_VGPU_QUEUE_CREATE:
		request->queue_create.priority = below(actor, DRM_VGPU_PRIORITY_HIGH + 1);
		break;
	case DRM_VGPU_QUEUE_DESTROY:
		request->queue_destroy.handle = doom(actor, &file->queues, file->client.queue);
		break;
	case DRM_VGPU_QUEUE_STATE:
		request->queue_state.handle = pick(actor, &file->queues);
		break;
	case DRM_VGPU_SUBMIT:
		aim_submit(actor, file);
		break;
	}
}

static __u64 awkward_value(struct actor *actor, __u64 old)
{
	switch (below(actor, 7)) {
	case 0:
		return below(actor, 4);
	case 1:
		return old + 1 - 2 * below(actor, 2);
	case 2:
		return old ^ 1ull << below(actor, 64);
	case 3:
		return (1ull << below(actor, 64)) - below(actor, 2);
	case 4:
		return -(1ull << below(actor, 17));
	case 5:
		return old + (8ull << below(actor, 10));
	default:
		return below(actor, ~0ull);
	}
}

static void spoil_field(struct actor *actor, void *data, size_t size)
{
	size_t width = 2 << below(actor, 3);
	__u64 value = 0;

	if (size < width)
		return;
	data += below(actor, size / width) * width;
	memcpy(&value, data, width);
	value = awkward_value(actor, value);
	memcpy(data, &value, width);
}

/* The driver writes where it is told to, so a spoiled pointer must not lead into the fuzzer. */
static void disarm_pointer(struct actor *actor, __u64 *pointer)
{
	if (*pointer != POINTER(actor->request.answer) && *pointer > 4096)
		*pointer |= 0xffffull << 48;
}

static void spoil(struct actor *actor, enum drm_vgpu_ioctl_id id)
{
	struct request *request = &actor->request;
	__u64 where = below(actor, 4);

	if (id == DRM_VGPU_PROGRAM_LOAD && where)
		spoil_field(actor, request->image.data, where == 1 ? 256 : request->image.size);
	else if (id == DRM_VGPU_SUBMIT && where == 1)
		spoil_field(actor, request->syncs,
			    sizeof(request->syncs) + sizeof(request->buffers));
	else if (id == DRM_VGPU_SUBMIT && where)
		spoil_field(actor, &request->job.launch, request->job.size);
	else
		spoil_field(actor, &request->args, _IOC_SIZE(request->number));

	if (id == DRM_VGPU_DEV_QUERY)
		disarm_pointer(actor, &request->dev_query.pointer);
	else if (id == DRM_VGPU_PROGRAM_LOAD)
		disarm_pointer(actor, &request->program_load.message.pointer);
	else if (id == DRM_VGPU_QUEUE_STATE)
		disarm_pointer(actor, &request->queue_state.fault);
	else if (id == DRM_VGPU_SUBMIT)
		disarm_pointer(actor, &request->submit.message.pointer);
	else if (id == DRM_VGPU_BO_USERPTR)
		request->bo_userptr.flags |= DRM_VGPU_USERPTR_READ_ONLY;

	/* Gigabytes that do fit would only take time. */
	if (id == DRM_VGPU_BO_CREATE && request->bo_create.size > 16 * MEMORY_SIZE)
		request->bo_create.size |= 1ull << 50;
}

static void keep_result(struct actor *actor, struct file *file, enum drm_vgpu_ioctl_id id)
{
	struct request *request = &actor->request;
	int fd = file->client.fd;

	if (id == DRM_VGPU_BO_CREATE)
		keep(actor, &file->buffers, request->bo_create.handle);
	else if (id == DRM_VGPU_BO_USERPTR)
		keep(actor, &file->buffers, request->bo_userptr.handle);
	else if (id == DRM_VGPU_PROGRAM_LOAD)
		keep(actor, &file->programs, request->program_load.handle);
	else if (id == DRM_VGPU_QUEUE_CREATE)
		keep(actor, &file->queues, request->queue_create.handle);
	else if (id == DRM_VGPU_CONTEXT_SET)
		must(set_timeout(fd, TIMEOUT_MS) > 0 || file->device);
}

static bool is_documented(int error)
{
	static const int errors[] = { EINVAL, EFAULT, ENOENT, ENOSPC, ENOMEM,
				      E2BIG,  EEXIST, EACCES, EBUSY,  ECANCELED };

	for (size_t i = 0; i < ARRAY_SIZE(errors); i++) {
		if (errors[i] == error)
			return true;
	}
	return false;
}

static void driver_call(struct actor *actor, struct file *file)
{
	enum drm_vgpu_ioctl_id id = below(actor, 2) ? DRM_VGPU_SUBMIT : below(actor, NR_REQUESTS);
	struct world *world = actor->world;
	bool gone;
	int err;

	request_init(&actor->request, id, &file->props);
	aim(actor, file, id);
	while (one_in(actor, 4))
		spoil(actor, id);

	if (world->primary >= 0 && one_in(actor, 30)) {
		err = request_call(world->primary, &actor->request);
		must(err == -EACCES || err == -ENODEV);
	}

	err = request_call(file->client.fd, &actor->request);
	gone = err == -ENODEV && file->device;
	if (err && !gone && !is_documented(-err)) {
		fprintf(stderr, "# %s gave errno %d\n", request_names[id], -err);
		_exit(1);
	}
	__atomic_add_fetch(err ? &world->refused[id] : &world->accepted[id], 1, __ATOMIC_RELAXED);
	if (!err)
		keep_result(actor, file, id);
	if (err == -ECANCELED || gone)
		__atomic_store_n(&file->dead, true, __ATOMIC_RELAXED);
}

static void touch_buffer(int fd, __u32 handle)
{
	struct drm_vgpu_bo_mmap_offset args = { .handle = handle };
	volatile char *memory;

	if (call(fd, DRM_IOCTL_VGPU_BO_MMAP_OFFSET, &args))
		return;
	memory = mmap(NULL, MEMORY_SIZE, PROT_WRITE, MAP_SHARED, fd, (off_t)args.offset);
	if (memory == MAP_FAILED)
		return;
	memory[MEMORY_SIZE - 1] = 1;
	munmap((void *)memory, MEMORY_SIZE);
}

static void read_fdinfo(int fd)
{
	char text[1024];
	int fdinfo;

	snprintf(text, sizeof(text), "/proc/thread-self/fdinfo/%d", fd);
	fdinfo = open(text, O_RDONLY);
	if (fdinfo < 0)
		return;
	checked(read(fdinfo, text, sizeof(text)));
	close(fdinfo);
}

static void transfer_point(struct actor *actor, struct file *file)
{
	struct drm_syncobj_transfer args = {
		.src_handle = pick(actor, &file->syncobjs),
		.dst_handle = pick(actor, &file->syncobjs),
		.src_point = below(actor, 3),
		.dst_point = below(actor, 8),
	};

	call(file->client.fd, DRM_IOCTL_SYNCOBJ_TRANSFER, &args);
}

/* DRM's own ioctls move buffers and fences between the files. Their results are not judged. */
static void core_call(struct actor *actor, struct file *file)
{
	struct world *world = actor->world;
	struct dma_buf_import_sync_file implicit = { DMA_BUF_SYNC_RW, pick(actor, &world->fences) };
	__u32 buffer = pick(actor, &file->buffers), syncobj = pick(actor, &file->syncobjs);
	int fd = file->client.fd, dma_buf = (int)pick(actor, &world->dma_bufs), handle;

	switch (below(actor, 11)) {
	case 0:
		keep_fd(actor, &world->dma_bufs, bo_export(fd, buffer));
		break;
	case 1:
		handle = bo_import(fd, dma_buf);
		if (handle > 0)
			keep(actor, &file->buffers, handle);
		break;
	case 2:
		bo_close(fd, doom(actor, &file->buffers, file->props.bo));
		break;
	case 3:
		touch_buffer(fd, buffer);
		break;
	case 4:
		keep_fd(actor, &world->fences, syncobj_to_fence(fd, syncobj));
		break;
	case 5:
		syncobj_from_fence(fd, syncobj, implicit.fd);
		break;
	case 6:
		syncobj_destroy(fd, keep(actor, &file->syncobjs, signalled_syncobj(fd)));
		break;
	case 7:
		transfer_point(actor, file);
		break;
	case 8:
		must(bo_import(world->primary, dma_buf) < 0);
		break;
	case 9:
		read_fdinfo(fd);
		break;
	default:
		if (dma_buf)
			call(dma_buf, DMA_BUF_IOCTL_IMPORT_SYNC_FILE, &implicit);
	}
}

static bool is_dead(const struct file *file)
{
	return __atomic_load_n(&file->dead, __ATOMIC_RELAXED);
}

bool actor_step(struct actor *actor)
{
	struct file *files = actor->world->files;
	struct file *file = &files[below(actor, NR_FILES)];
	bool any_alive = false;

	for (int i = 0; i < NR_FILES; i++) {
		if (is_dead(&files[i]))
			continue;
		any_alive = true;
		if (is_dead(file) && !one_in(actor, 10))
			file = &files[i];
	}

	if (one_in(actor, 5))
		core_call(actor, file);
	else
		driver_call(actor, file);
	return any_alive;
}
