// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Imported buffers
 *
 * The SMs are processors, so they need the exporter's kernel mapping and no DMA addresses. The
 * mapping also keeps the pages in place. A buffer in I/O memory is refused.
 *
 * To the exporter, the CPU accesses the buffer for as long as it is bound. A single job cannot be
 * bracketed so: it would have to begin once its dependencies are met and end before its fence
 * signals, and there nothing may allocate, take the reservation lock or wait for implicit fences,
 * all of which dma_buf_begin_cpu_access() does.
 */

#include <linux/dma-buf.h>

#include "core/vgpu_device.h"
#include "core/vgpu_pressure.h"
#include "vgpu_bo.h"

/*
 * dma_buf_vmap() warns when the exporter fails, and any user can make it fail: by being short of
 * memory, or with a buffer of a driver that has no kernel mappings. All else that it adds is sharing
 * one mapping between importers.
 */
static int map_quietly(struct dma_buf *dma_buf, struct iosys_map *map)
{
	int err;

	if (!dma_buf->ops->vmap)
		return -EINVAL;

	dma_resv_lock(dma_buf->resv, NULL);
	err = dma_buf->ops->vmap(dma_buf, map);
	dma_resv_unlock(dma_buf->resv);
	return err;
}

static void unmap(struct dma_buf *dma_buf, struct iosys_map *map)
{
	if (!dma_buf->ops->vunmap)
		return;

	dma_resv_lock(dma_buf->resv, NULL);
	dma_buf->ops->vunmap(dma_buf, map);
	dma_resv_unlock(dma_buf->resv);
}

static void import_free(struct drm_gem_object *obj)
{
	struct vgpu_bo *bo = to_vgpu_bo(obj);

	unmap(obj->import_attach->dmabuf, &bo->map);
	drm_prime_gem_destroy(obj, NULL);
	drm_gem_object_release(obj);
	kfree(bo);
}

static const struct drm_gem_object_funcs import_funcs = {
	.free = import_free,
	.open = vgpu_bo_open,
	.close = vgpu_bo_close,
	.status = vgpu_bo_status,
};

static struct drm_gem_object *import_foreign(struct drm_device *drm, struct dma_buf *dma_buf)
{
	struct dma_buf_attachment *attachment;
	struct drm_gem_object *obj;
	struct vgpu_bo *bo;
	int err;

	if (!dma_buf->size || !PAGE_ALIGNED(dma_buf->size))
		return ERR_PTR(-EINVAL);

	/* The exporter may make new page tables for each import, and charges them to nobody. */
	if (vgpu_make_room(PFN_DOWN(dma_buf->size) * sizeof(pte_t)))
		return ERR_PTR(-ENOMEM);

	bo = kzalloc(sizeof(*bo), GFP_KERNEL_ACCOUNT);
	if (!bo)
		return ERR_PTR(-ENOMEM);

	attachment = dma_buf_attach(dma_buf, drm->dev);
	if (IS_ERR(attachment)) {
		err = PTR_ERR(attachment);
		goto err_free;
	}

	err = map_quietly(dma_buf, &bo->map);
	if (err)
		goto err_detach;
	if (bo->map.is_iomem) {
		err = -EINVAL;
		goto err_unmap;
	}

	get_dma_buf(dma_buf);
	obj = &bo->shmem.base;
	obj->funcs = &import_funcs;
	obj->import_attach = attachment;
	obj->resv = dma_buf->resv;
	drm_gem_private_object_init(drm, obj, dma_buf->size);
	return obj;

err_unmap:
	unmap(dma_buf, &bo->map);
err_detach:
	dma_buf_detach(dma_buf, attachment);
err_free:
	kfree(bo);
	return ERR_PTR(err);
}

/**
 * vgpu_prime_import() - Make a buffer of a dma-buf; &drm_driver.gem_prime_import
 * @drm: The device.
 * @dma_buf: What to import. If this device exported it, the result is the original buffer.
 *
 * Return: A reference, or ERR_PTR(): -EINVAL for I/O memory or a size that is not whole pages,
 * -ENOMEM, -ENODEV, or the exporter's error.
 */
struct drm_gem_object *vgpu_prime_import(struct drm_device *drm, struct dma_buf *dma_buf)
{
	struct drm_gem_object *obj;

	if (vgpu_device_lost(to_vgpu_device(drm)))
		return ERR_PTR(-ENODEV);

	/* For a driver that takes no scatter lists, the helper knows only the device's own. */
	obj = drm_gem_prime_import(drm, dma_buf);
	return IS_ERR(obj) ? import_foreign(drm, dma_buf) : obj;
}

static enum dma_data_direction direction(bool read_only)
{
	return read_only ? DMA_FROM_DEVICE : DMA_BIDIRECTIONAL;
}

/**
 * vgpu_prime_begin_access() - Have the exporter, if there is one, prepare a buffer for the SMs
 * @obj: Any buffer that is about to be bound.
 * @read_only: Whether the SMs will only read it.
 *
 * Context: Process context with no lock held. May wait for the buffer's implicit fences.
 * Return: 0, -ERESTARTSYS or the exporter's error.
 */
int vgpu_prime_begin_access(struct drm_gem_object *obj, bool read_only)
{
	/* With nothing to prepare the call would only wait for implicit fences, which are opt-in. */
	if (!obj->import_attach || !obj->import_attach->dmabuf->ops->begin_cpu_access)
		return 0;
	return dma_buf_begin_cpu_access(obj->import_attach->dmabuf, direction(read_only));
}

/**
 * vgpu_prime_end_access() - Undo vgpu_prime_begin_access()
 * @obj: A buffer that the SMs can no longer reach through that binding.
 * @read_only: As it was then.
 *
 * Context: Process context with no lock held.
 */
void vgpu_prime_end_access(struct drm_gem_object *obj, bool read_only)
{
	if (obj->import_attach)
		dma_buf_end_cpu_access(obj->import_attach->dmabuf, direction(read_only));
}
