// SPDX-License-Identifier: MIT
/* Entries for streams, events, callbacks and capture. */
#include "fixtures.h"

static void show_new_stream(void)
{
	CUstream made = POINTER(result_of("stream"));
	unsigned int set = 0;
	int priority = 0;

	cuStreamGetFlags(made, &set);
	cuStreamGetPriority(made, &priority);
	say(" flags=%u priority=%d", set, priority);
	cuStreamDestroy(made);
}

static word queried_stream(void)
{
	return ARG("stream", stream_arg(), own_stream());
}

ENTRY("cudaStreamCreate", show_new_stream, out_handle("stream"));
ENTRY("cudaStreamCreateWithFlags cuStreamCreate", show_new_stream, out_handle("stream"),
      flags("flags", 0, 2));
ENTRY("cudaStreamCreateWithPriority cuStreamCreateWithPriority", show_new_stream,
      out_handle("stream"), flags("flags", 0, 2), ARG("priority", -1, 0, 99));
ENTRY("cudaStreamDestroy cuStreamDestroy_v2 ~cuStreamDestroy", NULL,
      ARG("stream", given_up(own_stream()), NULL, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD));
ENTRY("cudaStreamSynchronize cuStreamSynchronize cudaStreamQuery cuStreamQuery", NULL,
      stream_arg());
ENTRY("cudaStreamGetFlags cuStreamGetFlags cudaStreamGetPriority cuStreamGetPriority "
      "cudaStreamGetDevice cuStreamGetDevice cudaStreamIsCapturing cuStreamIsCapturing",
      NULL, queried_stream(), out_int("value"));
ENTRY("cudaStreamGetId cuStreamGetId", NULL, stream_arg(), out_any("id"));
ENTRY("cuStreamGetCtx", NULL, stream_arg(), out_handle("context"));
ENTRY("cuStreamGetCtx_v2", NULL, stream_arg(), out_handle("context"), out_handle("green"));

static cudaLaunchAttribute *attribute;

static void show_stream_attribute(void)
{
	cudaLaunchAttributeValue value = {};

	say(" get=%d,", cudaStreamGetAttribute(POINTER(own_stream()), attribute->id, &value));
	show_attribute(&value);
}

static word attribute_id(void)
{
	attribute = POINTER(launch_attribute());
	return attribute->id;
}

static word tuned_stream(void)
{
	cudaLaunchAttributeValue value = { .priority = 3 };
	cudaStream_t made = NULL;

	MUST(cudaStreamCreate(&made));
	MUST(cudaStreamSetAttribute(made, cudaLaunchAttributeSynchronizationPolicy, &value));
	return OWN("tuned_stream", cuStreamDestroy, made);
}

static void show_copied_attributes(void)
{
	for (int id = 3; id <= 8; id += 5) {
		attribute = POINTER(NEW(cudaLaunchAttribute, id));
		show_stream_attribute();
	}
}

ENTRY("cudaStreamSetAttribute cuStreamSetAttribute", show_stream_attribute, own_stream(),
      attribute_id(), or_null("value", (word)&attribute->val));
ENTRY("cudaStreamGetAttribute cuStreamGetAttribute", NULL, queried_stream(),
      range("attribute", 8, -1, 18),
      output("value", sizeof(cudaLaunchAttributeValue), show_attribute));
ENTRY("cudaStreamCopyAttributes cuStreamCopyAttributes", show_copied_attributes, own_stream(),
      ARG("src", tuned_stream(), NULL, own_stream()));

ENTRY("cudaLaunchHostFunc cuLaunchHostFunc", count_host_calls, stream_arg(), host_function(), 0);
ENTRY("cudaStreamAddCallback cuStreamAddCallback", count_host_calls, stream_arg(), host_function(),
      0, flags("flags", 0, 1));

static word event_arg(const char *label, const char *name)
{
	return ARG(label, new_event(name, 0, true), NULL, event(),
		   new_event("untimed", CU_EVENT_DISABLE_TIMING, true));
}

ENTRY("cudaEventCreate", NULL, out_handle("event"));
ENTRY("cudaEventCreateWithFlags cuEventCreate", NULL, out_handle("event"), range("flags", 0, 1, 8));
ENTRY("cudaEventDestroy cuEventDestroy_v2 ~cuEventDestroy", NULL,
      given_up(event_arg("event", "end")));
ENTRY("cudaEventRecord cuEventRecord", NULL, event_arg("event", "end"), stream_arg());
ENTRY("cudaEventRecordWithFlags cuEventRecordWithFlags", NULL, event_arg("event", "end"),
      stream_arg(), flags("flags", 0, 2));
