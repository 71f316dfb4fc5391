// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The list of observers, and what they are told and asked before each instruction. */
#include "views.h"

static bool schedules(const struct vgpu_observer *observer)
{
	return observer->pick || observer->drive;
}

static bool suspends(const struct vgpu_observer *observer)
{
	return observer->suspend || observer->suspend_after_step;
}

static const char *conflict(const struct vgpu_observer *a, const struct vgpu_observer *b)
{
	if (a != b && schedules(a) && schedules(b))
		return "only one observer can pick or drive warps";
	if (a != b && suspends(a) && suspends(b))
		return "only one observer can suspend warps";
	if ((a->drive && suspends(b)) || (b->drive && suspends(a)))
		return "no observer can suspend warps while one drives them";
	return NULL;
}

const char *vgpu_observer_attach(struct vgpu_observer **list, struct vgpu_observer *observer)
{
	const char *problem = conflict(observer, observer);

	for (; *list && !problem; list = &(*list)->next)
		problem = *list == observer ? "the observer is already attached" :
					      conflict(*list, observer);
	if (!problem) {
		observer->next = NULL;
		*list = observer;
	}
	return problem;
}

static bool suspend(struct vgpu_gang *gang, struct vgpu_suspended_step step)
{
	gang->suspended = step;
	gang->state = VGPU_GANG_SUSPENDED;
	return false;
}

bool vgpu_announce(struct vgpu_gang *gang, const struct vgpu_op *op, bool in_transaction)
{
	struct vgpu_observer *list = vgpu_observers(gang->sm->launch), *asked;
	struct vgpu_suspended_step held = { .op = op, .in_transaction = in_transaction };
	/* A transaction that went stale meanwhile resumes somewhere else. */
	bool resumes = gang->suspended.op == op;
	struct vgpu_access_view access;
	struct vgpu_step_view step;
	struct vgpu_warp_view warp;

	gang->suspended.op = NULL;
	if (resumes && gang->suspended.was_shown)
		return true;
	warp = vgpu_view_warp(gang);
	step = vgpu_view_step(gang, op, in_transaction, &access);

	asked = resumes ? NULL : vgpu_observer_with(list, suspend);
	if (asked)
		held.scope = asked->suspend(asked, &warp, &step);
	if (held.scope)
		return suspend(gang, held);

	for_each_observer(observer, list)
		if (observer->step)
			observer->step(observer, &warp, &step);

	asked = vgpu_observer_with(list, suspend_after_step);
	if (!asked || !asked->suspend_after_step(asked, &warp, &step))
		return true;
	held.scope = VGPU_SUSPEND_CONTEXT;
	held.was_shown = true;
	return suspend(gang, held);
}
