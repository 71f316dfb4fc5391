// SPDX-License-Identifier: MIT
#include <math.h>

#include "normalize.h"

static const struct blend replace = { 1, 0 };

/* A packed tensor as [sample][set][member], where each set has statistics of its own. */
struct sets {
	bool is_double;
	int64_t samples, count, members;
};

#define for_each_member(i, sets, set)                                               \
	for (int64_t first = (set) * (sets).members, left = (sets).samples; left--; \
	     first += (sets).count * (sets).members)                                \
		for (int64_t i = first; i < first + (sets).members; i++)

static struct sets sets_of(const struct normalization *job)
{
	int64_t samples = job->x_shape.lengths[0], count = count_elements(&job->each);

	return (struct sets){ job->each.type == CUDNN_DATA_DOUBLE, samples, count,
			      count_elements(&job->x_shape) / samples / count };
}

static double get(struct sets sets, const void *array, int64_t index)
{
	return sets.is_double ? ((const double *)array)[index] : ((const float *)array)[index];
}

static void put(struct sets sets, void *array, int64_t index, double value)
{
	if (sets.is_double)
		((double *)array)[index] = value;
	else
		((float *)array)[index] = (float)value;
}

struct moments {
	double mean, variance;
};

static struct moments measure(struct sets sets, const void *x, int64_t set)
{
	double size = (double)(sets.samples * sets.members), sum = 0, squares = 0;

	for_each_member(i, sets, set)
		sum += get(sets, x, i);
	for_each_member(i, sets, set)
		squares += pow(get(sets, x, i) - sum / size, 2);
	return (struct moments){ sum / size, squares / size };
}

static void forward(struct vlib_op *op, const struct normalization *job, const void *x,
		    const struct moments *moments)
{
	const void *scale = read_tensor(op, "the scale", &job->each, job->scale);
	const void *bias = read_tensor(op, "the bias", &job->each, job->bias);
	void *y = room_for(op, &job->out_shape);
	struct sets sets = sets_of(job);

	for (int64_t set = 0; set < sets.count; set++) {
		double slope = get(sets, scale, set) / sqrt(moments[set].variance + job->epsilon);

		for_each_member(i, sets, set)
			put(sets, y, i,
			    (get(sets, x, i) - moments[set].mean) * slope + get(sets, bias, set));
	}
	write_tensor(op, "y", &job->out_shape, job->out, y, job->blend);
}

void run_inference(struct vlib_op *op, const void *arguments)
{
	const struct normalization *job = arguments;
	const void *mean = read_tensor(op, "the mean", &job->each, job->running_mean);
	const void *variance = read_tensor(op, "the variance", &job->each, job->running_variance);
	struct sets sets = sets_of(job);
	struct moments *moments = vlib_scratch(op, sets.count, sizeof(*moments));

	for (int64_t set = 0; set < sets.count; set++)
		moments[set] = (struct moments){ get(sets, mean, set), get(sets, variance, set) };
	forward(op, job, read_tensor(op, "x", &job->x_shape, job->x), moments);
}

void run_training(struct vlib_op *op, const void *arguments)
{
	const struct normalization *job = arguments;
	const struct blend average = { job->momentum, 1 - job->momentum };
	const void *x = read_tensor(op, "x", &job->x_shape, job->x);
	void *mean = room_for(op, &job->each), *factor = room_for(op, &job->each);
	void *variance = room_for(op, &job->each);
	struct sets sets = sets_of(job);
	struct moments *moments = vlib_scratch(op, sets.count, sizeof(*moments));
	double size = (double)(sets.samples * sets.members);

	for (int64_t set = 0; set < sets.count; set++) {
		moments[set] = measure(sets, x, set);
		put(sets, mean, set, moments[set].mean);
		put(sets, factor, set, 1 / sqrt(moments[set].variance + job->epsilon));
		/* The running one estimates the whole population's. */
		put(sets, variance, set, moments[set].variance * size / (size - 1));
	}
	forward(op, job, x, moments);
	if (job->saved_mean)
		write_tensor(op, "the saved mean", &job->each, job->saved_mean, mean, replace);
	if (job->saved_factor)
		write_tensor(op, "the saved factor", &job->each, job->saved_factor, factor,
			     replace);
	if (job->running_mean)
		write_tensor(op, "the running mean", &job->each, job->running_mean, mean, average);
	if (job->running_variance)
		write_tensor(op, "the running variance", &job->each, job->running_variance,
			     variance, average);
}

void run_backward(struct vlib_op *op, const void *arguments)
{
	const struct normalization *job = arguments;
	const void *x = read_tensor(op, "x", &job->x_shape, job->x);
	const void *dy = read_tensor(op, "dy", &job->dy_shape, job->dy);
	const void *scale = read_tensor(op, "the scale", &job->each, job->scale);
	void *dscale = room_for(op, &job->each), *dbias = room_for(op, &job->each);
	void *dx = room_for(op, &job->out_shape);
	const void *means = NULL, *factors = NULL;
	struct sets sets = sets_of(job);
	double size = (double)(sets.samples * sets.members);

	if (job->saved_mean && job->saved_factor) {
		means = read_tensor(op, "the saved mean", &job->each, job->saved_mean);
		factors = read_tensor(op, "the saved factor", &job->each, job->saved_factor);
	}
	for (int64_t set = 0; set < sets.count; set++) {
		struct moments moments = means ? (struct moments){ get(sets, means, set) } :
						 measure(sets, x, set);
		double factor = means ? get(sets, factors, set) :
					1 / sqrt(moments.variance + job->epsilon);
		double sum = 0, weighted = 0, slope = factor * get(sets, scale, set);

		for_each_member(i, sets, set) {
			sum += get(sets, dy, i);
			weighted += get(sets, dy, i) * (get(sets, x, i) - moments.mean) * factor;
		}
		for_each_member(i, sets, set)
			put(sets, dx, i,
			    slope * (get(sets, dy, i) -
				     (sum + weighted * (get(sets, x, i) - moments.mean) * factor) /
					     size));
		put(sets, dbias, set, sum);
		put(sets, dscale, set, weighted);
	}
	write_tensor(op, "dx", &job->out_shape, job->out, dx, job->blend);
	write_tensor(op, "dscale", &job->each, job->dscale, dscale, job->parameter_blend);
	write_tensor(op, "dbias", &job->each, job->dbias, dbias, job->parameter_blend);
}
