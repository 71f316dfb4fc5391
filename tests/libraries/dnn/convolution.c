// SPDX-License-Identifier: MIT
/* Convolutions of small whole numbers, which are exact, through the older calls and the backend API. */
#include <math.h>
#include <sys/resource.h>

#include "tensors.h"

enum {
	X,
	W,
	Y,
};

struct layer {
	int x[5], w[5], pads[3], strides[3], dilations[3];
	cudnnConvolutionMode_t mode;
};

static const struct layer layers[] = {
	{ { 2, 3, 7, 6 }, { 4, 3, 3, 3 }, { 1, 1 }, { 1, 1 }, { 1, 1 }, CUDNN_CROSS_CORRELATION },
	{ { 2, 8, 9, 8 }, { 8, 4, 3, 2 }, { 2, 0 }, { 2, 3 }, { 2, 1 }, CUDNN_CROSS_CORRELATION },
	{ { 1, 2, 6, 7 }, { 3, 2, 2, 3 }, { 0, 3 }, { 1, 2 }, { 1, 1 }, CUDNN_CONVOLUTION },
	{ { 1, 2, 4, 5, 6 },
	  { 2, 2, 2, 3, 2 },
	  { 1, 0, 1 },
	  { 2, 1, 1 },
	  { 1, 1, 2 },
	  CUDNN_CROSS_CORRELATION },
	/* Its patches are laid out in several pieces. */
	{ { 1, 16, 50, 50 },
	  { 2, 16, 3, 3 },
	  { 1, 1 },
	  { 1, 1 },
	  { 1, 1 },
	  CUDNN_CROSS_CORRELATION },
};

struct problem {
	const struct layer *layer;
	struct tensor tensors[3];
	cudnnFilterDescriptor_t filter;
	cudnnConvolutionDescriptor_t convolution;
	cudnnDataType_t sum_type;
};

static struct problem set_up(const struct layer *layer, struct type type,
			     cudnnTensorFormat_t format)
{
	struct problem problem = {
		layer, { make_tensor(type, format, layer->x), make_tensor(type, format, layer->w) }
	};
	int rank = problem.tensors[X].rank, lengths[5] = {};

	problem.sum_type = type.theirs == CUDNN_DATA_DOUBLE ? CUDNN_DATA_DOUBLE : CUDNN_DATA_FLOAT;
	MUST(cudnnCreateFilterDescriptor(&problem.filter));
	MUST(cudnnSetFilterNdDescriptor(problem.filter, type.theirs, format, rank, layer->w));
	MUST(cudnnCreateConvolutionDescriptor(&problem.convolution));
	MUST(cudnnSetConvolutionNdDescriptor(problem.convolution, rank - 2, layer->pads,
					     layer->strides, layer->dilations, layer->mode,
					     problem.sum_type));
	MUST(cudnnSetConvolutionGroupCount(problem.convolution, layer->x[1] / layer->w[1]));
	MUST(cudnnSetConvolutionMathType(problem.convolution, CUDNN_FMA_MATH));
	MUST(cudnnGetConvolutionNdForwardOutputDim(
		problem.convolution, problem.tensors[X].descriptor, problem.filter, rank, lengths));
	problem.tensors[Y] = make_tensor(type, format, lengths);
	return problem;
}

/* The next direction starts from small numbers again. */
static void note_result(struct problem *problem, int operand)
{
	struct tensor *tensor = &problem->tensors[operand];

	note_exact(tensor->type.stored, tensor->data, tensor->count, "%s layer %d %c",
		   tensor->type.name, (int)(problem->layer - layers), "xwy"[operand]);
	tensor->data = device_integers(tensor->type.stored, tensor->count, 2);
}

