// SPDX-License-Identifier: MIT
/*
 * Runs bulk and tensor copies, one for each line of a file, and prints each line with its result:
 *
 *	load type=2 dims=64,8 strides=256 box=16,4 at=60,-1 => 5c1d03a7
 *
 * The first word is "encode", which only makes the map, "load", "store", or the operation of a
 * reduction. With "bytes" the copy is a linear one. struct copy has the other words. The result is
 * an error, or a digest of shared memory, the tensor and the bytes that were signalled. -d lists
 * what changed too.
 *
 * It uses only the driver API, so on a GPU the same program makes the recording.
 */
#include <err.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cuda/cuda.h"

#define MAX_RANK 5
#define TILE_BYTES 16384
#define TENSOR_BYTES 65536

enum home {
	IN_PARAMETER,
	IN_GLOBAL,
	IN_CONSTANT,
	/* The kernel builds it from zeroes, with tensormap.replace. */
	BUILT,
};

/* Each member is a word of a line. */
struct numbers {
	long long type, interleave, swizzle, fill, promotion, home;
	long long dims[MAX_RANK + 1], strides[MAX_RANK + 1], box[MAX_RANK + 1], steps[MAX_RANK + 1];
	/* The coordinates, and the offsets of the tensor and of the tile. */
	long long at[MAX_RANK + 1], base, place;
	/* With @pixels, the map is one for im2col. */
	long long channels, pixels, lower[MAX_RANK + 1], upper[MAX_RANK + 1], offsets[MAX_RANK + 1];
	/* The instruction's dimensions, if not those of the map. */
	long long insn_rank;
	long long bytes;
	/* If not 0, memory starts as random numbers and edge values, and not as its own offsets. */
	long long seed;
};

struct copy {
	char operation[32];
	unsigned int rank;
	bool is_im2col;
	struct numbers n;
};

/* What the kernel gets. */
struct memory {
	CUtensorMap map;
	int32_t at[MAX_RANK + 1], offsets[MAX_RANK + 1];
	uint32_t place, bytes;
	uint64_t base;
	_Alignas(128) uint32_t nr_signalled;
	_Alignas(128) uint16_t tile[TILE_BYTES / 2];
	_Alignas(128) uint16_t tensor[TENSOR_BYTES / 2];
};

#define AT(member) ((int)offsetof(struct memory, member))

static bool lists_changes;

static void parse_word(struct copy *copy, char *word)
{
#define WORD(name) { #name "=", offsetof(struct numbers, name) }
	static const struct {
		const char *name;
		size_t offset;
	} words[] = { WORD(type),     WORD(interleave), WORD(swizzle), WORD(fill),
		      WORD(home),     WORD(promotion),	WORD(dims),    WORD(strides),
		      WORD(box),      WORD(steps),	WORD(at),      WORD(base),
		      WORD(place),    WORD(channels),	WORD(pixels),  WORD(lower),
		      WORD(upper),    WORD(offsets),	WORD(bytes),   WORD(seed),
		      WORD(insn_rank) };

	for (size_t i = 0; i < sizeof(words) / sizeof(words[0]); i++) {
		long long *numbers = (long long *)((char *)&copy->n + words[i].offset);
		char *next = word + strlen(words[i].name) - 1;
		unsigned int count = 0;

		if (strncmp(word, words[i].name, strlen(words[i].name)))
			continue;
		while (*next && count <= MAX_RANK)
			numbers[count++] = strtoll(next + 1, &next, 0);
		copy->rank = numbers == copy->n.dims ? count : copy->rank;
		copy->is_im2col |= numbers == &copy->n.pixels;
		return;
	}
	errx(1, "%s is no known word", word);
}

static void parse(struct copy *copy, const char *line)
{
	char *words = strdup(line), *rest = words;

	*copy = (struct copy){ .n.steps = { 1, 1, 1, 1, 1, 1 } };
	snprintf(copy->operation, sizeof(copy->operation), "%s", strsep(&rest, " "));
	while (rest)
		parse_word(copy, strsep(&rest, " "));
	free(words);
}

