// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * The paths of a gang that are not executing.
 *
 * The ready path with the lowest key goes first, so paths that are ahead wait for the others to
 * catch up, and merge with them. A path that yields steps aside until no path is ready, which lets
 * the holder of a lock go on while the rest of its warp spins.
 */
#include "gang.h"

static void add_path(struct vgpu_gang *gang, const union vgpu_mask *mask, u64 key,
		     enum vgpu_path_state state, bool granted)
{
	struct vgpu_path *path = gang->paths, *end = path + gang->nr_paths;

	if (state == VGPU_PATH_READY && key < gang->next_key)
		gang->next_key = key;
	for (; path < end; path++) {
		if (path->key == key && path->state == state && path->granted == granted) {
			vgpu_mask_add(&path->mask, mask);
			return;
		}
	}
	path->mask = *mask;
	path->key = key;
	path->state = state;
	path->granted = granted;
	gang->nr_paths++;
}

/* The last path takes its place. */
static void remove_path(struct vgpu_gang *gang, struct vgpu_path *path)
{
	struct vgpu_path *last = &gang->paths[--gang->nr_paths];

	if (path != last)
		*path = *last;
}

/**
 * vgpu_path_park() - Set lanes aside, with any others that are at the same place
 * @gang: The gang.
 * @mask: The lanes, which belong to no parked path.
 * @key: Where they go on.
 * @state: What they wait for.
 */
void vgpu_path_park(struct vgpu_gang *gang, const union vgpu_mask *mask, u64 key,
		    enum vgpu_path_state state)
{
	add_path(gang, mask, key, state, false);
}

/**
 * vgpu_path_grant() - End the wait of lanes at a barrier or an instruction with a mask
 * @gang: The gang.
 * @lanes: Any that do not wait so are ignored.
 */
void vgpu_path_grant(struct vgpu_gang *gang, const union vgpu_mask *lanes)
{
	for (u32 i = gang->nr_paths; i--;) {
		struct vgpu_path *path = &gang->paths[i];
		union vgpu_mask freed;
		u64 key = path->key;

		if (path->state != VGPU_PATH_AT_BARRIER && path->state != VGPU_PATH_AT_WARP_SYNC)
			continue;
		for (size_t n = 0; n < ARRAY_SIZE(freed.word); n++)
			freed.word[n] = path->mask.word[n] & lanes->word[n];
		if (!vgpu_mask_any(&freed))
			continue;
		vgpu_mask_remove(&path->mask, &freed);
		if (!vgpu_mask_any(&path->mask))
			remove_path(gang, path);
		add_path(gang, &freed, key, VGPU_PATH_READY, true);
		if (gang->state == VGPU_GANG_BLOCKED)
			gang->state = VGPU_GANG_RUNNING;
	}
}

/* With no path ready: says why, and readies those that yielded for the gang's next turn. */
static void stall(struct vgpu_gang *gang)
{
	gang->state = gang->nr_paths ? VGPU_GANG_BLOCKED : VGPU_GANG_DONE;
	for (u32 i = 0; i < gang->nr_paths; i++) {
		if (gang->paths[i].state == VGPU_PATH_YIELDED) {
			gang->paths[i].state = VGPU_PATH_READY;
			gang->state = VGPU_GANG_YIELDED;
		}
	}
}

/**
 * vgpu_path_resume() - Park the current path, if there is one, and take up the first
 * @gang: The gang.
 *
 * Return: False if none is ready; the gang's state then says why.
 */
bool vgpu_path_resume(struct vgpu_gang *gang)
{
	struct vgpu_path *first = NULL;
	u64 second = VGPU_KEY_NONE;
	bool was_diverged = gang->diverged;

	if (gang->key != VGPU_KEY_NONE)
		vgpu_path_park(gang, &gang->active, gang->key, VGPU_PATH_READY);
	for (struct vgpu_path *path = gang->paths; path < gang->paths + gang->nr_paths; path++) {
		if (path->state != VGPU_PATH_READY)
			continue;
		if (!first || path->key < first->key) {
			second = first ? first->key : second;
			first = path;
		} else if (path->key < second) {
			second = path->key;
		}
	}
	gang->next_key = second;
	if (!first) {
		gang->key = VGPU_KEY_NONE;
		stall(gang);
		return false;
	}
	gang->active = first->mask;
	gang->key = first->key;
	gang->granted = first->granted;
	remove_path(gang, first);
	/* Lanes that have all come together again were not waiting for each other. */
	if (was_diverged && !gang->nr_paths)
		gang->spin = 0;
	return true;
}

/**
 * vgpu_path_exit() - End threads, and let those go on that were waiting for them
 * @gang: The gang.
 * @lanes: The threads, which belong to no path.
 */
void vgpu_path_exit(struct vgpu_gang *gang, const union vgpu_mask *lanes)
{
	vgpu_mask_remove(&gang->alive, lanes);
	if (gang->alone && !vgpu_mask_any(&gang->alive))
		return;
	if (vgpu_mask_any(&gang->at_warp_sync))
		vgpu_warp_sync_lanes_exited(gang);
	vgpu_barrier_lanes_exited(gang, lanes);
}
