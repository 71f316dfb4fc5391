// SPDX-License-Identifier: MIT
/* cuFFT's handles, which are small numbers, and their settings. */
#include <pthread.h>
#include <stdlib.h>

#include "fft.h"

/* Handle n is at n - 1. Places that are free form a list, through the same numbers. */
static struct {
	pthread_mutex_t lock;
	struct place {
		struct plan plan;
		cufftHandle next_free;
	} *places;
	int count, capacity;
	cufftHandle first_free;
} table = { PTHREAD_MUTEX_INITIALIZER };

cufftResult plan_get(const char *call, cufftHandle handle, struct plan *plan)
{
	pthread_mutex_lock(&table.lock);
	*plan = handle > 0 && handle <= table.count ? table.places[handle - 1].plan :
						      (struct plan){};
	pthread_mutex_unlock(&table.lock);
	return plan->exists ? CUFFT_SUCCESS :
			      vlib_refuse(call, CUFFT_INVALID_PLAN, "that is no plan");
}

cufftResult plan_get_made(const char *call, cufftHandle handle, struct plan *plan)
{
	cufftResult result = plan_get(call, handle, plan);

	if (!result && !plan->is_made)
		return vlib_refuse(call, CUFFT_INVALID_PLAN, "the handle has no plan yet");
	return result;
}

void plan_set(cufftHandle handle, const struct plan *plan)
{
	struct place *place;

	pthread_mutex_lock(&table.lock);
	place = &table.places[handle - 1];
	if (place->plan.exists) {
		*place = (struct place){ *plan, table.first_free };
		if (!plan->exists)
			table.first_free = handle;
	}
	pthread_mutex_unlock(&table.lock);
}

static cufftHandle take_place(void)
{
	cufftHandle handle = table.first_free;

	if (handle) {
		table.first_free = table.places[handle - 1].next_free;
		return handle;
	}
	if (table.count == table.capacity) {
		int capacity = 2 * table.capacity + 8;
		struct place *larger = reallocarray(table.places, capacity, sizeof(*larger));

		if (!larger)
			return 0;
		table.places = larger;
		table.capacity = capacity;
	}
	return ++table.count;
}

cufftResult cufftCreate(cufftHandle *plan)
{
	if (!plan)
		return vlib_refuse(__func__, CUFFT_INVALID_VALUE, "plan is NULL");
	if (!VLIB_CAN_WRITE(__func__, plan))
		return CUFFT_INVALID_VALUE;
	if (vlib_start(__func__))
		return CUFFT_SETUP_FAILED;
	pthread_mutex_lock(&table.lock);
	*plan = take_place();
	if (*plan)
		table.places[*plan - 1].plan = (struct plan){ .exists = true };
	pthread_mutex_unlock(&table.lock);
	return *plan ? CUFFT_SUCCESS : CUFFT_ALLOC_FAILED;
}

cufftResult cufftDestroy(cufftHandle handle)
{
	struct plan plan;
	cufftResult result = plan_get(__func__, handle, &plan);

	if (!result)
		plan_set(handle, &(struct plan){});
	return result;
}

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream)
{
	struct plan plan;
	cufftResult result = plan_get(__func__, handle, &plan);

	plan.stream = stream;
	if (!result)
		plan_set(handle, &plan);
	return result;
}

/* The work is done in the host's memory, so a plan needs no work area, whoever would provide it. */

cufftResult cufftSetAutoAllocation(cufftHandle handle, int automatic)
{
	return plan_get(__func__, handle, &(struct plan){});
}

cufftResult cufftSetWorkArea(cufftHandle handle, void *area)
{
	return plan_get(__func__, handle, &(struct plan){});
}

cufftResult cufftGetSize(cufftHandle handle, size_t *work)
{
	struct plan plan;
	cufftResult result = plan_get_made(__func__, handle, &plan);

	if (result)
		return result;
	if (!work)
		return vlib_refuse(__func__, CUFFT_INVALID_VALUE, "the size's place is NULL");
	if (!VLIB_CAN_WRITE(__func__, work))
		return CUFFT_INVALID_VALUE;
	for (int i = 0; i < (plan.nr_devices ?: 1); i++)
		work[i] = 0;
	return CUFFT_SUCCESS;
}

/* CUDA 12 has cuFFT 11, of which the last is 11.4. */
cufftResult cufftGetProperty(libraryPropertyType property, int *value)
{
	const int parts[] = { vlib_soversion, vlib_soversion == 11 ? 4 : CUFFT_VER_MINOR, 0 };

	if (!value)
		return vlib_refuse(__func__, CUFFT_INVALID_VALUE, "value is NULL");
	if ((unsigned int)property >= ARRAY_SIZE(parts))
		return vlib_refuse(__func__, CUFFT_INVALID_TYPE, "there is no such property");
	if (!VLIB_CAN_WRITE(__func__, value))
		return CUFFT_INVALID_VALUE;
	*value = parts[property];
	return CUFFT_SUCCESS;
}

cufftResult cufftGetVersion(int *version)
{
	if (!VLIB_CAN_WRITE(__func__, version))
		return CUFFT_INVALID_VALUE;
	if (version)
		*version = vlib_soversion == 11 ? 11400 : CUFFT_VERSION;
	return CUFFT_SUCCESS;
}