static CUresult encode(const struct copy *copy, CUtensorMap *map, CUdeviceptr tensor)
{
	cuuint64_t dims[MAX_RANK + 1], strides[MAX_RANK + 1];
	cuuint32_t box[MAX_RANK + 1], steps[MAX_RANK + 1];
	int lower[MAX_RANK + 1], upper[MAX_RANK + 1];
	const struct numbers *n = &copy->n;

	for (int i = 0; i <= MAX_RANK; i++) {
		dims[i] = n->dims[i];
		strides[i] = n->strides[i];
		box[i] = n->box[i];
		steps[i] = n->steps[i];
		lower[i] = n->lower[i];
		upper[i] = n->upper[i];
	}
	if (copy->is_im2col)
		return cuTensorMapEncodeIm2col(map, n->type, copy->rank, (void *)(tensor + n->base),
					       dims, strides, lower, upper, n->channels, n->pixels,
					       steps, n->interleave, n->swizzle, n->promotion,
					       n->fill);
	return cuTensorMapEncodeTiled(map, n->type, copy->rank, (void *)(tensor + n->base), dims,
				      strides, box, steps, n->interleave, n->swizzle, n->promotion,
				      n->fill);
}

static void write_list(FILE *out, const char *name, unsigned int count)
{
	for (unsigned int i = 0; i < count; i++)
		fprintf(out, "%s%%%s%u", i ? ", " : "{", name, i);
	fputs("}", out);
}

static void write_linear_copy(FILE *out, const char *operation)
{
	if (!strcmp(operation, "load"))
		fputs("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
		      " [%spot], [%base], %bytes, [barrier];\n",
		      out);
	else if (!strcmp(operation, "store"))
		fputs("cp.async.bulk.global.shared::cta.bulk_group [%base], [%spot], %bytes;\n",
		      out);
	else
		fprintf(out,
			"cp.reduce.async.bulk.global.shared::cta.bulk_group.%s"
			" [%%base], [%%spot], %%bytes;\n",
			operation);
}

static void write_tensor_copy(FILE *out, const struct copy *copy)
{
	const char *mode = copy->is_im2col ? "im2col_no_offs" : "tile";
	unsigned int rank = copy->n.insn_rank ?: copy->rank;
	bool loads = !strcmp(copy->operation, "load");

	if (loads)
		fprintf(out,
			"cp.async.bulk.tensor.%ud.shared::cluster.global.%s"
			".mbarrier::complete_tx::bytes [%%spot], ",
			rank, copy->is_im2col ? "im2col" : "tile");
	else if (!strcmp(copy->operation, "store"))
		fprintf(out, "cp.async.bulk.tensor.%ud.global.shared::cta.%s.bulk_group ", rank,
			mode);
	else
		fprintf(out, "cp.reduce.async.bulk.tensor.%ud.global.shared::cta.%s.%s.bulk_group ",
			rank, copy->operation, mode);
	fputs("[%map, ", out);
	write_list(out, "at", rank);
	fputs(loads ? "], [barrier]" : "], [%spot]", out);
	if (loads && copy->is_im2col) {
		fputs(", ", out);
		write_list(out, "offset", rank - 2);
	}
	fputs(";\n", out);
}

#define REPLACE(out, field, format, ...) \
	fprintf(out, "tensormap.replace.tile." field " [built], " format ";\n", __VA_ARGS__)

