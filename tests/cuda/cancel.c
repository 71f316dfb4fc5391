// SPDX-License-Identifier: MIT
/*
 * clusterlaunchcontrol, against the PTX manual, since it needs a GPU of compute capability 10.0:
 * whoever runs it, each block's work is done exactly once.
 */
#include <stdlib.h>

#include "cuda/cuda.h"
#include "tap.h"

#define OK(call) CHECK_EQ(call, CUDA_SUCCESS)
#define WIDTH 12
#define HEIGHT 10
#define DEPTH 3
#define BLOCKS (WIDTH * HEIGHT * DEPTH)

/*
 * A block of one thread counts its place in the grid, and then that in each cluster that rank 0
 * cancels. The word after those counts the blocks that started.
 */
#define KERNEL(name, multicast, query)                                                                 \
	".entry " name "(.param .u64 out)\n{\n"                                                        \
	".shared .align 16 .b8 response[16]; .shared .b64 barrier;\n"                                  \
	".reg .u32 %x, %y, %z, %r, %phase; .reg .u64 %a, %b; .reg .b128 %q; .reg .pred %p;\n"          \
	"ld.param.u64 %a, [out]; red.add.u32 [%a + 1440], 1;\n"                                        \
	"mbarrier.init.shared.b64 [barrier], 1; mov.u32 %phase, 0;\n"                                  \
	"mov.u32 %x, %ctaid.x; mov.u32 %y, %ctaid.y; mov.u32 %z, %ctaid.z;\n"                          \
	"work: mad.lo.u32 %r, %z, 10, %y; mad.lo.u32 %r, %r, 12, %x;\n"                                \
	"mad.wide.u32 %b, %r, 4, %a; red.add.u32 [%b], 1;\n"                                           \
	"mbarrier.arrive.expect_tx.shared.b64 _, [barrier], 16;\n"                                     \
	"barrier.cluster.arrive; barrier.cluster.wait;\n"                                              \
	"mov.u32 %r, %cluster_ctarank; setp.eq.u32 %p, %r, 0;\n"                                       \
	"@%p clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes" multicast \
	".b128 [response], [barrier];\n"                                                               \
	"poll: mbarrier.try_wait.parity.shared.b64 %p, [barrier], %phase; @!%p bra poll;\n"            \
	"xor.b32 %phase, %phase, 1; ld.shared.b128 %q, [response];\n"                                  \
	"clusterlaunchcontrol.query_cancel.is_canceled.pred.b128 %p, %q; @!%p ret;\n" query            \
	"mov.u32 %r, %cluster_ctaid.x; add.u32 %x, %x, %r;\n"                                          \
	"mov.u32 %r, %cluster_ctaid.y; add.u32 %y, %y, %r; bra work;\n}\n"

#define QUERY "clusterlaunchcontrol.query_cancel.get_first_ctaid"

/* clang-format off */
static const char ptx[] = ".version 8.8\n.target sm_100a\n.address_size 64\n"
	KERNEL("alone", "", QUERY "::x.b32.b128 %x, %q;" QUERY "::y.b32.b128 %y, %q;"
			    QUERY "::z.b32.b128 %z, %q;\n")
	KERNEL("together", ".multicast::cluster::all", QUERY ".v4.b32.b128 {%x, %y, %z, _}, %q;\n");
/* clang-format on */

static void run(const char *name, unsigned int x, unsigned int y)
{
	CUlaunchAttribute shape = { CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
				    .value.clusterDim = { x, y, 1 } };
	CUlaunchConfig config = { WIDTH, HEIGHT, DEPTH, 1, 1, 1, 0, NULL, &shape, x > 1 };
	unsigned int counts[BLOCKS + 1];
	CUfunction kernel;
	CUcontext context;
	CUdeviceptr data;
	CUmodule module;

	setenv("VGPU_GPU", "10.0", 1);
	setenv("VGPU_SMS", "2", 1);
	OK(cuInit(0));
	OK(cuDevicePrimaryCtxRetain(&context, 0));
	OK(cuCtxSetCurrent(context));
	OK(cuModuleLoadData(&module, ptx));
	OK(cuModuleGetFunction(&kernel, module, name));
	OK(cuMemAlloc(&data, sizeof(counts)));
	OK(cuMemsetD8(data, 0, sizeof(counts)));
	OK(cuLaunchKernelEx(&config, kernel, (void *[]){ &data }, NULL));
	OK(cuMemcpyDtoH(counts, data, sizeof(counts)));
	for (int i = 0; i < BLOCKS; i++)
		CHECK_EQ(counts[i], 1);
	CHECK(counts[BLOCKS] < BLOCKS);
	OK(cuDevicePrimaryCtxReset(0));
}

static void a_block_takes_over_other_blocks(void)
{
	run("alone", 1, 1);
}

static void a_cluster_takes_over_other_clusters(void)
{
	run("together", 3, 2);
}

TAP_MAIN(TAP_CASE(a_block_takes_over_other_blocks), TAP_CASE(a_cluster_takes_over_other_clusters))
