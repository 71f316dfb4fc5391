// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Address spaces
 *
 * drm_gpuvm records which buffer each binding keeps alive. The SMs never look at it: they read the
 * engine's own table. A binding enters that table last and leaves it first, and the engine waits
 * out the running slices before the buffer is let go. Nothing is evicted, so a buffer needs no
 * list of its bindings, and a job no list of its buffers.
 */

#include <linux/seq_file.h>

#include <drm/drm_gpuvm.h>

#include "core/vgpu_client.h"
#include "core/vgpu_trace.h"
#include "vgpu_bo.h"
#include "vgpu_vm.h"

#define BINDING_READ_ONLY DRM_GPUVA_USERBITS

static_assert(VGPU_CONTEXT_BINDINGS <= VGPU_MMU_MAX_MAPPINGS);

/**
 * struct vgpu_vm - The bindings of one client: which buffer is at which GPU address
 */
struct vgpu_vm {
	/**
	 * @base: Holds a &struct drm_gpuva for each binding, which has a reference to its buffer.
	 */
	struct drm_gpuvm base;

	/** @hw: The context whose table of mappings mirrors the bindings. */
	struct vgpu_hw_context *hw;

	/**
	 * @lock: Guards the bindings and their number, and keeps the engine's table in step with
	 * them.
	 */
	struct mutex lock;

	/** @nr_bindings: Counted against &vgpu_ledger.context_bindings. */
	u32 nr_bindings;
};

static void vm_free(struct drm_gpuvm *base)
{
	struct vgpu_vm *vm = container_of(base, struct vgpu_vm, base);

	mutex_destroy(&vm->lock);
	kfree(vm);
}

static const struct drm_gpuvm_ops vm_ops = {
	.vm_free = vm_free,
};

/**
 * vgpu_vm_create() - Make an empty address space for a file that is being opened
 * @drm: The device.
 * @hw: The file's context, which outlives the address space.
 *
 * Return: The address space, or NULL if there is no memory.
 */
struct vgpu_vm *vgpu_vm_create(struct drm_device *drm, struct vgpu_hw_context *hw)
{
	struct vgpu_vm *vm = kzalloc(sizeof(*vm), GFP_KERNEL_ACCOUNT);
	struct drm_gem_object *resv_obj;

	if (!vm)
		return NULL;

	resv_obj = drm_gpuvm_resv_object_alloc(drm);
	if (!resv_obj) {
		kfree(vm);
		return NULL;
	}

	vm->hw = hw;
	mutex_init(&vm->lock);
	drm_gpuvm_init(&vm->base, DRM_VGPU_NAME, 0, drm, resv_obj, VGPU_VA_START,
		       VGPU_VA_END - VGPU_VA_START, 0, 0, &vm_ops);
	drm_gem_object_put(resv_obj);
	return vm;
}

static void binding_free(struct drm_gpuva *va)
{
	vgpu_prime_end_access(va->gem.obj, va->flags & BINDING_READ_ONLY);
	drm_gem_object_put(va->gem.obj);
	kfree(va);
}

/**
 * vgpu_vm_destroy() - Unbind everything, and free the address space
 * @vm: That of a file which is being closed, so that nobody else can reach it.
 *
 * Context: Process context. Waits for running slices, and may free buffers.
 */
void vgpu_vm_destroy(struct vgpu_vm *vm)
{
	struct drm_gpuva *va, *next;

	if (vm->nr_bindings)
		WARN_ON(vgpu_context_unmap(vm->hw, VGPU_VA_START, VGPU_VA_END - VGPU_VA_START));

	drm_gpuvm_for_each_va_safe(va, next, &vm->base) {
		drm_gpuva_remove(va);
		binding_free(va);
		cond_resched();
	}
	drm_gpuvm_put(&vm->base);
}

/**
 * vgpu_vm_show() - Print a line for each binding
 * @vm: The address space.
 * @m: A file of debugfs.
 *
 * Context: Takes &vgpu_vm.lock.
 */
void vgpu_vm_show(struct vgpu_vm *vm, struct seq_file *m)
{
	struct drm_gpuva *va;

	guard(mutex)(&vm->lock);
	drm_gpuvm_for_each_va(va, &vm->base) {
		struct drm_gem_object *obj = va->gem.obj;

		seq_printf(m, "  %012llx-%012llx %s offset %#llx of %s, %zu bytes\n", va->va.addr,
			   va->va.addr + va->va.range, va->flags & BINDING_READ_ONLY ? "r-" : "rw",
			   va->gem.offset,
			   obj->import_attach ? "import" : (obj->filp ? "buffer" : "userptr"),
			   obj->size);
	}
}

static bool range_valid(struct vgpu_vm *vm, u64 address, u64 size)
{
	return size && PAGE_ALIGNED(address | size) &&
	       drm_gpuvm_range_valid(&vm->base, address, size);
}

