// SPDX-License-Identifier: MIT
/* What the kernels of a cluster see: special registers, the barrier, and each other's memory. */
#include <stdint.h>

#include "clusters.h"

#define MAX_THREADS (16 * 1024)
#define SYNC "barrier.cluster.arrive; barrier.cluster.wait;\n"
/* Long enough for another block to be gone. */
#define NAP \
	"mov.u32 %r7, 100; nap: nanosleep.u32 100000; sub.u32 %r7, %r7, 1; setp.ne.u32 %q, %r7, 0; @%q bra nap;\n"

/*
 * Each thread has a word of shared memory at %own, which starts as 1000 * %rank + %t. %peer and
 * %far are the same word of the next block, as a shared and as a generic address. The body leaves
 * its result in %v. One that must not wait at the end branches to "leave".
 */
static const char skeleton[] = PTX_HEADER
	".shared .align 16 .b8 words[4096];\n"
	".func (.reg .u32 %%v) read(.reg .u64 %%a) { ld.u32 %%v, [%%a]; ret; }\n"
	".entry kernel(.param .u64 out)\n{\n"
	".reg .u32 %%r<8>, %%t, %%rank, %%next, %%own, %%peer, %%v; .reg .u64 %%d<3>, %%far;\n"
	".reg .pred %%p, %%q; .reg .f32 %%f;\n"
	"mov.u32 %%t, %%tid.x; mov.u32 %%rank, %%cluster_ctarank; mov.u32 %%r0, %%cluster_nctarank;\n"
	"add.u32 %%next, %%rank, 1; rem.u32 %%next, %%next, %%r0;\n"
	"mov.u32 %%own, words; mad.lo.u32 %%own, %%t, 4, %%own;\n"
	"mapa.shared::cluster.u32 %%peer, %%own, %%next;\n"
	"cvt.u64.u32 %%d0, %%own; cvta.shared.u64 %%d0, %%d0; mapa.u64 %%far, %%d0, %%next;\n"
	"mad.lo.u32 %%v, %%rank, 1000, %%t; st.shared.u32 [%%own], %%v;\n" SYNC "%s\n" SYNC
	"leave: mov.u32 %%r0, %%ctaid.z; mov.u32 %%r1, %%nctaid.y; mov.u32 %%r2, %%ctaid.y;\n"
	"mad.lo.u32 %%r0, %%r0, %%r1, %%r2; mov.u32 %%r1, %%nctaid.x; mov.u32 %%r2, %%ctaid.x;\n"
	"mad.lo.u32 %%r0, %%r0, %%r1, %%r2; mov.u32 %%r1, %%ntid.x; mad.lo.u32 %%r0, %%r0, %%r1, %%t;\n"
	"ld.param.u64 %%d0, [out]; mad.wide.u32 %%d0, %%r0, 4, %%d0; st.global.u32 [%%d0], %%v;\n}\n";

struct shape {
	unsigned int grid[3], cluster[3], threads;
};

static const struct shape shapes[] = {
	{ { 5, 2, 1 }, { 0, 0, 0 }, 33 },
	{ { 8, 1, 1 }, { 2, 1, 1 }, 64 },
	{ { 4, 6, 2 }, { 2, 3, 1 }, 40 },
	{ { 2, 2, 4 }, { 2, 2, 4 }, 1024 },
};

/* Prints the last thread's result and a hash of all, or else the error. */
static void run_body(const char *body, const struct shape *shape)
{
	static uint32_t results[MAX_THREADS];
	const unsigned int *grid = shape->grid, *sides = shape->cluster;
	size_t count = (size_t)grid[0] * grid[1] * grid[2] * shape->threads;
	CUlaunchAttribute cluster = CLUSTER(sides[0], sides[1], sides[2]);
	CUlaunchConfig config = { grid[0], grid[1], grid[2], shape->threads, 1,
				  1,	   0,	    stream,  &cluster,	     1 };
	char ptx[sizeof(skeleton) + 1024];
	uint32_t hash = 0;
	CUfunction kernel;
	CUresult error;

	snprintf(ptx, sizeof(ptx), skeleton, body);
	kernel = load_kernel(ptx, "kernel");
	MUST(cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1));
	MUST(cuMemAlloc(&data, sizeof(results)));
	MUST(cuMemsetD32(data, 0, count));
	MUST(cuLaunchKernelEx(&config, kernel, (void *[]){ &data }, NULL));
	error = cuCtxSynchronize();
	if (error) {
		printf(" error %d", error);
		return;
	}
	MUST(cuMemcpyDtoH(results, data, count * sizeof(*results)));
	MUST(cuMemFree(data));
	for (size_t i = 0; i < count; i++)
		hash = (hash ^ hash >> 15 ^ results[i]) * 0x9e3779b1u + 1;
	printf(" %u #%08x", results[count - 1], hash);
}