/* Algorithm 0 of each direction sums plain products, and so is exact. */
#define RUN(Name, Short, a, A, b, B, out, OUT)                                                     \
	do {                                                                                       \
		cudnnConvolution##Short##AlgoPerf_t choice;                                        \
		void *work;                                                                        \
		size_t size;                                                                       \
		int count;                                                                         \
                                                                                                   \
		MUST(cudnnGetConvolution##Name##Algorithm_v7(handle, a, b, p.convolution, out, 1,  \
							     &count, &choice));                    \
		EXPECT(count == 1 && !choice.status);                                              \
		MUST(cudnnGetConvolution##Name##WorkspaceSize(handle, a, b, p.convolution, out, 0, \
							      &size));                             \
		MUST(cudaMalloc(&work, size));                                                     \
		MUST(cudnnConvolution##Name(handle, scalar(type, 2), a, p.tensors[A].data, b,      \
					    p.tensors[B].data, p.convolution, 0, work, size,       \
					    scalar(type, -1), out, p.tensors[OUT].data));          \
		note_result(&p, OUT);                                                              \
	} while (0)

RECORDED_CASE(older_calls)
{
	cudnnHandle_t handle = make_handle();

	for (size_t i = 0; i < 2 * ARRAY_SIZE(layers); i++) {
		struct type type = i % 2 ? DOUBLE : FLOAT;
		struct problem p = set_up(&layers[i / 2], type, CUDNN_TENSOR_NCHW);
		cudnnTensorDescriptor_t x = p.tensors[X].descriptor, y = p.tensors[Y].descriptor;

		RUN(Forward, Fwd, x, X, p.filter, W, y, Y);
		RUN(BackwardData, BwdData, p.filter, W, y, Y, x, X);
		RUN(BackwardFilter, BwdFilter, x, X, y, Y, p.filter, W);
	}
}

static long peak_mib(void)
{
	struct rusage usage;

	MUST(getrusage(RUSAGE_SELF, &usage));
	return usage.ru_maxrss >> 10;
}

/* The patches of its one row are 128 MiB, and its tensors are 260 KiB. */
RECORDED_CASE(a_long_filter_takes_little_memory)
{
	static const struct layer layer = {
		{ 1, 1, 1, 33791 }, { 1, 1, 1, 1024 }, { 0 },
		{ 1, 1 },	    { 1, 1 },	       CUDNN_CROSS_CORRELATION
	};
	cudnnHandle_t handle = make_handle();
	struct problem p = set_up(&layer, FLOAT, CUDNN_TENSOR_NCHW);
	const struct tensor *x = &p.tensors[X], *w = &p.tensors[W], *y = &p.tensors[Y];
	const float *signal = to_host(x->data, x->count * sizeof(float));
	const float *taps = to_host(w->data, w->count * sizeof(float)), *result;
	long before = peak_mib();

	MUST(cudnnConvolutionForward(handle, scalar(FLOAT, 1), x->descriptor, x->data, p.filter,
				     w->data, p.convolution, 0, NULL, 0, scalar(FLOAT, 0),
				     y->descriptor, y->data));
	result = to_host(y->data, y->count * sizeof(float));
	EXPECT(!is_replaying() || peak_mib() - before < 64);
	for (int i = 0; i < y->count; i += 85) {
		float sum = 0;

		for (int tap = 0; tap < w->count; tap++)
			sum += signal[i + tap] * taps[tap];
		EXPECT(result[i] == sum);
	}
}

/* Channel c has @value times c + 1 everywhere. */
static void fill_channels(struct tensor *tensor, float value)
{
	float *values = host_integers(CUDA_R_32F, tensor->count, 0);

	for (int i = 0; i < tensor->count; i++)
		values[i] = value * (float)(1 + i / tensor->strides[1] % tensor->lengths[1]);
	tensor->data = to_device(values, tensor->count * sizeof(*values));
}

/* Each of the two groups sums hundredths, over many samples or over a large one. */
RECORDED_CASE(long_filter_gradients_stay_accurate)
{
	static const int shapes[][2] = { { 100001, 1 }, { 3, 100001 } };
	cudnnHandle_t handle = make_handle();

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		const struct layer layer = { { shapes[i][0], 2, 1, shapes[i][1] },
					     { 2, 1, 1, 1 },
					     { 0 },
					     { 1, 1 },
					     { 1, 1 },
					     CUDNN_CROSS_CORRELATION };
		struct problem p = set_up(&layer, FLOAT, CUDNN_TENSOR_NCHW);
		struct tensor *x = &p.tensors[X], *w = &p.tensors[W], *y = &p.tensors[Y];
		const double exact = 0.01 * shapes[i][0] * shapes[i][1];
		const float *sums;

		fill_channels(x, 0.1f);
		fill_channels(y, 0.1f);
		MUST(cudnnConvolutionBackwardFilter(handle, scalar(FLOAT, 1), x->descriptor,
						    x->data, y->descriptor, y->data, p.convolution,
						    0, NULL, 0, scalar(FLOAT, 0), p.filter,
						    w->data));
		sums = to_host(w->data, w->count * sizeof(*sums));
		EXPECT(!is_replaying() || fabs(sums[0] / exact - 1) < 1e-4);
		EXPECT(!is_replaying() || fabs(sums[1] / (4 * exact) - 1) < 1e-4);
	}
}