static void write_building(FILE *out, const struct copy *copy)
{
	/* PTX numbers three types otherwise than the API does. */
	static const int types[] = { 0, 1, 2, 3, 4, 5, 6, 7, 9, 10, 8, 11, 12 };
	const struct numbers *n = &copy->n;

	fputs("mad.lo.u32 %i, %t, 4, 0; mov.u32 %j, built; add.u32 %i, %i, %j;\n"
	      "st.shared.u32 [%i], 0; bar.warp.sync -1; @!%first bra built_it;\n",
	      out);
	REPLACE(out, "global_address.shared::cta.b1024.b64", "%s", "%base");
	REPLACE(out, "rank.shared::cta.b1024.b32", "%u", copy->rank - 1);
	for (unsigned int i = 0; i < copy->rank; i++) {
		REPLACE(out, "box_dim.shared::cta.b1024.b32", "%u, %lld", i, n->box[i]);
		REPLACE(out, "global_dim.shared::cta.b1024.b32", "%u, %lld", i, n->dims[i]);
		REPLACE(out, "element_stride.shared::cta.b1024.b32", "%u, %lld", i, n->steps[i]);
		if (i)
			REPLACE(out, "global_stride.shared::cta.b1024.b64", "%u, %lld", i - 1,
				n->strides[i - 1]);
	}
	REPLACE(out, "elemtype.shared::cta.b1024.b32", "%d", types[n->type]);
	REPLACE(out, "interleave_layout.shared::cta.b1024.b32", "%lld", n->interleave);
	REPLACE(out, "swizzle_mode.shared::cta.b1024.b32", "%lld", n->swizzle);
	REPLACE(out, "fill_mode.shared::cta.b1024.b32", "%lld", n->fill);
	fputs("built_it: bar.warp.sync -1; mov.u64 %map, %memory;\n"
	      "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned"
	      " [%map], [built], 128;\n"
	      "fence.proxy.tensormap::generic.acquire.gpu [%map], 128;\n",
	      out);
}

static void write_tile_loop(FILE *out, const char *label, const char *move)
{
	fprintf(out,
		"mul.lo.u32 %%i, %%t, 16;\n"
		"%s: add.u32 %%j, %%tile, %%i; cvt.u64.u32 %%d, %%i; add.u64 %%d, %%d, %%memory;\n"
		"%s\nadd.u32 %%i, %%i, 512; setp.lt.u32 %%p, %%i, %d; @%%p bra %s;\n",
		label, move, TILE_BYTES, label);
}

