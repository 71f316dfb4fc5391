// SPDX-License-Identifier: GPL-2.0 OR MIT

#include <kunit/visibility.h>
#include <linux/err.h>
#include <linux/export.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "vgpu_uaccess.h"

/* No struct will grow past this, and it bounds the time spent on their zero tails. */
#define MAX_STRUCT_SIZE SZ_4K

/**
 * vgpu_copy_bytes_in() - Copy a block of user memory, so that it cannot change while it is checked
 * @pointer: The user's address.
 * @size: The number of bytes, which the caller has bounded.
 *
 * Context: Process context with no lock held, since userspace can stall a page fault.
 * Return: A copy for kvfree(), charged to the caller's cgroup, or ERR_PTR() of -ENOMEM or -EFAULT.
 */
void *vgpu_copy_bytes_in(u64 pointer, size_t size)
{
	void *data = kvmalloc(size, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);

	if (!data)
		return ERR_PTR(-ENOMEM);

	if (copy_from_user(data, u64_to_user_ptr(pointer), size)) {
		kvfree(data);
		return ERR_PTR(-EFAULT);
	}
	return data;
}

/**
 * vgpu_copy_array_in() - Copy an array whose elements may be of a later version of their struct
 * @array: The user's address, count and stride.
 * @size: The size of the struct's first version, and so the smallest stride.
 * @max_count: The most elements to accept.
 *
 * Context: Process context with no lock held.
 * Return: An array for kvfree() with elements of @size bytes, NULL if it is empty, or ERR_PTR():
 * -EINVAL for a bad stride, -E2BIG for too many elements or one that is not zero past @size,
 * -ENOMEM or -EFAULT.
 */
void *vgpu_copy_array_in(const struct drm_vgpu_array *array, size_t size, u32 max_count)
{
	const u8 __user *from = u64_to_user_ptr(array->pointer);
	u8 *elements;

	if (!array->count)
		return NULL;
	if (array->stride < size || array->stride > MAX_STRUCT_SIZE)
		return ERR_PTR(-EINVAL);
	if (array->count > max_count)
		return ERR_PTR(-E2BIG);

	elements = kvmalloc_array(array->count, size, GFP_KERNEL_ACCOUNT);
	if (!elements)
		return ERR_PTR(-ENOMEM);

	for (u32 i = 0; i < array->count; i++, from += array->stride) {
		int err = copy_struct_from_user(elements + i * size, size, from, array->stride);

		if (err) {
			kvfree(elements);
			return ERR_PTR(err);
		}
	}
	return elements;
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_copy_array_in);

/**
 * vgpu_copy_struct_in() - Take a struct of which userspace may know another version
 * @data: Gets the struct, with zeroes for what the user's lacks.
 * @size: Its bytes.
 * @pointer: The user's address.
 * @user_size: The bytes there.
 *
 * Context: Process context with no lock held.
 * Return: 0, -EINVAL if @user_size is absurd, -E2BIG if it is not zero past @size, or -EFAULT.
 */
int vgpu_copy_struct_in(void *data, size_t size, u64 pointer, u32 user_size)
{
	if (user_size > MAX_STRUCT_SIZE)
		return -EINVAL;
	return copy_struct_from_user(data, size, u64_to_user_ptr(pointer), user_size);
}

/**
 * vgpu_copy_struct_out() - Give userspace a struct of which it may know another version
 * @pointer: The user's address.
 * @room: The bytes there. They get as much of the struct as fits, and zeroes after it.
 * @data: The struct.
 * @size: Its size in this driver.
 *
 * Context: Process context with no lock held.
 * Return: 0, -EINVAL if @room is more than any struct will need, or -EFAULT.
 */
int vgpu_copy_struct_out(u64 pointer, u32 room, const void *data, size_t size)
{
	u8 __user *to = u64_to_user_ptr(pointer);

	if (room > MAX_STRUCT_SIZE)
		return -EINVAL;

	size = min_t(size_t, size, room);
	if (copy_to_user(to, data, size) || clear_user(to + size, room - size))
		return -EFAULT;
	return 0;
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_copy_struct_out);

/**
 * vgpu_copy_message_out() - Tell userspace why an ioctl was refused
 * @message: The user's buffer, which may have no size.
 * @text: The reason, which is cut to fit. If it is empty nothing is written.
 *
 * A bad pointer is ignored, because the refusal matters more.
 *
 * Context: Process context with no lock held.
 */
void vgpu_copy_message_out(const struct drm_vgpu_message *message, const char *text)
{
	char cut[DRM_VGPU_MESSAGE_SIZE];
	size_t size;

	if (!message->size || !*text)
		return;

	strscpy(cut, text, min_t(size_t, message->size, sizeof(cut)));
	size = strlen(cut) + 1;
	vgpu_copy_struct_out(message->pointer, size, cut, size);
}
EXPORT_SYMBOL_IF_KUNIT(vgpu_copy_message_out);
