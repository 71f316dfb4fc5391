// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Buffers
 *
 * A buffer gets all its pages when it is created, from the creator's cgroup, and keeps them. A
 * kernel may poll memory for as long as the watchdog allows, so no shrinker could wait for one to
 * become idle, and an SM has no way to take a page fault.
 */

#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/shmem_fs.h>

#include "compat/vgpu_compat.h"
#include "core/vgpu_client.h"
#include "core/vgpu_pressure.h"
#include "vgpu_bo.h"

/* Pages that one fault maps. Buffers are mostly copied whole. */
#define FAULT_PAGES 64UL
/* Pages that are allocated between two looks at how much memory is left. */
#define POPULATE_PAGES 64UL

/**
 * vgpu_bo_open() - Count a new handle against its user; &drm_gem_object_funcs.open of all buffers
 * @obj: The buffer.
 * @file: The file that gets the handle.
 *
 * Return: 0, -ENOSPC, or -EACCES for a file of the primary node.
 */
int vgpu_bo_open(struct drm_gem_object *obj, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;

	if (!drm_is_render_client(file))
		return -EACCES;
	return vgpu_user_charge(client->user, VGPU_RESOURCE_BUFFERS, 1);
}

/**
 * vgpu_bo_close() - Undo vgpu_bo_open(); &drm_gem_object_funcs.close of all buffers
 * @obj: The buffer.
 * @file: The file that had the handle.
 */
void vgpu_bo_close(struct drm_gem_object *obj, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;

	vgpu_user_uncharge(client->user, VGPU_RESOURCE_BUFFERS, 1);
}

/**
 * vgpu_bo_status() - Describe a buffer for fdinfo; &drm_gem_object_funcs.status of all buffers
 * @obj: The buffer.
 *
 * Return: %VGPU_BO_STATUS.
 */
enum drm_gem_object_status vgpu_bo_status(struct drm_gem_object *obj)
{
	return VGPU_BO_STATUS;
}

/* The helper's handler maps one page, and the wrong one if the mapping does not start at 0. */
static vm_fault_t bo_fault(struct vm_fault *vmf)
{
	struct vm_area_struct *vma = vmf->vma;
	struct drm_gem_object *obj = vma->vm_private_data;
	struct page **pages = to_vgpu_bo(obj)->shmem.pages;
	unsigned long first = vmf->pgoff - drm_vma_node_start(&obj->vma_node);
	unsigned long count = obj->size >> PAGE_SHIFT;

	if (first >= count)
		return VM_FAULT_SIGBUS;

	count = min3(count - first, (vma->vm_end - vmf->address) >> PAGE_SHIFT, FAULT_PAGES);
	for (unsigned long i = 0; i < count; i++) {
		vm_fault_t result = vmf_insert_pfn(vma, vmf->address + i * PAGE_SIZE,
						   page_to_pfn(pages[first + i]));

		if (result & VM_FAULT_ERROR)
			return i ? VM_FAULT_NOPAGE : result;
	}
	return VM_FAULT_NOPAGE;
}

static const struct vm_operations_struct bo_vm_ops = {
	.fault = bo_fault,
	.open = drm_gem_vm_open,
	.close = drm_gem_vm_close,
};

