/* SPDX-License-Identifier: MIT */
/* PTX's asynchronous instructions as functions. Shared memory is named by its 32-bit address. */
#ifndef VGPU_TESTS_ASYNC_CUH
#define VGPU_TESTS_ASYNC_CUH

#define DEVICE static __device__ __forceinline__
#define PTX(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")
#define BY_BARRIER ".mbarrier::complete_tx::bytes"

typedef unsigned int address;
typedef unsigned long long mbarrier;

DEVICE address at(const volatile void *shared)
{
	return __cvta_generic_to_shared((const void *)shared);
}

DEVICE address in_block(const volatile void *shared, int rank)
{
	address result;

	asm("mapa.shared::cluster.u32 %0, %1, %2;" : "=r"(result) : "r"(at(shared)), "r"(rank));
	return result;
}

DEVICE void sync_cluster(void)
{
	PTX("barrier.cluster.arrive; barrier.cluster.wait;");
}

DEVICE void copy_word(const volatile int *to, const int *from)
{
	PTX("cp.async.ca.shared.global [%0], [%1], 4;", "r"(at(to)), "l"(from));
}

DEVICE void commit(void)
{
	PTX("cp.async.commit_group;");
}

template <int left> DEVICE void wait_group(void)
{
	PTX("cp.async.wait_group %0;", "n"(left));
}

/* The first thread makes it, for all of the block. */
DEVICE void init(mbarrier *barrier, int count)
{
	if (!threadIdx.x)
		PTX("mbarrier.init.shared.b64 [%0], %1; fence.mbarrier_init.release.cluster;",
		    "r"(at(barrier)), "r"(count));
	PTX("fence.proxy.async;");
	__syncthreads();
}

DEVICE void arrive(mbarrier *barrier)
{
	PTX("mbarrier.arrive.shared.b64 _, [%0];", "r"(at(barrier)));
}

DEVICE void arrive_and_expect(mbarrier *barrier, int bytes)
{
	PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;", "r"(at(barrier)), "r"(bytes));
}

DEVICE void wait_phase(mbarrier *barrier, int parity)
{
	int done;

	do
		asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared.b64"
			     " p, [%1], %2; selp.b32 %0, 1, 0, p; }"
			     : "=r"(done)
			     : "r"(at(barrier)), "r"(parity)
			     : "memory");
	while (!done);
}

DEVICE void bulk_load(const volatile int *to, const int *from, int bytes, mbarrier *barrier)
{
	PTX("cp.async.bulk.shared::cluster.global" BY_BARRIER " [%0], [%1], %2, [%3];", "r"(at(to)),
	    "l"(from), "r"(bytes), "r"(at(barrier)));
}

DEVICE void bulk_store(const volatile int *to, const volatile int *from, int bytes)
{
	PTX("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;"
	    "cp.async.bulk.commit_group;",
	    "l"(to), "r"(at(from)), "r"(bytes));
}

/* Lets the asynchronous copies of one thread read what all have written. */
DEVICE void publish(void)
{
	PTX("fence.proxy.async;");
	__syncthreads();
}

#endif
