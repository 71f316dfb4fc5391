// SPDX-License-Identifier: GPL-2.0 OR MIT

/**
 * DOC: Imported buffers
 *
 * The SMs are processors, so they need the exporter's kernel mapping and no DMA addresses. The
 * mapping also keeps the pages in place. A buffer in I/O memory is refused.
 */

#include <linux/dma-buf.h>

#include "core/vgpu_device.h"
#include "vgpu_bo.h"

static void import_free(struct drm_gem_object *obj)
{
	struct vgpu_bo *bo = to_vgpu_bo(obj);

	dma_buf_vunmap_unlocked(obj->import_attach->dmabuf, &bo->map);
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

	bo = kzalloc(sizeof(*bo), GFP_KERNEL_ACCOUNT);
	if (!bo)
		return ERR_PTR(-ENOMEM);

	attachment = dma_buf_attach(dma_buf, drm->dev);
	if (IS_ERR(attachment)) {
		err = PTR_ERR(attachment);
		goto err_free;
	}

	err = dma_buf_vmap_unlocked(dma_buf, &bo->map);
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
	dma_buf_vunmap_unlocked(dma_buf, &bo->map);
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
