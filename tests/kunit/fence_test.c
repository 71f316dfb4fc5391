// SPDX-License-Identifier: GPL-2.0 OR MIT
/* A job's fence, and finding its error inside other fences. */

#include <kunit/test.h>
#include <linux/dma-fence-chain.h>
#include <linux/dma-fence-unwrap.h>

#include "sched/vgpu_fence.h"

KUNIT_DEFINE_ACTION_WRAPPER(put_fence, dma_fence_put, struct dma_fence *);

static struct dma_fence *own(struct kunit *test, struct dma_fence *fence)
{
	KUNIT_ASSERT_EQ(test, kunit_add_action_or_reset(test, put_fence, fence), 0);
	return fence;
}

static struct dma_fence *pending(struct kunit *test)
{
	struct dma_fence *fence = vgpu_fence_alloc();

	KUNIT_ASSERT_NOT_NULL(test, fence);
	vgpu_fence_init(fence, dma_fence_context_alloc(1), 1);
	return own(test, fence);
}

static struct dma_fence *ended(struct kunit *test, int error)
{
	struct dma_fence *fence = pending(test);

	vgpu_fence_signal(fence, error);
	return fence;
}

static struct dma_fence *point_of(struct kunit *test, struct dma_fence *fence)
{
	struct dma_fence_chain *link = dma_fence_chain_alloc();

	KUNIT_ASSERT_NOT_NULL(test, link);
	dma_fence_chain_init(link, NULL, dma_fence_get(fence), 1);
	return own(test, &link->base);
}

/* An array of two fences that have ended with these errors. */
static struct dma_fence *both(struct kunit *test, int first, int second)
{
	struct dma_fence *a = pending(test), *b = pending(test);
	struct dma_fence *array = dma_fence_unwrap_merge(a, b);

	vgpu_fence_signal(a, first);
	vgpu_fence_signal(b, second);
	KUNIT_ASSERT_NOT_NULL(test, array);
	return own(test, array);
}

static void carries_its_error(struct kunit *test)
{
	KUNIT_EXPECT_EQ(test, dma_fence_get_status(ended(test, 0)), 1);
	KUNIT_EXPECT_EQ(test, dma_fence_get_status(ended(test, -EIO)), -EIO);
}

static void failure_is_found_in_containers(struct kunit *test)
{
	struct dma_fence *good = ended(test, 0), *bad = ended(test, -ETIMEDOUT);

	KUNIT_EXPECT_FALSE(test, vgpu_fence_failed(good));
	KUNIT_EXPECT_FALSE(test, vgpu_fence_failed(point_of(test, both(test, 0, 0))));
	KUNIT_EXPECT_TRUE(test, vgpu_fence_failed(bad));
	KUNIT_EXPECT_TRUE(test, vgpu_fence_failed(point_of(test, bad)));
	KUNIT_EXPECT_TRUE(test, vgpu_fence_failed(both(test, -EIO, 0)));
	KUNIT_EXPECT_TRUE(test, vgpu_fence_failed(point_of(test, both(test, 0, -EIO))));
}

static void looking_takes_no_reference(struct kunit *test)
{
	struct dma_fence *point = point_of(test, ended(test, -EIO));

	vgpu_fence_failed(point);
	KUNIT_EXPECT_EQ(test, kref_read(&point->refcount), 1);
}

static struct kunit_case fence_cases[] = {
	KUNIT_CASE(carries_its_error),
	KUNIT_CASE(failure_is_found_in_containers),
	KUNIT_CASE(looking_takes_no_reference),
	{},
};

static struct kunit_suite fence_suite = {
	.name = "vgpu_fence",
	.test_cases = fence_cases,
};

kunit_test_suite(fence_suite);
