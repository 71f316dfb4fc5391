// SPDX-License-Identifier: MIT
/* User objects, through both APIs. */
#include <semaphore.h>
#include <time.h>

#include "calls.h"

static sem_t deaths, go;

static void die(void *semaphore)
{
	sem_post(semaphore);
}

static void stall(void *semaphore)
{
	sem_wait(semaphore);
}

static bool dies_within(long ms)
{
	struct timespec end;

	clock_gettime(CLOCK_REALTIME, &end);
	end.tv_nsec += ms * 1000000;
	end.tv_sec += end.tv_nsec / 1000000000;
	end.tv_nsec %= 1000000000;
	return !sem_timedwait(&deaths, &end);
}

/* A destructor runs on another thread, some time after the last reference has gone. */
static bool dies(void)
{
	return dies_within(20000);
}

static bool lives(void)
{
	return !dies_within(50);
}

static CUuserObject new_object(unsigned int count)
{
	CUuserObject object;

	sem_init(&deaths, 0, 0);
	MUST(cuUserObjectCreate(&object, &deaths, die, count, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
	return object;
}

static void references(void)
{
	CUuserObject object = new_object(2), bad;

	SHOW(cuUserObjectCreate(&bad, &deaths, die, 1, 0));
	SHOW(cuUserObjectCreate(&bad, &deaths, die, 0, 1));
	SHOW(cuUserObjectCreate(&bad, &deaths, NULL, 1, 1));
	SHOW(cuUserObjectRetain(object, 0));
	SHOW(cuUserObjectRetain(NULL, 1));
	SHOW(cuUserObjectRelease(object, 0));
	SHOW(cuUserObjectRetain(object, 2));
	SHOW(cuUserObjectRelease(object, 3));
	SHOW(lives());
	SHOW(cuUserObjectRelease(object, 1));
	SHOW(dies());
}

static void held_by_a_graph(void)
{
	CUuserObject object = new_object(1);

	SHOW(cuGraphRetainUserObject(graph, object, 1, 2));
	SHOW(cuGraphRetainUserObject(NULL, object, 1, 0));
	SHOW(cuGraphRetainUserObject(graph, object, 2, 0));
	SHOW(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
	SHOW(cuGraphReleaseUserObject(graph, object, 0));
	SHOW(cuGraphReleaseUserObject(graph, object, 2));
	SHOW(lives());
	SHOW(cuGraphReleaseUserObject(graph, object, 1));
	SHOW(dies());
}

static void held_by_clones_and_launches(void)
{
	CUDA_HOST_NODE_PARAMS host = { stall, &go };
	CUgraph clone, parent = new_graph();
	CUgraphExec exec;
	CUgraphNode node;

	sem_init(&go, 0, 0);
	MUST(cuGraphAddHostNode(&node, graph, NULL, 0, &host));
	MUST(cuGraphRetainUserObject(graph, new_object(1), 1, CU_GRAPH_USER_OBJECT_MOVE));
	MUST(cuGraphClone(&clone, graph));
	MUST(cuGraphDestroy(graph));
	SHOW(lives());
	MUST(cuGraphAddChildGraphNode(&node, parent, NULL, 0, clone));
	MUST(cuGraphDestroy(clone));
	SHOW(lives());
	exec = instantiate(parent);
	MUST(cuGraphDestroy(parent));
	SHOW(lives());
	MUST(cuGraphLaunch(exec, stream));
	MUST(cuGraphExecDestroy(exec));
	SHOW(lives());
	sem_post(&go);
	MUST(cuCtxSynchronize());
	SHOW(dies());
}

static void in_the_runtime(void)
{
	cudaUserObject_t object;

	sem_init(&deaths, 0, 0);
	SHOW(cudaUserObjectCreate(&object, &deaths, die, 1, 0));
	SHOW(cudaUserObjectCreate(&object, &deaths, die, 1, cudaUserObjectNoDestructorSync));
	SHOW(cudaUserObjectRetain(object, 0));
	SHOW(cudaUserObjectRetain(object, 2));
	SHOW(cudaGraphRetainUserObject(graph, object, 0, 0));
	SHOW(cudaGraphRetainUserObject(graph, object, 2, cudaGraphUserObjectMove));
	SHOW(cudaUserObjectRelease(NULL, 1));
	SHOW(cudaUserObjectRelease(object, 1));
	SHOW(cudaGraphReleaseUserObject(NULL, object, 1));
	SHOW(cudaGraphReleaseUserObject(graph, object, 1));
	SHOW(lives());
	MUST(cudaGraphDestroy(graph));
	SHOW(dies());
}

const struct scene scenes[] = {
	SCENE(references),
	SCENE(held_by_a_graph),
	SCENE(held_by_clones_and_launches),
	SCENE(in_the_runtime),
	{},
};