static void show(const char *name, const char *body)
{
	printf("%s:", name);
	for (size_t i = 0; i < sizeof(shapes) / sizeof(*shapes); i++)
		run_body(body, &shapes[i]);
	putchar('\n');
}

#define VECTOR(name)                                                                           \
	show(name, "mov.u32 %v, " name ".x; mov.u32 %r0, " name ".y; mov.u32 %r1, " name ".z;" \
		   "mad.lo.u32 %v, %v, 10, %r0; mad.lo.u32 %v, %v, 10, %r1;")
#define IS(test) test "; selp.u32 %r0, 1, 0, %p; mad.lo.u32 %v, %v, 10, %r0;"

static void registers(void)
{
	VECTOR("%clusterid");
	VECTOR("%nclusterid");
	VECTOR("%cluster_ctaid");
	VECTOR("%cluster_nctaid");
	show("ranks", "mov.u32 %v, %cluster_nctarank; mad.lo.u32 %v, %v, 100, %rank;");
	show("explicit", "mov.u32 %v, 0;" IS("mov.pred %p, %is_explicit_cluster"));
}

static void addresses(void)
{
	show("own rank", "shr.u32 %v, %own, 24;");
	show("distance", "sub.u32 %v, %peer, %own;");
	show("mapa twice", "mapa.shared::cluster.u32 %v, %peer, %rank; sub.u32 %v, %v, %own;");
	show("mapa of a variable",
	     "mapa.shared::cluster.u32 %v, words + 8, %next; ld.shared::cluster.u32 %v, [%v];");
	show("mapa of 64 bits", "cvt.u64.u32 %d1, %own; mapa.shared::cluster.u64 %d1, %d1, %next;"
				"ld.shared::cluster.u32 %v, [%d1];");
	show("getctarank", "getctarank.shared::cluster.u32 %v, %peer; getctarank.u64 %r0, %far;"
			   "getctarank.shared::cluster.u32 %r1, words;"
			   "mad.lo.u32 %v, %v, 100, %r0; mad.lo.u32 %v, %v, 100, %r1;");
	show("isspacep",
	     "mov.u32 %v, 0;" IS("isspacep.shared %p, %far") IS("isspacep.shared::cluster %p, %far")
		     IS("isspacep.global %p, %far") IS("isspacep.shared::cta %p, %d0")
			     IS("isspacep.shared::cluster %p, %d0"));
	show("cvta",
	     "cvta.to.shared::cluster.u64 %d1, %far; cvt.u32.u64 %v, %d1; sub.u32 %v, %v, %peer;"
	     "cvta.shared::cluster.u64 %d1, %d1;" IS("setp.eq.u64 %p, %d1, %far"));
}