static int insert(struct vgpu_vm *vm, struct drm_gpuva *va)
{
	const struct vgpu_mapping mapping = {
		.address = va->va.addr,
		.size = va->va.range,
		.host = (u8 *)to_vgpu_bo(va->gem.obj)->map.vaddr + va->gem.offset,
		.writable = !(va->flags & BINDING_READ_ONLY),
	};
	int err;

	guard(mutex)(&vm->lock);
	if (vm->nr_bindings >= to_vgpu_device(vm->base.drm)->ledger.context_bindings)
		return -ENOSPC;

	err = drm_gpuva_insert(&vm->base, va);
	if (err)
		return err;

	err = vgpu_context_map(vm->hw, &mapping);
	if (err) {
		drm_gpuva_remove(va);
		return err;
	}
	vm->nr_bindings++;
	return 0;
}

/* On success the binding has the caller's reference to @obj. */
static int bind(struct vgpu_vm *vm, struct drm_gem_object *obj, const struct drm_vgpu_vm_bind *args)
{
	bool read_only = args->flags & DRM_VGPU_BIND_READ_ONLY;
	struct drm_gpuva *va;
	int err;

	if (args->offset > obj->size || args->size > obj->size - args->offset)
		return -EINVAL;
	if (to_vgpu_bo(obj)->read_only && !read_only)
		return -EACCES;

	va = kzalloc(sizeof(*va), GFP_KERNEL_ACCOUNT);
	if (!va)
		return -ENOMEM;

	va->va.addr = args->address;
	va->va.range = args->size;
	va->gem.obj = obj;
	va->gem.offset = args->offset;
	va->flags = read_only ? BINDING_READ_ONLY : 0;

	err = vgpu_prime_begin_access(obj, read_only);
	if (err)
		goto err_free;

	err = insert(vm, va);
	if (err)
		goto err_access;
	return 0;

err_access:
	vgpu_prime_end_access(obj, read_only);
err_free:
	kfree(va);
	return err;
}

/**
 * vgpu_ioctl_vm_bind() - Make part of a buffer appear at a GPU address
 * @drm: The device.
 * @data: A &struct drm_vgpu_vm_bind.
 * @file: The calling client.
 *
 * It takes effect for running kernels too, and waits for their slices. It waits for a job only as
 * vgpu_prime_begin_access() does.
 *
 * Return: 0, -EINVAL, -ENOENT, -EACCES to write to a read-only buffer, -EEXIST for an overlap,
 * -ENOSPC, -ENOMEM, -ENODEV, or that of vgpu_prime_begin_access().
 */
int vgpu_ioctl_vm_bind(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct drm_vgpu_vm_bind *args = data;
	struct drm_gem_object *obj;
	int err;

	if (vgpu_device_lost(client->vdev))
		return -ENODEV;
	if (args->flags & ~DRM_VGPU_BIND_READ_ONLY || !PAGE_ALIGNED(args->offset) ||
	    !range_valid(client->vm, args->address, args->size))
		return -EINVAL;

	obj = drm_gem_object_lookup(file, args->handle);
	if (!obj)
		return -ENOENT;

	err = bind(client->vm, obj, args);
	if (err) {
		drm_gem_object_put(obj);
		return err;
	}
	trace_vgpu_bind(client, args->address, args->size);
	return 0;
}

static struct drm_gpuva *extract(struct vgpu_vm *vm, u64 address, u64 size)
{
	struct drm_gpuva *va;
	int err;

	guard(mutex)(&vm->lock);
	va = drm_gpuva_find(&vm->base, address, size);
	if (!va)
		return ERR_PTR(-ENOENT);

	err = vgpu_context_unmap(vm->hw, address, size);
	if (err)
		return ERR_PTR(err);

	drm_gpuva_remove(va);
	vm->nr_bindings--;
	return va;
}

/**
 * vgpu_ioctl_vm_unbind() - Remove one whole binding
 * @drm: The device.
 * @data: A &struct drm_vgpu_vm_unbind.
 * @file: The calling client.
 *
 * On return no SM touches the range, and a kernel that still uses it faults.
 *
 * Return: 0, -EINVAL, -ENOENT if no binding has just that range, or -ENODEV.
 */
int vgpu_ioctl_vm_unbind(struct drm_device *drm, void *data, struct drm_file *file)
{
	struct vgpu_client *client = file->driver_priv;
	struct drm_vgpu_vm_unbind *args = data;
	struct drm_gpuva *va;

	if (vgpu_device_lost(client->vdev))
		return -ENODEV;
	if (!range_valid(client->vm, args->address, args->size))
		return -EINVAL;

	va = extract(client->vm, args->address, args->size);
	if (IS_ERR(va))
		return PTR_ERR(va);

	trace_vgpu_unbind(client, args->address, args->size);
	binding_free(va);
	return 0;
}
