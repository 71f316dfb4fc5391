// SPDX-License-Identifier: MIT
/* A program that knows nothing of CUDA loads and unloads a library that does. */
#include <dlfcn.h>
#include <malloc.h>

#include "tap.h"

/* Returns the device's free memory. */
static size_t use_plugin(void)
{
	void *plugin = dlopen("$ORIGIN/growth_plugin.so", RTLD_NOW);
	int (*run)(size_t *available);
	size_t available;

	if (!plugin)
		tap_fail(__FILE__, __LINE__, "%s", dlerror());
	run = (int (*)(size_t *))dlsym(plugin, "run");
	CHECK(run);
	CHECK_EQ(run(&available), 1);
	CHECK(!dlclose(plugin));
	return available;
}

static void a_closed_library_leaves_nothing(void)
{
	size_t available = 0, heap;

	for (int i = 0; i < 10; i++)
		available = use_plugin();
	heap = mallinfo2().uordblks;
	for (int i = 0; i < 50; i++)
		CHECK_EQ(use_plugin(), available);
	CHECK(mallinfo2().uordblks < heap + 32768);
}

TAP_MAIN(TAP_CASE(a_closed_library_leaves_nothing))