static void memory(void)
{
	show("load", "ld.shared::cluster.u32 %v, [%peer];");
	show("generic load", "ld.u32 %v, [%far];");
	show("load in a function", "call (%v), read, (%far);");
	show("own address",
	     "ld.shared::cluster.u32 %v, [%own]; ld.shared::cluster.u32 %r0, [words + 4]; add.u32 %v, %v, %r0;");
	show("a block for each lane",
	     "mov.u32 %r0, %cluster_nctarank; rem.u32 %r0, %t, %r0;"
	     "mapa.shared::cluster.u32 %r0, %own, %r0; ld.shared::cluster.u32 %v, [%r0];");
	show("vector",
	     "mapa.shared::cluster.u32 %r4, words + 16, %next;"
	     "ld.shared::cluster.v4.u32 {%r0, %r1, %r2, %r3}, [%r4]; add.u32 %v, %r0, %r3;");
	show("store", "st.shared::cluster.u32 [%peer], %v;" SYNC "ld.shared.u32 %v, [%own];");
	show("generic byte", "st.u8 [%far + 1], %rank;" SYNC "ld.shared.u32 %v, [%own];");
	show("atomic", "atom.shared::cluster.exch.b32 %r0, [%peer], %t;" SYNC
		       "ld.shared.u32 %v, [%own]; mad.lo.u32 %v, %r0, 7, %v;");
	show("sum in rank 0", "mapa.shared::cluster.u32 %r0, words, 0;"
			      "red.relaxed.cluster.shared::cluster.add.u32 [%r0], %v;" SYNC
			      "ld.shared::cluster.u32 %v, [%r0];");
	show("compare and swap",
	     "mad.lo.u32 %r0, %next, 1000, %t; atom.cas.b32 %r0, [%far], %r0, %rank;" SYNC
	     "ld.shared.u32 %v, [%own];");
	show("subnormal sum",
	     "atom.add.f32 %f, [%far], 0f00000100;" SYNC "ld.shared.u32 %v, [%own];");
	show("flag",
	     "fence.acq_rel.cluster; st.release.cluster.shared::cluster.u32 [%peer], 77777;"
	     "poll: ld.acquire.cluster.shared::cta.u32 %v, [%own]; setp.ne.u32 %p, %v, 77777; @%p bra poll;");
}

static void barriers(void)
{
	show("work between",
	     "st.shared::cluster.u32 [%peer], %v; barrier.cluster.arrive.release.aligned;"
	     "bar.sync 0; barrier.cluster.wait.acquire.aligned; ld.shared.u32 %v, [%own];");
	show("relaxed",
	     "st.shared::cluster.u32 [%peer], %v; fence.acq_rel.cluster;"
	     "barrier.cluster.arrive.relaxed; barrier.cluster.wait; ld.shared.u32 %v, [%own];");
	show("many rounds", "mov.u32 %r1, 20; round: ld.shared::cluster.u32 %v, [%peer];" SYNC
			    "st.shared.u32 [%own], %v;" SYNC
			    "sub.u32 %r1, %r1, 1; setp.ne.u32 %p, %r1, 0; @%p bra round;");
	show("divergent",
	     "and.b32 %r0, %t, 1; setp.eq.u32 %p, %r0, 0; @%p bra even;"
	     "st.shared::cluster.u32 [%peer], 1;" SYNC "bra both;"
	     "even: st.shared::cluster.u32 [%peer], %v;" SYNC "both: ld.shared.u32 %v, [%own];");
	show("some threads exit", "rem.u32 %r0, %t, 3; setp.eq.u32 %p, %r0, 1; @%p bra leave;");
	show("a block exits", "setp.eq.u32 %p, %rank, 1; @%p bra leave;");
	show("a block arrives and exits", "setp.ne.u32 %p, %rank, 0; @%p bra stay;"
					  "barrier.cluster.arrive; bra leave; stay:");
	show("wait without arriving", "barrier.cluster.wait;");
}

static void show_fault(const char *body)
{
	set_up();
	run_body(body, &shapes[1]);
	putchar('\n');
}

#define FAULT(name, body) (printf("%s:", name), fflush(stdout), in_new_process(show_fault, body))
#define WHEN_GONE(access) "setp.ne.u32 %p, %rank, 0; @%p bra leave;" NAP access "bra leave;"

static void faults(void)
{
	FAULT("load from a block that has exited",
	      WHEN_GONE("ld.volatile.shared::cluster.u32 %v, [%peer];"));
	FAULT("store to one", WHEN_GONE("st.u32 [%far], 1;"));
	FAULT("another block's address as .shared::cta", "ld.shared.u32 %v, [%peer];");
	FAULT("past another block's memory", "ld.shared::cluster.u32 %v, [%peer + 40000];");
	FAULT("past its own", "ld.shared::cluster.u32 %v, [%own + 40000];");
	FAULT("past the last rank",
	      "mapa.shared::cluster.u32 %v, %own, 31; ld.shared::cluster.u32 %v, [%v];");
	FAULT("past any rank",
	      "mapa.shared::cluster.u32 %v, %own, 32; ld.shared::cluster.u32 %v, [%v];");
	FAULT("misaligned", "ld.shared::cluster.u32 %v, [%peer + 2];");
}

const struct scene scenes[] = {
	SCENE(registers), SCENE(addresses), SCENE(memory), SCENE(barriers), BARE_SCENE(faults), {},
};
