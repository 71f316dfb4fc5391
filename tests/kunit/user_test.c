// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The accounting behind every limit. */

#include <kunit/test.h>

#include "core/vgpu_user.h"

#define MEMORY_SIZE 1000
#define USER_MEMORY 600

struct fixture {
	struct vgpu_ledger ledger;
	struct vgpu_user *alice;
	struct vgpu_user *bob;
};

static int user_init(struct kunit *test)
{
	struct fixture *f = kunit_kzalloc(test, sizeof(*f), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, f);
	vgpu_ledger_init(&f->ledger, MEMORY_SIZE, USER_MEMORY);
	f->alice = vgpu_user_obtain(&f->ledger, KUIDT_INIT(1));
	f->bob = vgpu_user_obtain(&f->ledger, KUIDT_INIT(2));
	KUNIT_ASSERT_TRUE(test, f->alice && f->bob);
	test->priv = f;
	return 0;
}

static void user_exit_test(struct kunit *test)
{
	struct fixture *f = test->priv;

	if (!f)
		return;
	vgpu_user_put(f->alice);
	vgpu_user_put(f->bob);
	KUNIT_EXPECT_TRUE(test, list_empty(&f->ledger.users));
	KUNIT_EXPECT_EQ(test, vgpu_ledger_memory_used(&f->ledger), 0);
}

static void one_record_a_uid(struct kunit *test)
{
	struct fixture *f = test->priv;
	struct vgpu_user *again = vgpu_user_obtain(&f->ledger, KUIDT_INIT(1));

	KUNIT_ASSERT_PTR_EQ(test, again, f->alice);
	KUNIT_EXPECT_PTR_NE(test, f->alice, f->bob);
	vgpu_user_put(again);
}

static void each_limit_is_exact_and_per_user(struct kunit *test)
{
	struct fixture *f = test->priv;

	for (int resource = 0; resource < VGPU_NR_RESOURCES; resource++) {
		u64 limit = f->ledger.user_limit[resource];

		if (resource == VGPU_RESOURCE_PINNED)
			continue;
		KUNIT_EXPECT_EQ(test, vgpu_user_charge(f->alice, resource, limit + 1), -ENOSPC);
		KUNIT_EXPECT_EQ(test, vgpu_user_charge(f->alice, resource, limit), 0);
		KUNIT_EXPECT_EQ(test, vgpu_user_charge(f->alice, resource, 1), -ENOSPC);
		KUNIT_EXPECT_EQ(test, vgpu_user_charge(f->alice, resource, U64_MAX), -ENOSPC);
		KUNIT_EXPECT_EQ(test, vgpu_user_charge(f->bob, resource, 1), 0);
		vgpu_user_uncharge(f->alice, resource, limit);
		vgpu_user_uncharge(f->bob, resource, 1);
	}
}

static void memory_is_limited_for_all_together(struct kunit *test)
{
	const enum vgpu_resource memory = VGPU_RESOURCE_MEMORY;
	const u64 rest = MEMORY_SIZE - USER_MEMORY;
	struct fixture *f = test->priv;

	KUNIT_EXPECT_EQ(test, vgpu_user_charge(f->alice, memory, USER_MEMORY), 0);
	KUNIT_EXPECT_EQ(test, vgpu_user_charge(f->bob, memory, rest + 1), -ENOSPC);
	KUNIT_EXPECT_EQ(test, vgpu_user_charge(f->bob, memory, rest), 0);
	KUNIT_EXPECT_EQ(test, vgpu_ledger_memory_used(&f->ledger), MEMORY_SIZE);
	vgpu_user_uncharge(f->alice, memory, USER_MEMORY);
	vgpu_user_uncharge(f->bob, memory, rest);
}

/* RLIMIT_MEMLOCK can drop below what is already pinned. */
static void lowered_limit_does_not_wrap(struct kunit *test)
{
	const enum vgpu_resource pinned = VGPU_RESOURCE_PINNED;
	struct fixture *f = test->priv;

	KUNIT_EXPECT_EQ(test, vgpu_user_charge_within(f->alice, pinned, 100, 100), 0);
	KUNIT_EXPECT_EQ(test, vgpu_user_charge_within(f->alice, pinned, 1, 50), -ENOSPC);
	vgpu_user_uncharge(f->alice, pinned, 100);
}

static void room_is_all_or_nothing(struct kunit *test)
{
	struct fixture *f = test->priv;
	u32 full = VGPU_QUEUE_JOBS, jobs = 0;

	KUNIT_EXPECT_FALSE(test, vgpu_user_take_room(f->alice, &full, 8));
	KUNIT_EXPECT_FALSE(test, vgpu_user_take_room(f->alice, &jobs, VGPU_USER_JOB_SIZE + 1));
	KUNIT_EXPECT_EQ(test, jobs, 0);
	KUNIT_EXPECT_NULL(test, memchr_inv(f->alice->used, 0, sizeof(f->alice->used)));

	KUNIT_ASSERT_TRUE(test, vgpu_user_take_room(f->alice, &jobs, VGPU_USER_JOB_SIZE));
	KUNIT_EXPECT_FALSE(test, vgpu_user_take_room(f->alice, &jobs, 8));
	KUNIT_EXPECT_EQ(test, jobs, 1);
	vgpu_user_give_room(f->alice, &jobs, VGPU_USER_JOB_SIZE);
	KUNIT_EXPECT_EQ(test, jobs, 0);
}

static struct kunit_case user_cases[] = {
	KUNIT_CASE(one_record_a_uid),
	KUNIT_CASE(each_limit_is_exact_and_per_user),
	KUNIT_CASE(memory_is_limited_for_all_together),
	KUNIT_CASE(lowered_limit_does_not_wrap),
	KUNIT_CASE(room_is_all_or_nothing),
	{},
};

static struct kunit_suite user_suite = {
	.name = "vgpu_user",
	.init = user_init,
	.exit = user_exit_test,
	.test_cases = user_cases,
};

kunit_test_suite(user_suite);
