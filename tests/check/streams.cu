// SPDX-License-Identifier: MIT
/* The order of streams, where the checker could lose track of it. */
#include <semaphore.h>
#include <unistd.h>
#include <vgpu.h>

#include "cases.h"

/* More than a launch's id can tell apart. */
#define MANY 70000

static __global__ void add(int *total)
{
	*total += 1;
}

static __global__ void nothing()
{
}

struct stream {
	cudaStream_t handle;

	stream(unsigned int flags = cudaStreamNonBlocking)
	{
		cudaStreamCreateWithFlags(&handle, flags);
	}
	~stream()
	{
		cudaStreamDestroy(handle);
	}
	operator cudaStream_t() const
	{
		return handle;
	}
};

static sem_t gate;

static void hold(cudaStream_t stream)
{
	sem_init(&gate, 0, 0);
	cudaLaunchHostFunc(stream, [](void *) { sem_wait(&gate); }, nullptr);
}

HOST_CASE(many_launches_pass_a_held_one, "data-race")
{
	stream held, busy;

	hold(held);
	add<<<1, 1, 0, held>>>(out);
	for (int i = 1; i < 65536; i++)
		nothing<<<1, 1, 0, busy>>>();
	add<<<1, 1, 0, bug ? busy : held>>>(out);
	nothing<<<1, 1, 0, busy>>>();
	sem_post(&gate);
}

HOST_CASE(many_launches_are_held, "data-race")
{
	stream held, other;

	hold(held);
	add<<<1, 1, 0, held>>>(out);
	for (int i = 0; i < MANY; i++)
		nothing<<<1, 1, 0, held>>>();
	add<<<1, 1, 0, bug ? other : held>>>(out);
	sem_post(&gate);
}

/* What the host has waited for by the signal is ordered, also for a third stream, and no more. */
HOST_CASE(after_a_user_event, "data-race")
{
	stream waiter, third, worker;
	cudaEvent_t passed;
	vgpuEvent_t user;

	vgpuEventCreateUser(&user);
	cudaEventCreate(&passed);
	vgpuStreamWaitEvent((vgpuStream_t)waiter.handle, user, 0);
	cudaEventRecord(passed, waiter);
	cudaStreamWaitEvent(third, passed);
	add<<<1, 1, 0, third>>>(out);
	add<<<1, 1, 0, worker>>>(out);
	if (bug)
		usleep(50000);
	else
		cudaStreamSynchronize(worker);
	vgpuEventSignal(user);
	vgpuEventDestroy(user);
	cudaEventDestroy(passed);
}

HOST_CASE(after_an_interprocess_event, "data-race")
{
	stream waiter, worker;
	cudaEvent_t event;

	cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming);
	if (bug)
		cudaEventRecord(event, worker);
	add<<<1, 1, 0, worker>>>(out);
	if (!bug)
		cudaEventRecord(event, worker);
	usleep(50000);
	cudaStreamWaitEvent(waiter, event);
	add<<<1, 1, 0, waiter>>>(out);
	cudaStreamSynchronize(waiter);
	cudaEventDestroy(event);
}

static cudaGraphNode_t add_node(cudaGraph_t graph, cudaGraphNode_t *after, int *total)
{
	void *arguments[] = { &total };
	cudaKernelNodeParams params = { (void *)add, 1, 1, 0, arguments };
	cudaGraphNode_t node;

	cudaGraphAddKernelNode(&node, graph, after, !!after, &params);
	return node;
}

static void launch_twice(cudaGraph_t graph, cudaStream_t stream)
{
	cudaGraphExec_t exec;

	cudaGraphInstantiate(&exec, graph);
	cudaGraphLaunch(exec, stream);
	cudaGraphLaunch(exec, stream);
	cudaGraphExecDestroy(exec);
	cudaGraphDestroy(graph);
}

/* The branch is the body of a conditional node, or without @in_body what follows that. */
static void beside_a_conditional(int *out, bool in_body, bool is_ordered)
{
	cudaGraphNodeParams params = { cudaGraphNodeTypeConditional };
	cudaGraphNode_t node;
	stream first, second;
	cudaGraph_t graph;

	cudaGraphCreate(&graph, 0);
	cudaGraphConditionalHandleCreate(&params.conditional.handle, graph, 1,
					 cudaGraphCondAssignDefault);
	params.conditional.type = cudaGraphCondTypeIf;
	params.conditional.size = 1;
	cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params);
	add_node(params.conditional.phGraph_out[0], nullptr, out + !in_body);

	add<<<1, 1, 0, is_ordered ? second : first>>>(out);
	usleep(50000);
	launch_twice(graph, second);
	add<<<1, 1, 0, second>>>(out + in_body);
	add<<<1, 1, 0, second>>>(out + (is_ordered ? !in_body : 2));
}

HOST_CASE(in_a_conditional_node, "data-race")
{
	beside_a_conditional(out, true, !bug);
}

HOST_CASE(after_a_conditional_node, "data-race")
{
	beside_a_conditional(out, false, !bug);
}

HOST_CASE(branches_of_a_graph, "data-race")
{
	cudaGraphNode_t root, branches[2], join;
	cudaGraph_t graph;
	stream only;

	cudaGraphCreate(&graph, 0);
	root = add_node(graph, nullptr, out);
	branches[0] = add_node(graph, &root, out);
	branches[1] = add_node(graph, &root, out + !bug);
	cudaGraphAddEmptyNode(&join, graph, branches, 2);
	add_node(graph, &join, out + 1);

	add<<<1, 1, 0, only>>>(out + 1);
	launch_twice(graph, only);
	add<<<1, 1, 0, only>>>(out);
}

/* A stream that is gone gives order to those that would have waited for it. */
HOST_CASE(after_a_stream_has_ended, "data-race")
{
	for (int i = 0; i < 2; i++) {
		{
			stream brief(i ? cudaStreamNonBlocking : cudaStreamDefault);

			add<<<1, 1, 0, brief>>>(out + i);
			usleep(50000);
		}
		if (!i)
			cudaStreamSynchronize(0);
		else if (!bug)
			cudaDeviceSynchronize();
		add<<<1, 1, 0, stream()>>>(out + i);
	}
}