/* The host cannot write to these, so they are tried only on vgpu. */
RECORDED_CASE(host_results_on_the_device)
{
	cudnnHandle_t handle = make_handle();
	struct problem p = set_up(layers, FLOAT, CUDNN_TENSOR_NCHW);
	cudnnTensorDescriptor_t x = p.tensors[X].descriptor, y = p.tensors[Y].descriptor;
	void *memory = p.tensors[X].data;

	if (!is_replaying())
		return;
	EXPECT(cudnnGetConvolutionForwardWorkspaceSize(handle, x, p.filter, p.convolution, y, 0,
						       memory) == CUDNN_STATUS_BAD_PARAM);
	EXPECT(cudnnGetConvolutionNdForwardOutputDim(p.convolution, x, p.filter, 4, memory) ==
	       CUDNN_STATUS_BAD_PARAM);
}

static cudnnBackendDescriptor_t create(cudnnBackendDescriptorType_t kind)
{
	cudnnBackendDescriptor_t descriptor;

	MUST(cudnnBackendCreateDescriptor(kind, &descriptor));
	return descriptor;
}

#define SET(descriptor, name, type, count, values) \
	MUST(cudnnBackendSetAttribute(descriptor, name, CUDNN_TYPE_##type, count, values))

static void set_integers(cudnnBackendDescriptor_t descriptor, cudnnBackendAttributeName_t name,
			 int count, const int *values)
{
	int64_t wide[5];

	for (int i = 0; i < count; i++)
		wide[i] = values[i];
	SET(descriptor, name, INT64, count, wide);
}

static cudnnBackendDescriptor_t describe_tensor(const struct tensor *tensor, int id)
{
	cudnnBackendDescriptor_t descriptor = create(CUDNN_BACKEND_TENSOR_DESCRIPTOR);

	SET(descriptor, CUDNN_ATTR_TENSOR_DATA_TYPE, DATA_TYPE, 1, &tensor->type.theirs);
	set_integers(descriptor, CUDNN_ATTR_TENSOR_DIMENSIONS, tensor->rank, tensor->lengths);
	set_integers(descriptor, CUDNN_ATTR_TENSOR_STRIDES, tensor->rank, tensor->strides);
	set_integers(descriptor, CUDNN_ATTR_TENSOR_UNIQUE_ID, 1, &id);
	set_integers(descriptor, CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, 1, &(int){ 16 });
	MUST(cudnnBackendFinalize(descriptor));
	return descriptor;
}

static cudnnBackendDescriptor_t describe_operation(const struct problem *problem, int result)
{
	static const struct {
		cudnnBackendDescriptorType_t kind;
		/* Beta, the convolution, w, x and y follow it. */
		cudnnBackendAttributeName_t alpha;
	} directions[] = {
		[X] = { CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
			CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA },
		[W] = { CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR,
			CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_ALPHA },
		[Y] = { CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
			CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA },
	};
	cudnnBackendDescriptor_t operation = create(directions[result].kind);
	cudnnBackendDescriptor_t parts[] = {
		create(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR),
		describe_tensor(&problem->tensors[W], 'w'),
		describe_tensor(&problem->tensors[X], 'x'),
		describe_tensor(&problem->tensors[Y], 'y'),
	};
	const struct layer *layer = problem->layer;
	int rank = problem->tensors[X].rank - 2;

	SET(parts[0], CUDNN_ATTR_CONVOLUTION_COMP_TYPE, DATA_TYPE, 1, &problem->sum_type);
	SET(parts[0], CUDNN_ATTR_CONVOLUTION_CONV_MODE, CONVOLUTION_MODE, 1, &layer->mode);
	set_integers(parts[0], CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, 1, &rank);
	set_integers(parts[0], CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, rank, layer->pads);
	set_integers(parts[0], CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, rank, layer->pads);
	set_integers(parts[0], CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, rank, layer->strides);
	set_integers(parts[0], CUDNN_ATTR_CONVOLUTION_DILATIONS, rank, layer->dilations);
	MUST(cudnnBackendFinalize(parts[0]));

	SET(operation, directions[result].alpha, FLOAT, 1, &(float){ 1 });
	SET(operation, directions[result].alpha + 1, FLOAT, 1, &(float){ 0 });
	for (int i = 0; i < 4; i++)
		SET(operation, directions[result].alpha + 2 + i, BACKEND_DESCRIPTOR, 1, &parts[i]);
	MUST(cudnnBackendFinalize(operation));
	return operation;
}

/* The first that the heuristic offers and that can be built, as frameworks do. */
static cudnnBackendDescriptor_t make_plan(cudnnHandle_t handle, cudnnBackendDescriptor_t operation)
{
	cudnnBackendDescriptor_t graph = create(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
	cudnnBackendDescriptor_t heuristic = create(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR),
				 configs[8];
	int64_t count;

	SET(graph, CUDNN_ATTR_OPERATIONGRAPH_HANDLE, HANDLE, 1, &handle);
	SET(graph, CUDNN_ATTR_OPERATIONGRAPH_OPS, BACKEND_DESCRIPTOR, 1, &operation);
	MUST(cudnnBackendFinalize(graph));
	SET(heuristic, CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, BACKEND_DESCRIPTOR, 1, &graph);
	SET(heuristic, CUDNN_ATTR_ENGINEHEUR_MODE, HEUR_MODE, 1,
	    &(cudnnBackendHeurMode_t){ CUDNN_HEUR_MODE_FALLBACK });
	MUST(cudnnBackendFinalize(heuristic));
	for (size_t i = 0; i < ARRAY_SIZE(configs); i++)
		configs[i] = create(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
	MUST(cudnnBackendGetAttribute(heuristic, CUDNN_ATTR_ENGINEHEUR_RESULTS,
				      CUDNN_TYPE_BACKEND_DESCRIPTOR, ARRAY_SIZE(configs), &count,
				      configs));
	for (int64_t i = 0; i < count && i < (int64_t)ARRAY_SIZE(configs); i++) {
		cudnnBackendDescriptor_t plan = create(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);

		SET(plan, CUDNN_ATTR_EXECUTION_PLAN_HANDLE, HANDLE, 1, &handle);
		SET(plan, CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, BACKEND_DESCRIPTOR, 1,
		    &configs[i]);
		if (!cudnnBackendFinalize(plan))
			return plan;
	}
	return NULL;
}

static void run_graph(cudnnHandle_t handle, struct problem *problem, int result)
{
	cudnnBackendDescriptor_t plan = make_plan(handle, describe_operation(problem, result));
	cudnnBackendDescriptor_t pack = create(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
	void *addresses[] = { problem->tensors[Y].data, problem->tensors[X].data,
			      problem->tensors[W].data },
	     *work;
	int64_t size;

	MUST(cudnnBackendGetAttribute(plan, CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE,
				      CUDNN_TYPE_INT64, 1, NULL, &size));
	MUST(cudaMalloc(&work, size));
	set_integers(pack, CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, 3, (int[]){ 'y', 'x', 'w' });
	SET(pack, CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, VOID_PTR, 3, addresses);
	SET(pack, CUDNN_ATTR_VARIANT_PACK_WORKSPACE, VOID_PTR, 1, &work);
	MUST(cudnnBackendFinalize(pack));
	MUST(cudnnBackendExecute(handle, plan, pack));
	note_result(problem, result);
	MUST(cudnnBackendDestroyDescriptor(pack));
	MUST(cudnnBackendDestroyDescriptor(plan));
}

RECORDED_CASE(backend)
{
	const struct type types[] = { FLOAT, HALF, BF16 };
	cudnnHandle_t handle = make_handle();

	for (int i = 0; i < 6; i++) {
		struct problem problem = set_up(&layers[i % 2], types[i / 2],
						i % 3 ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW);

		for (int result = X; result <= Y; result++)
			run_graph(handle, &problem, result);
	}
}

RECORDED_CASE(backend_arguments)
{
	cudnnBackendDescriptor_t tensor = create(CUDNN_BACKEND_TENSOR_DESCRIPTOR), made;
	struct problem problem = set_up(layers, FLOAT, CUDNN_TENSOR_NCHW);
	int64_t values[8] = {}, count;

	NOTE_STATUS(cudnnBackendCreateDescriptor(999, &made));
	NOTE_STATUS(cudnnBackendFinalize(tensor));
	NOTE_STATUS(cudnnBackendFinalize(NULL));
	NOTE_STATUS(cudnnBackendSetAttribute(tensor, CUDNN_ATTR_TENSOR_UNIQUE_ID,
					     CUDNN_TYPE_BOOLEAN, 1, values));
	NOTE_STATUS(cudnnBackendSetAttribute(tensor, CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64,
					     1, NULL));
	NOTE_STATUS(cudnnBackendGetAttribute(tensor, CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64,
					     1, &count, values));
	made = describe_tensor(problem.tensors, 5);
	NOTE_STATUS(cudnnBackendSetAttribute(made, CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, 1,
					     values));
	MUST(cudnnBackendGetAttribute(made, CUDNN_ATTR_TENSOR_STRIDES, CUDNN_TYPE_INT64, 8, &count,
				      values));
	note_bits(values, count * sizeof(values[0]), "strides");
	NOTE_STATUS(cudnnBackendSetAttribute(
		create(CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR),
		CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1,
		&tensor));
	NOTE_STATUS(cudnnBackendExecute(make_handle(), NULL, NULL));
}

RECORDED_CASE(convolution_arguments)
{
	struct problem p = set_up(layers, FLOAT, CUDNN_TENSOR_NCHW);
	cudnnTensorDescriptor_t x = p.tensors[X].descriptor, y = p.tensors[Y].descriptor;
	void *data = device_integers(CUDA_R_32F, 1000, 1);
	cudnnHandle_t handle = make_handle();
	const void *one = scalar(FLOAT, 1);
	int n[4];

#define FORWARD(handle, alpha, x, data_x, algorithm, y)                                  \
	cudnnConvolutionForward(handle, alpha, x, data_x, p.filter, data, p.convolution, \
				algorithm, NULL, 0, one, y, p.tensors[Y].data)

	NOTE_STATUS(FORWARD(NULL, one, x, data, 0, y));
	NOTE_STATUS(FORWARD(handle, NULL, x, data, 0, y));
	NOTE_STATUS(FORWARD(handle, one, NULL, data, 0, y));
	NOTE_STATUS(FORWARD(handle, one, x, NULL, 0, y));
	NOTE_STATUS(FORWARD(handle, one, x, data, 99, y));
	NOTE_STATUS(FORWARD(handle, one, y, data, 0, y));
	NOTE_STATUS(FORWARD(handle, one, x, data, 0, x));
	MUST(cudnnGetConvolution2dForwardOutputDim(p.convolution, x, p.filter, n, n + 1, n + 2,
						   n + 3));
	note_bits(n, sizeof(n), "lengths");
	NOTE_STATUS(cudnnGetConvolution2dForwardOutputDim(p.convolution, y, p.filter, n, n + 1,
							  n + 2, n + 3));
	NOTE_STATUS(cudnnSetConvolutionGroupCount(p.convolution, 0));
	NOTE_STATUS(cudnnSetConvolutionMathType(p.convolution, 9));
	NOTE_STATUS(cudnnSetConvolution2dDescriptor(p.convolution, -1, 0, 1, 1, 1, 1,
						    CUDNN_CONVOLUTION, CUDNN_DATA_FLOAT));
	NOTE_STATUS(cudnnSetConvolution2dDescriptor(p.convolution, 0, 0, 0, 1, 1, 1,
						    CUDNN_CONVOLUTION, CUDNN_DATA_FLOAT));
	NOTE_STATUS(cudnnSetConvolution2dDescriptor(p.convolution, 0, 0, 1, 1, 1, 1, 5,
						    CUDNN_DATA_FLOAT));
	NOTE_STATUS(cudnnDestroyConvolutionDescriptor(p.convolution));
}