/* Once a load has had time to end, the kernel counts the bytes that the barrier must expect. */
static char *write_kernel(const struct copy *copy)
{
	static const char *const homes[] = {
		[IN_PARAMETER] = "mov.u64 %map, map; cvta.param.u64 %map, %map;",
		[IN_GLOBAL] = "mov.u64 %map, %memory;",
		[IN_CONSTANT] = "cvta.const.u64 %map, constant_map;",
		[BUILT] = "",
	};
	char *text, move[128];
	size_t size;
	FILE *out = open_memstream(&text, &size);

	fprintf(out,
		".version 8.3\n.target sm_90a\n.address_size 64\n"
		".visible .const .align 64 .b8 constant_map[128];\n"
		".visible .entry copy(.param .align 64 .b8 map[128], .param .u64 memory) {\n"
		".shared .align 1024 .b8 tile[%d]; .shared .align 128 .b8 built[128];\n"
		".shared .align 8 .b64 barrier; .reg .pred %%p, %%first; .reg .b16 %%offset<5>;\n"
		".reg .b32 %%t, %%i, %%j, %%tile, %%spot, %%bytes, %%at<5>;\n"
		".reg .b64 %%memory, %%map, %%base, %%d, %%low, %%high;\n"
		"mov.u32 %%t, %%tid.x; setp.eq.u32 %%first, %%t, 0; mov.u32 %%tile, tile;\n"
		"ld.param.u64 %%memory, [memory]; ld.v2.u32 {%%spot, %%bytes}, [%%memory+%d];\n"
		"ld.u64 %%base, [%%memory+%d]; add.u32 %%spot, %%spot, %%tile; %s\n",
		TILE_BYTES, AT(place), AT(base), homes[copy->n.home]);
	for (int i = 0; i < MAX_RANK; i++)
		fprintf(out, "ld.u32 %%at%d, [%%memory+%d]; ld.u16 %%offset%d, [%%memory+%d];\n", i,
			AT(at) + 4 * i, i, AT(offsets) + 4 * i);
	if (copy->n.home == BUILT)
		write_building(out, copy);
	sprintf(move,
		"ld.v2.u64 {%%low, %%high}, [%%d+%d]; st.shared.v2.u64 [%%j], {%%low, %%high};",
		AT(tile));
	write_tile_loop(out, "in", move);
	fputs("@%first mbarrier.init.shared.b64 [barrier], 1;\n"
	      "fence.proxy.async; bar.sync 0; @!%first bra copied;\n",
	      out);
	if (copy->rank)
		write_tensor_copy(out, copy);
	else
		write_linear_copy(out, copy->operation);
	fprintf(out,
		"cp.async.bulk.commit_group; cp.async.bulk.wait_group 0; mov.u32 %%i, 0;\n"
		"poll: mbarrier.test_wait.parity.shared.b64 %%p, [barrier], 0; nanosleep.u32 1000;\n"
		"add.u32 %%i, %%i, 1; setp.lt.and.u32 %%p, %%i, 200, !%%p; @%%p bra poll;\n"
		"mbarrier.arrive.shared.b64 _, [barrier]; mov.u32 %%i, 0;\n"
		"count: mbarrier.test_wait.parity.shared.b64 %%p, [barrier], 0; @%%p bra counted;\n"
		"mbarrier.expect_tx.shared.b64 [barrier], 16; add.u32 %%i, %%i, 16;\n"
		"setp.le.u32 %%p, %%i, %d; @%%p bra count;\n"
		"counted: st.u32 [%%memory+%d], %%i;\n"
		"copied: bar.sync 0;\n",
		TILE_BYTES, AT(nr_signalled));
	sprintf(move,
		"ld.shared.v2.u64 {%%low, %%high}, [%%j]; st.v2.u64 [%%d+%d], {%%low, %%high};",
		AT(tile));
	write_tile_loop(out, "out", move);
	fputs("}\n", out);
	fclose(out);
	return text;
}

/* Halves that make zeroes, subnormals, ties, infinities and NaNs of every type of float. */
static uint16_t random_half(uint64_t *state)
{
	static const uint16_t edges[] = { 0,	  0,	  0,	  0x8000, 1,	  0x1000,
					  0x3000, 0x7c00, 0xfc00, 0x7f80, 0xff80, 0x7ff0,
					  0xfff0, 0xffff, 0x7f7f, 0x007f };

	*state = *state * 6364136223846793005ull + 1442695040888963407ull;
	return *state >> 63 ? edges[*state >> 40 & 15] : *state >> 40;
}

static void fill(struct memory *memory, const struct copy *copy, CUdeviceptr tensor)
{
	uint64_t state = copy->n.seed;

	for (int i = 0; i < MAX_RANK; i++) {
		memory->at[i] = copy->n.at[i];
		memory->offsets[i] = copy->n.offsets[i];
	}
	memory->place = copy->n.place;
	memory->bytes = copy->n.bytes;
	memory->base = tensor + copy->n.base;
	for (int i = 0; i < TILE_BYTES / 2; i++)
		memory->tile[i] = copy->n.seed ? random_half(&state) : 0x8000 + i;
	for (int i = 0; i < TENSOR_BYTES / 2; i++)
		memory->tensor[i] = copy->n.seed ? random_half(&state) : i;
}

