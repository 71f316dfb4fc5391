// SPDX-License-Identifier: MIT
/* Makes the call of a case in its situation, and puts the process back in order for the next. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fixtures.h"
#include "trial.h"

static void in_new_thread(void *(*function)(void *), void *argument)
{
	pthread_t thread;

	must("pthread_create", pthread_create(&thread, NULL, function, argument));
	pthread_join(thread, NULL);
}

static void make_call(void *unused)
{
	int (*last_error)(void) = trial->of->last_error;
	int last;

	if (last_error)
		last_error();
	trial->error = trial->caller(trial->of->call, trial->arguments);
	say("%d", trial->error);
	last = last_error ? last_error() : trial->error;
	if (last != trial->error)
		say(" last=%d", last);
	if (!trial->error)
		show_outputs();
}

/* Whether the stream is free of captures afterwards. */
static bool end_capture(CUstream on)
{
	CUstreamCaptureStatus status = 0;
	CUgraph graph;

	if (!cuStreamIsCapturing(on, &status) && status && !cuStreamEndCapture(on, &graph) &&
	    !owned("graph"))
		cuGraphDestroy(graph);
	return !cuStreamIsCapturing(on, &status) && !status;
}

/* A capture must end in the thread that began it. */
static bool end_captures(void)
{
	bool per_thread = is_per_thread_call() || strstr(trial->of->variant, "PER_THREAD");

	cuCtxSetCurrent(shared.context);
	if (owned("capturing"))
		end_capture(POINTER(owned("capturing")));
	return end_capture(shared.other_stream) & end_capture(shared.stream) &
	       (!per_thread || end_capture(CU_STREAM_PER_THREAD));
}

static void call_under_capture(CUstream on)
{
	CUstreamCaptureStatus status = 0;
	CUgraph graph = NULL;
	size_t nodes = 0;

	MUST(cuStreamBeginCapture(on, CU_STREAM_CAPTURE_MODE_GLOBAL));
	make_call(NULL);
	if (trial->of->spoils_process)
		return;
	cuCtxSetCurrent(shared.context);
	cuStreamIsCapturing(on, &status);
	if (status != CU_STREAM_CAPTURE_STATUS_ACTIVE)
		say(status ? " invalidated" : " ended");
	if (!status || cuStreamEndCapture(on, &graph))
		return;
	cuGraphGetNodes(graph, NULL, &nodes);
	if (nodes)
		say(" nodes=%zu", nodes);
	cuGraphDestroy(graph);
}

static void *call_without_context(void *unused)
{
	CUcontext current = NULL;

	make_call(NULL);
	cuCtxGetCurrent(&current);
	if (current)
		say(" current=%s", name_of((word)current));
	if (!trial->of->spoils_process)
		end_captures();
	return NULL;
}

static void call_in_situation(void)
{
	switch (trial->of->situation) {
	case CAPTURED:
		call_under_capture(is_per_thread_call() ? CU_STREAM_PER_THREAD : shared.stream);
		break;
	case BESIDE_CAPTURE:
		call_under_capture(shared.other_stream);
		break;
	case CALLBACK:
		MUST(cuLaunchHostFunc(shared.other_stream, make_call, NULL));
		cuStreamSynchronize(shared.other_stream);
		break;
	case NO_CONTEXT:
		in_new_thread(call_without_context, NULL);
		break;
	default:
		make_call(NULL);
	}
}

static void clean_up(struct api_case *of)
{
	int error;

	if (!end_captures())
		of->spoils_process = true;
	error = cuCtxSynchronize();
	if (error) {
		say(" then=%d", error);
		of->spoils_process = true;
	}
	if (of->spoils_process)
		return;
	restore_buffers(of->situation == PLAIN && !trial->error);
	destroy_fixtures();
}

/* In a thread of its own, so that nothing which CUDA keeps for a thread is left over. */
static void *run_case(void *argument)
{
	struct api_case *of = argument;

	if (cuda_is_running)
		cuCtxSetCurrent(shared.context);
	if (of->situation != AFTER_FAULT)
		prepare_trial(of);
	call_in_situation();
	if (of->situation == PLAIN && !trial->error && of->after)
		of->after();
	if (of->situation < NO_INIT && !of->spoils_process)
		clean_up(of);
	return NULL;
}

/* Nothing can be made after a fault, so all fixtures are made before it. */
static struct trial **prepare_fault(struct api_case *cases, size_t count, int lane)
{
	struct trial **trials = calloc(count, sizeof(void *));

	for (size_t i = 0; i < count; i++)
		if (cases[i].lane == lane && !cases[i].result[0])
			trials[i] = prepare_trial(&cases[i]);
	trial = NULL;
	cause_fault();
	return trials;
}

void run_lane(struct api_case *cases, size_t count, int lane, unsigned int patience)
{
	struct trial **prepared = NULL;

	for (size_t i = 0; i < count; i++) {
		struct api_case *of = &cases[i];

		if (of->lane != lane || of->result[0])
			continue;
		alarm(20 * patience);
		if (of->situation != NO_INIT && !cuda_is_running)
			start_cuda();
		if (of->situation == AFTER_FAULT && !prepared)
			prepared = prepare_fault(cases, count, lane);
		trial = prepared ? prepared[i] : NULL;

		alarm(patience);
		snprintf(of->result, RESULT_SIZE, "running");
		in_new_thread(run_case, of);
		memcpy(of->result, trial->text, RESULT_SIZE);
		free(trial);
		if (of->spoils_process || (!cuda_is_running && !strcmp(of->name, "cuInit")))
			break;
	}
	free(prepared);
}