ENTRY("cudaEventQuery cuEventQuery cudaEventSynchronize cuEventSynchronize", NULL,
      event_arg("event", "end"));
ENTRY("cudaEventElapsedTime ~cudaEventElapsedTime_v2@12 cuEventElapsedTime_v2 ~cuEventElapsedTime",
      NULL, out_any("time"), event_arg("start", "start"), event_arg("end", "end"));
ENTRY("cudaStreamWaitEvent cuStreamWaitEvent", NULL, stream_arg(), event_arg("event", "end"),
      flags("flags", 0, 2));

/* In relaxed mode, so that it forbids nothing. It has captured one fill, "captured". */
static word capturing(void)
{
	const CUgraphNode *last = NULL;
	CUstreamCaptureStatus status;
	CUstream made = NULL;
	size_t count;

	if (owned("capturing"))
		return owned("capturing");
	MUST(cuStreamCreate(&made, CU_STREAM_NON_BLOCKING));
	MUST(cuStreamBeginCapture(made, CU_STREAM_CAPTURE_MODE_RELAXED));
	MUST(cuMemsetD8Async(device(), 1, 4, made));
	MUST(cuStreamGetCaptureInfo(made, &status, NULL, NULL, &last, NULL, &count));
	named("captured", last ? (word)*last : 0);
	return OWN("capturing", cuStreamDestroy, made);
}

static word capturing_arg(void)
{
	return ARG("stream", capturing(), NULL, shared.stream);
}

static word mode(void)
{
	return range("mode", CU_STREAM_CAPTURE_MODE_GLOBAL, -1, 3);
}

static word edge_data(void)
{
	return ARG("edges", NULL, NEW(CUgraphEdgeData, 0), NEW(CUgraphEdgeData, .type = 9));
}

static word captured_nodes(void)
{
	return or_null("dependencies",
		       NEW(word, ARG("node", owned("captured"), NULL, (graph(), owned("first")))));
}

static void show_dependencies(void)
{
	const CUgraphNode *last;
	CUstreamCaptureStatus status = 0;
	size_t count = 0;

	cuStreamGetCaptureInfo(POINTER(capturing()), &status, NULL, NULL, &last, NULL, &count);
	say(" status=%d count=%zu", status, count);
}

ENTRY("cudaStreamBeginCapture cuStreamBeginCapture_v2", NULL,
      ARG("stream", stream_arg(), capturing()), mode());
ENTRY("~cuStreamBeginCapture", NULL, stream_arg());
ENTRY("cudaStreamBeginCaptureToGraph cuStreamBeginCaptureToGraph", NULL,
      is_per_thread_call() ? 0 : ARG("stream", shared.stream, NULL), or_null("graph", graph()),
      or_null("dependencies", NEW(word, or_null("node", owned("first")))), edge_data(),
      ARG("count", 1, 0), mode());
ENTRY("cudaStreamEndCapture cuStreamEndCapture", NULL, capturing_arg(), out_handle("graph"));
ENTRY("cudaThreadExchangeStreamCaptureMode cuThreadExchangeStreamCaptureMode", NULL,
      in_out("old", (unsigned int)mode()));
ENTRY("cudaStreamUpdateCaptureDependencies ~cudaStreamUpdateCaptureDependencies_v2@12 "
      "cuStreamUpdateCaptureDependencies_v2",
      show_dependencies, capturing_arg(), captured_nodes(), edge_data(), ARG("count", 1, 0),
      flags("flags", 1, 2));
ENTRY("cudaStreamUpdateCaptureDependencies@12 cuStreamUpdateCaptureDependencies", show_dependencies,
      capturing_arg(), captured_nodes(), ARG("count", 1, 0), flags("flags", 1, 2));
ENTRY("cudaStreamGetCaptureInfo ~cudaStreamGetCaptureInfo_v3@12 cuStreamGetCaptureInfo_v3", NULL,
      capturing_arg(), out_int("status"), out_any("id"), out_handle("graph"), out_handle("nodes"),
      out_handle("edges"), out_size("count"));
ENTRY("cudaStreamGetCaptureInfo_v2@12 cuStreamGetCaptureInfo_v2", NULL, capturing_arg(),
      out_int("status"), out_any("id"), out_handle("graph"), out_handle("nodes"),
      out_size("count"));
ENTRY("cudaStreamGetCaptureInfo@12 cuStreamGetCaptureInfo", NULL, capturing_arg(),
      out_int("status"), out_any("id"));
