// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Structs, arrays and messages of callers that are older or newer than the driver. */

#include <kunit/test.h>
#include <linux/mman.h>
#include <linux/uaccess.h>

#include "core/vgpu_uaccess.h"

#define FILLER 0xaa

/* Returns the address of user memory that starts with @data and is followed by nothing mapped. */
static u64 user_copy(struct kunit *test, const void *data, size_t size)
{
	unsigned long start = kunit_vm_mmap(test, NULL, 0, 2 * PAGE_SIZE, PROT_READ | PROT_WRITE,
					    MAP_ANONYMOUS | MAP_PRIVATE, 0);
	u64 address = start + PAGE_SIZE - size;

	KUNIT_ASSERT_TRUE(test, start && !IS_ERR_VALUE(start));
	KUNIT_ASSERT_EQ(test, vm_munmap(start + PAGE_SIZE, PAGE_SIZE), 0);
	KUNIT_ASSERT_EQ(test, copy_to_user(u64_to_user_ptr(address), data, size), 0);
	return address;
}

static void expect_user_bytes(struct kunit *test, u64 address, const void *expected, size_t size)
{
	u8 found[16];

	KUNIT_ASSERT_LE(test, size, sizeof(found));
	KUNIT_ASSERT_EQ(test, copy_from_user(found, u64_to_user_ptr(address), size), 0);
	KUNIT_EXPECT_MEMEQ(test, found, expected, size);
}

static void array_loses_its_zero_tails(struct kunit *test)
{
	const u64 wide[] = { 1, 0, 2, 0, 3, 0 }, narrow[] = { 1, 2, 3 };
	struct drm_vgpu_array array = { user_copy(test, wide, sizeof(wide)), 3, 16 };
	void *elements = vgpu_copy_array_in(&array, 8, 3);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, elements);
	KUNIT_EXPECT_MEMEQ(test, elements, narrow, sizeof(narrow));
	kvfree(elements);
}

static void bad_arrays_are_refused(struct kunit *test)
{
	const u64 words[] = { 1, 0, 2, 9 };
	const u64 address = user_copy(test, words, sizeof(words));
	const struct {
		struct drm_vgpu_array array;
		long error;
	} cases[] = {
		{ { address, 2, 16 }, -E2BIG },	      { { address, 9, 8 }, -E2BIG },
		{ { address, 5, 8 }, -EFAULT },	      { { address, 1, 7 }, -EINVAL },
		{ { address, 2, U32_MAX }, -EINVAL }, { { U64_MAX, 0, U32_MAX }, 0 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		KUNIT_EXPECT_EQ_MSG(test, PTR_ERR(vgpu_copy_array_in(&cases[i].array, 8, 8)),
				    cases[i].error, "case %zu", i);
}

static void struct_is_cut_or_padded(struct kunit *test)
{
	const u8 data[] = { 1, 2, 3, 4 }, filled[] = { [0 ... 6] = FILLER };
	const u8 cut[] = { 1, 2, FILLER }, padded[] = { 1, 2, 3, 4, 0, 0, FILLER };
	u64 address = user_copy(test, filled, sizeof(filled));

	KUNIT_EXPECT_EQ(test, vgpu_copy_struct_out(address, 2, data, sizeof(data)), 0);
	expect_user_bytes(test, address, cut, sizeof(cut));
	KUNIT_EXPECT_EQ(test, vgpu_copy_struct_out(address, 6, data, sizeof(data)), 0);
	expect_user_bytes(test, address, padded, sizeof(padded));
	KUNIT_EXPECT_EQ(test, vgpu_copy_struct_out(address, 8, data, sizeof(data)), -EFAULT);
}

static void message_stops_at_its_nul(struct kunit *test)
{
	struct drm_vgpu_message message = { .pointer = user_copy(test, "xxxxxxxx", 8) };

	vgpu_copy_message_out(&message, "no room");
	message.size = 8;
	vgpu_copy_message_out(&message, "");
	expect_user_bytes(test, message.pointer, "xxxxxxxx", 8);

	message.size = 3;
	vgpu_copy_message_out(&message, "longer");
	expect_user_bytes(test, message.pointer, "lo\0xxxxx", 8);

	message.size = U32_MAX;
	vgpu_copy_message_out(&message, "fits");
	expect_user_bytes(test, message.pointer, "fits\0xxx", 8);
}

static struct kunit_case uaccess_cases[] = {
	KUNIT_CASE(array_loses_its_zero_tails),
	KUNIT_CASE(bad_arrays_are_refused),
	KUNIT_CASE(struct_is_cut_or_padded),
	KUNIT_CASE(message_stops_at_its_nul),
	{},
};

static struct kunit_suite uaccess_suite = {
	.name = "vgpu_uaccess",
	.test_cases = uaccess_cases,
};

kunit_test_suite(uaccess_suite);
