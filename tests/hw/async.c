// SPDX-License-Identifier: MIT
/* Asynchronous copies, in mappings that are too large for a test through CUDA. */
#include <sys/mman.h>

#include "assembled.h"

#define LARGE_BASE (BASE + (1ull << 32))
#define LARGE_SIZE ((1ull << 31) + 2 * VGPU_MMU_PAGE_SIZE)

/* Thread n copies 16 bytes from LARGE_BASE + n * b, and stores their last word at word n of a. */
static const char source[] = ".function flags 1, params 16, shared 512;\n"
			     "ld.b64x2.param d0, d1, [0]; sreg r0, tid.x; lo r1, d1;\n"
			     "madw.u32 d1, r0, r1, 0x7f0100000000; shl.b32 r2, r0, 4;\n"
			     "async.copy.b128 [d1], r2, 16; async.commit;\n"
			     "wait: async.wait p0, 0; bra.if p0, copied; bra wait;\n"
			     "copied: ld.b32.shared r1, [r2+12]; madw.u32 d0, r0, 4, d0;\n"
			     "st.b32.global [d0], r1; exit;\n";

static void set_up(void)
{
	rig_set_up_with(source);
}

static void lanes_may_copy_from_far_apart(void)
{
	u8 *host = mmap(NULL, LARGE_SIZE, PROT_READ | PROT_WRITE,
			MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	struct vgpu_mapping mapping = { LARGE_BASE, LARGE_SIZE, host, false };

	CHECK(host != MAP_FAILED);
	CHECK_EQ(vgpu_context_map(client.context, &mapping), 0);
	for (u32 distance = (1u << 31) - 32; distance <= (1u << 31) + 16; distance += 16) {
		struct launch launch = make_launch(PROGRAM, 0, 1, 2, BASE, distance);

		*(u32 *)(host + distance + 12) = distance;
		client_run(&client, &launch, sizeof(launch));
		CHECK_EQ(client.words[1], distance);
	}
	munmap(host, LARGE_SIZE);
}

FIXTURE_MAIN(set_up, rig_tear_down, TAP_CASE(lanes_may_copy_from_far_apart))