static int bo_mmap(struct drm_gem_object *obj, struct vm_area_struct *vma)
{
	if (!(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;

	vm_flags_set(vma, VM_PFNMAP | VM_DONTEXPAND | VM_DONTDUMP);
	vma->vm_page_prot = vm_get_page_prot(vma->vm_flags);
	return 0;
}

static void bo_free(struct drm_gem_object *obj)
{
	struct vgpu_bo *bo = to_vgpu_bo(obj);

	drm_gem_vunmap_unlocked(obj, &bo->map);
	if (bo->user) {
		/* Now, not when the file is finally put, so that the charge covers the pages. */
		shmem_truncate_range(file_inode(obj->filp), 0, -1);
		vgpu_rss_sub(bo->mm, obj->size);
		mmdrop(bo->mm);
		vgpu_user_uncharge(bo->user, VGPU_RESOURCE_MEMORY, obj->size);
		vgpu_user_put(bo->user);
	}
	drm_gem_shmem_free(&bo->shmem);
}

static const struct drm_gem_object_funcs bo_funcs = {
	.free = bo_free,
	.open = vgpu_bo_open,
	.close = vgpu_bo_close,
	.status = vgpu_bo_status,
	.print_info = drm_gem_shmem_object_print_info,
	.pin = drm_gem_shmem_object_pin,
	.unpin = drm_gem_shmem_object_unpin,
	.get_sg_table = drm_gem_shmem_object_get_sg_table,
	.vmap = drm_gem_shmem_object_vmap,
	.vunmap = drm_gem_shmem_object_vunmap,
	.mmap = bo_mmap,
	.vm_ops = &bo_vm_ops,
};

/**
 * vgpu_bo_alloc() - Allocate the object for the shmem helper; &drm_driver.gem_create_object
 * @drm: The device.
 * @size: Unused: the helper sets the object up.
 *
 * Return: The GEM object inside a new &struct vgpu_bo, or ERR_PTR(-ENOMEM).
 */
struct drm_gem_object *vgpu_bo_alloc(struct drm_device *drm, size_t size)
{
	struct vgpu_bo *bo = kzalloc(sizeof(*bo), GFP_KERNEL_ACCOUNT);

	if (!bo)
		return ERR_PTR(-ENOMEM);

	bo->shmem.base.funcs = &bo_funcs;
	return &bo->shmem.base;
}

static int allocate_pages(struct drm_gem_object *obj, pgoff_t index, pgoff_t end)
{
	if (vgpu_make_room((end - index) << PAGE_SHIFT))
		return -ENOMEM;

	while (index < end) {
		struct folio *folio = shmem_read_folio(obj->filp->f_mapping, index);

		if (IS_ERR(folio))
			return -ENOMEM;

		index = folio_next_index(folio);
		folio_put(folio);
	}
	return 0;
}

/* The helper would allocate gigabytes without a pause, and for a process that was killed. */
static int populate(struct drm_gem_object *obj)
{
	pgoff_t count = obj->size >> PAGE_SHIFT;

	for (pgoff_t index = 0; index < count; index += POPULATE_PAGES) {
		int err = allocate_pages(obj, index, min(index + POPULATE_PAGES, count));

		if (err)
			return err;
		if (fatal_signal_pending(current))
			return -EINTR;
		cond_resched();
	}

	/* The mapping takes a pointer and an entry of a page table for each page. */
	return vgpu_make_room(count * (sizeof(struct page *) + sizeof(pte_t))) ?:
		       drm_gem_vmap_unlocked(obj, &to_vgpu_bo(obj)->map);
}

/**
 * vgpu_ioctl_bo_create() - Make a buffer, with all its pages
 * @drm: The device.
 * @data: A &struct drm_vgpu_bo_create.
 * @file: The calling client.
 *
 * Return: 0, -EINVAL, -ENOSPC at a limit, -ENOMEM, -EINTR if the caller was killed, or -ENODEV.
 */
int vgpu_ioctl_bo_create(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct drm_vgpu_bo_create *args = data;
	struct drm_gem_shmem_object *shmem;
	struct vgpu_bo *bo;
	int err;

	if (vgpu_device_lost(client->vdev))
		return -ENODEV;
	if (args->flags || !args->size || !PAGE_ALIGNED(args->size))
		return -EINVAL;

	err = vgpu_device_charge_memory(client->vdev, client->user, args->size);
	if (err)
		return err;

	shmem = drm_gem_shmem_create(drm, args->size);
	if (IS_ERR(shmem)) {
		vgpu_user_uncharge(client->user, VGPU_RESOURCE_MEMORY, args->size);
		/* shmem says ENOSPC for an inode, which to our callers would mean a limit. */
		return -ENOMEM;
	}
	bo = to_vgpu_bo(&shmem->base);
	bo->user = vgpu_user_get(client->user);
	bo->mm = vgpu_mm_grab();
	vgpu_rss_add(bo->mm, args->size);

	err = populate(&shmem->base);
	if (!err)
		err = drm_gem_handle_create(file, &shmem->base, &args->handle);
	drm_gem_object_put(&shmem->base);
	return err;
}

/**
 * vgpu_ioctl_bo_mmap_offset() - Give the offset at which mmap() maps a buffer
 * @drm: The device.
 * @data: A &struct drm_vgpu_bo_mmap_offset.
 * @file: The calling client.
 *
 * Return: 0, -ENOENT, -EINVAL (also for an imported buffer or user memory) or -ENODEV.
 */
int vgpu_ioctl_bo_mmap_offset(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct drm_vgpu_bo_mmap_offset *args = data;
	struct drm_gem_object *obj;
	int err = 0;

	if (vgpu_device_lost(to_vgpu_device(drm)))
		return -ENODEV;
	if (args->pad)
		return -EINVAL;

	obj = drm_gem_object_lookup(file, args->handle);
	if (!obj)
		return -ENOENT;

	if (obj->funcs == &bo_funcs)
		args->offset = drm_vma_node_offset_addr(&obj->vma_node);
	else
		err = -EINVAL;
	drm_gem_object_put(obj);
	return err;
}