static CUresult launch(const struct copy *copy, struct memory *memory, CUdeviceptr device)
{
	void *arguments[] = { &memory->map, &device };
	char *text = write_kernel(copy);
	CUdeviceptr constant;
	CUfunction kernel;
	CUmodule module;
	CUresult error = cuModuleLoadData(&module, text);

	free(text);
	error = error ?: cuModuleGetFunction(&kernel, module, "copy");
	error = error ?: cuModuleGetGlobal(&constant, NULL, module, "constant_map");
	error = error ?: cuMemcpyHtoD(constant, &memory->map, sizeof(memory->map));
	error = error ?: cuMemcpyHtoD(device, memory, sizeof(*memory));
	error = error ?: cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, NULL, arguments, NULL);
	error = error ?: cuMemcpyDtoH(memory, device, sizeof(*memory));
	return error ?: cuModuleUnload(module);
}

/* As "offset:first*count", in bytes, for halves that count up or are all the same. */
static void list_changes(const uint16_t *before, const uint16_t *after, int count)
{
	for (int i = 0, n; i < count; i += n) {
		int step = i + 1 < count && after[i + 1] != after[i];

		for (n = 0; i + n < count && after[i + n] != before[i + n] &&
			    after[i + n] == after[i] + n * step;)
			n++;
		if (n)
			printf(" %d:%x%c%d", 2 * i, after[i], step ? '+' : '*', n);
		n += !n;
	}
}

/* Returns false if the context has died. */
static bool run(const char *line, CUdeviceptr device)
{
	static struct memory before, after;
	CUdeviceptr tensor = device + AT(tensor);
	uint32_t digest = 2166136261u;
	struct copy copy;
	CUresult error;

	parse(&copy, line);
	before = (struct memory){};
	error = copy.rank && copy.n.home != BUILT ? encode(&copy, &before.map, tensor) : 0;
	if (error || !strcmp(copy.operation, "encode")) {
		printf("%s => status %d\n", line, error);
		return true;
	}
	fill(&before, &copy, tensor);
	after = before;
	error = launch(&copy, &after, device);
	if (error) {
		printf("%s => fault %d\n", line, error);
		return false;
	}
	for (size_t i = AT(nr_signalled); i < sizeof(after); i++)
		digest = (digest ^ ((uint8_t *)&after)[i]) * 16777619u;
	printf("%s => %08x", line, digest);
	if (lists_changes) {
		printf(" signalled %u", after.nr_signalled);
		list_changes(before.tile, after.tile, TILE_BYTES / 2);
		list_changes(before.tensor, after.tensor, TENSOR_BYTES / 2);
	}
	printf("\n");
	return true;
}

/* Goes on from @position, which it keeps up to date, until the end or a fault. */
static void run_from(const char *path, long *position)
{
	FILE *file = fopen(path, "r");
	CUdeviceptr device;
	CUcontext context;
	char *line = NULL;
	bool is_alive = true;
	size_t room;

	if (!file || fseek(file, *position, SEEK_SET))
		err(1, "%s", path);
	if (cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
	    cuMemAlloc(&device, sizeof(struct memory)))
		errx(1, "there is no device");
	while (is_alive && getline(&line, &room, file) > 0) {
		*position = ftell(file);
		*(strstr(line, " =>") ?: strchrnul(line, '\n')) = '\0';
		if (line[0] == '#' || !line[0])
			puts(line);
		else
			is_alive = run(line, device);
	}
	if (is_alive)
		*position = -1;
	free(line);
	fclose(file);
}

int main(int argc, char **argv)
{
	long *position = mmap(NULL, sizeof(*position), PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	lists_changes = argc > 1 && !strcmp(argv[1], "-d");
	if (argc != 2 + lists_changes || position == MAP_FAILED)
		errx(2, "usage: tensors [-d] FILE");
	setvbuf(stdout, NULL, _IOLBF, 0);
	/* A fault spoils a process for good. */
	while (*position >= 0) {
		int status;

		if (!fork()) {
			run_from(argv[argc - 1], position);
			return 0;
		}
		if (wait(&status) < 0 || status)
			return 1;
	}
	return 0;
}
