// SPDX-License-Identifier: MIT
/* CUDA's error numbers carry no detail, so the detail that libvgpu has goes to standard error. */
#include <ctype.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core.h"

static __thread bool must_explain;

void vcu_explain(void)
{
	must_explain = true;
}

/* With @skip_numbers, texts that differ only in sizes and addresses have one hash. */
static uint64_t hash_text(uint64_t hash, const char *text, bool skip_numbers)
{
	for (; *text; text++) {
		if (skip_numbers && isdigit((unsigned char)*text))
			text += strspn(text, "0123456789abcdefx") - 1;
		else
			hash = (hash ^ (unsigned char)*text) * 0x100000001b3;
	}
	return hash;
}

/* Takes no lock, since a child of fork() gets here too. */
static bool is_new(const char *call, const char *message, bool skip_numbers)
{
	static _Atomic uint64_t seen[2048];
	uint64_t hash =
		hash_text(hash_text(0xcbf29ce484222325, call, false), message, skip_numbers) ?: 1;

	for (size_t i = 0; i < ARRAY_SIZE(seen); i++) {
		uint64_t old = 0;

		if (atomic_compare_exchange_strong(&seen[(hash + i) % ARRAY_SIZE(seen)], &old,
						   hash))
			return true;
		if (old == hash)
			return false;
	}
	return true;
}

/*
 * Some of these may not happen on a real GPU, so the program's own message cannot be expected to
 * help. The others come from a rule that the call breaks, which its arguments do not show.
 */
static bool needs_explaining(const char *call, vgpuError_t error, const char *message)
{
	switch (error) {
	case vgpuErrorInitializationError:
		/* Unlike a fork or a missing cuInit(), a bad variable is ours alone. */
		return strstr(message, "VGPU_");
	case vgpuErrorInvalidContext:
		/* Programs use the calls on contexts to learn whether they have one. */
		return strncmp(call, "cuCtx", strlen("cuCtx"));
	case vgpuErrorNoDevice:
	case vgpuErrorInvalidKernelImage:
	case vgpuErrorNoKernelImageForDevice:
	case vgpuErrorInvalidPtx:
	case vgpuErrorUnsupportedPtxVersion:
	case vgpuErrorOperatingSystem:
	case vgpuErrorNotSupported:
	case vgpuErrorNotPermitted:
	case vgpuErrorInvalidClusterSize:
	case vgpuErrorContextIsDestroyed:
	case vgpuErrorStreamCaptureUnsupported:
	case vgpuErrorStreamCaptureImplicit:
		return true;
	default:
		return strstr(message, "CUDA_VISIBLE_DEVICES");
	}
}

void vcu_report(const char *call, vgpuError_t error)
{
	const char *message = vgpuGetLastErrorMessage();
	const char *verbose = getenv("VGPU_VERBOSE");
	/* A limit that can be raised is vgpu's or the system's, and the program knows of neither. */
	bool asked = must_explain || strstr(message, " raise ");

	must_explain = false;
	if (error == vgpuErrorNotReady)
		return;
	if ((verbose && !strcmp(verbose, "1")) ||
	    ((asked || needs_explaining(call, error, message)) && is_new(call, message, asked)))
		fprintf(stderr, "vgpu: %s: %s\n", call, message);
}
