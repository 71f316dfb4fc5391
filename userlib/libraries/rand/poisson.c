// SPDX-License-Identifier: MIT
/* Poisson's distribution as a square histogram, for the host API and for curand_discrete(). */
#include <math.h>
#include <stdlib.h>

#include "rand.h"

/* Values that are further from the mean are rarer than one word in 2^32. */
static unsigned int reach(double lambda)
{
	return (unsigned int)(7 * sqrt(lambda)) + 12;
}

static unsigned int first_value(double lambda)
{
	return lambda > reach(lambda) ? (unsigned int)lambda - reach(lambda) : 0;
}

static unsigned int count_columns(double lambda)
{
	return (unsigned int)lambda + reach(lambda) + 1 - first_value(lambda);
}

size_t poisson_table_size(double lambda)
{
	return sizeof(struct poisson_table) +
	       (count_columns(lambda) + 1) * (sizeof(double) + sizeof(unsigned int));
}

/* The next column from @column on that is above the average if @tall, and else below it. */
static unsigned int find(const double *heights, unsigned int length, unsigned int column, bool tall)
{
	while (column < length && (heights[column] >= 1) != tall)
		column++;
	return column;
}

/* Fills each short column up to the average, 1, from a tall one, which becomes its alias. */
static void level(double *heights, unsigned int *aliases, unsigned int length)
{
	unsigned int scan = find(heights, length, 0, false), tall = find(heights, length, 0, true);

	for (unsigned int i = 0; i < length; i++)
		aliases[i] = i;
	for (unsigned int low = scan; low < length && tall < length;) {
		unsigned int giver = tall;

		aliases[low] = giver;
		heights[giver] -= 1 - heights[low];
		if (heights[giver] < 1)
			tall = find(heights, length, giver + 1, true);
		/* A giver that has become short is filled at once if the scan has passed it. */
		if (heights[giver] < 1 && giver < scan)
			low = giver;
		else
			low = scan = find(heights, length, scan + 1, false);
	}
}

void poisson_table_init(struct poisson_table *table, double lambda, const void *place)
{
	unsigned int first = first_value(lambda), length = count_columns(lambda);
	unsigned int *aliases = (unsigned int *)(table->cuts + length + 1);
	const struct poisson_table *placed = place;
	double *heights = table->cuts;
	int sign;

	for (unsigned int i = 0; i < length; i++)
		heights[i] = length * exp((first + i) * log(lambda) - lambda -
					  lgamma_r(first + i + 1, &sign));
	level(heights, aliases, length);
	for (unsigned int i = 0; i < length; i++)
		table->cuts[i] = (i + heights[i]) / length;
	table->cuts[length] = 0;
	aliases[length] = (unsigned int)lambda - first;

	*table = (struct poisson_table){
		.distribution = { .histogram = &placed->histogram,
				  .deviation = sqrt(lambda),
				  .mean = lambda,
				  .method = CURAND_M2 },
		.histogram = { .columns = &placed->columns, .first = first, .length = length },
		.columns = { .cuts = placed->cuts,
			     .aliases = (const unsigned int *)(placed->cuts + length + 1) },
	};
}

curandStatus_t check_lambda(const char *call, double lambda)
{
	if (lambda > 0 && lambda <= MAX_LAMBDA)
		return CURAND_STATUS_SUCCESS;
	return vlib_refuse(call, CURAND_STATUS_OUT_OF_RANGE,
			   "lambda must be above 0 and at most %d", MAX_LAMBDA);
}

curandStatus_t curandCreatePoissonDistribution(double lambda,
					       curandDiscreteDistribution_t *distribution)
{
	curandStatus_t status = check_lambda(__func__, lambda);
	struct poisson_table *table;
	void *place = NULL;
	size_t size;

	if (status)
		return status;
	if (!distribution)
		return vlib_refuse(__func__, CURAND_STATUS_NOT_INITIALIZED,
				   "the result's place is NULL");
	if (!VLIB_CAN_WRITE(__func__, distribution))
		return CURAND_STATUS_OUT_OF_RANGE;
	if (vlib_start(__func__))
		return CURAND_STATUS_INITIALIZATION_FAILED;

	size = poisson_table_size(lambda);
	table = calloc(1, size);
	if (!table || vgpuMalloc(&place, size)) {
		free(table);
		return CURAND_STATUS_ALLOCATION_FAILED;
	}
	poisson_table_init(table, lambda, place);
	if (vgpuMemcpy(place, table, size, vgpuMemcpyHostToDevice)) {
		vgpuFree(place);
		status = CURAND_STATUS_LAUNCH_FAILURE;
	} else {
		*distribution = place;
	}
	free(table);
	return status;
}

curandStatus_t curandDestroyDistribution(curandDiscreteDistribution_t distribution)
{
	if (!distribution || vgpuFree(distribution))
		return vlib_refuse(__func__, CURAND_STATUS_NOT_INITIALIZED,
				   "that is no distribution");
	return CURAND_STATUS_SUCCESS;
}
