// SPDX-License-Identifier: MIT
/* The fatbin reader, on containers that are put together here. */
#include <lz4.h>
#include <stdint.h>
#include <stdlib.h>
#include <zstd.h>

#include "fatbin.h"
#include "tap.h"

enum {
	PTX = 1,
	CUBIN = 2
};
enum {
	PLAIN = 0,
	LZ4 = 0x2000,
	ZSTD = 0x8000,
	ARCHITECTURE = 0x100000,
	FAMILY = 0x200000
};

struct image {
	char bytes[2048];
	size_t size;
};

static void put(char *at, uint64_t value, size_t size)
{
	memcpy(at, &value, size);
}

static void add(struct image *image, int kind, int target, int flags, const char *text)
{
	size_t size = strlen(text) + 1, stored = size;
	char *entry = image->bytes + (image->size ?: 16);

	if (flags == ZSTD)
		stored = ZSTD_compress(entry + 64, 256, text, size, 1);
	else if (flags == LZ4)
		stored = LZ4_compress_default(text, entry + 64, (int)size, 256);
	else
		memcpy(entry + 64, text, size);
	put(entry, kind, 2);
	put(entry + 4, 64, 4);
	put(entry + 8, (stored + 7) & ~7, 8);
	put(entry + 16, flags ? stored : 0, 4);
	put(entry + 28, target, 4);
	put(entry + 40, flags, 8);
	put(entry + 56, flags ? size : 0, 8);
	image->size = entry + 64 + ((stored + 7) & ~7) - image->bytes;
	put(image->bytes, 0x00100001ba55ed50, 8);
	put(image->bytes + 8, image->size - 16, 8);
}

static void check_ptx(const struct image *image, const char *want)
{
	char *ptx;

	CHECK(!fatbin_extract_ptx(image->bytes, image->size, 75, &ptx));
	CHECK_STR(ptx, want);
	free(ptx);
}

static void unpacks_each_compression(void)
{
	static const int modes[] = { PLAIN, LZ4, ZSTD };

	for (size_t i = 0; i < 3; i++) {
		struct image image = {};

		add(&image, PTX, 75, modes[i], "again and again and again and again");
		check_ptx(&image, "again and again and again and again");
	}
}

static void chooses_the_nearest_target(void)
{
	static const struct {
		int target;
		const char *text, *chosen;
	} steps[] = {
		{ 90, "90", "90" }, { 80, "80", "80" }, { 120, "120", "80" },
		{ 52, "52", "52" }, { 75, "75", "75" }, { 60, "60", "75" },
	};
	struct fatbin_census census = {};
	struct image image = {};
	char *ptx;

	add(&image, CUBIN, 75, PLAIN, "machine code");
	CHECK(!fatbin_extract_ptx(image.bytes, image.size, 75, &ptx) && !ptx);
	for (size_t i = 0; i < 6; i++) {
		add(&image, PTX, steps[i].target, PLAIN, steps[i].text);
		check_ptx(&image, steps[i].chosen);
	}
	fatbin_count(image.bytes, image.size, &census);
	CHECK(census.ptx == 6 && census.machine_code == 1);
}

static void follows_suffixes(void)
{
	static const struct {
		unsigned int capability;
		struct fatbin_target chosen;
		bool runs;
	} gpus[] = {
		{ 89, { 90, 0 }, false },    { 90, { 90, 'a' }, true }, { 100, { 100, 'a' }, true },
		{ 103, { 100, 'f' }, true }, { 120, { 90, 0 }, true },
	};
	struct fatbin_target target;
	struct image image = {};

	add(&image, PTX, 90, ARCHITECTURE, "90a");
	add(&image, PTX, 100, FAMILY, "100f");
	add(&image, PTX, 100, ARCHITECTURE, "100a");
	add(&image, PTX, 90, PLAIN, "90");
	for (size_t i = 0; i < sizeof(gpus) / sizeof(gpus[0]); i++) {
		CHECK(fatbin_find_ptx(image.bytes, image.size, gpus[i].capability, &target));
		CHECK_EQ(target.capability, gpus[i].chosen.capability);
		CHECK_EQ(target.suffix, gpus[i].chosen.suffix);
		CHECK_EQ(fatbin_target_runs_on(target, gpus[i].capability), gpus[i].runs);
	}
}

static void names_damage(void)
{
	static const struct {
		size_t offset;
		uint32_t value;
		const char *flaw;
	} edits[] = {
		{ 0, 0, "header is damaged" },
		{ 12, 0xffffffff, "header is damaged" },
		{ 16 + 4, 0, "does not fit" },
		{ 16 + 12, 0xffffffff, "does not fit" },
		{ 16 + 16, 1000, "cut short" },
		{ 16 + 56, 4, "PTX is damaged" },
		{ 16 + 56, 400, "PTX is damaged" },
		{ 16 + 60, 1, "larger than" },
		{ 16 + 64, 0xffffffff, "PTX is damaged" },
	};
	char *ptx;

	for (size_t i = 0; i < 2 * sizeof(edits) / sizeof(edits[0]); i++) {
		struct image image = {};

		add(&image, PTX, 75, i % 2 ? LZ4 : ZSTD, "some text");
		put(image.bytes + edits[i / 2].offset, edits[i / 2].value, 4);
		CHECK_CONTAINS(fatbin_extract_ptx(image.bytes, image.size, 75, &ptx),
			       edits[i / 2].flaw);
		CHECK(!ptx);
	}
}

static void finds_fatbins_among_other_data(void)
{
	char data[512] = "a false start " FATBIN_MAGIC "\xff\xff\xff\xff";
	size_t offset = 0, size;
	struct image image = {};

	add(&image, PTX, 75, PLAIN, "text");
	memcpy(data + 101, image.bytes, image.size);
	memcpy(data + sizeof(data) - 20, image.bytes, 20);
	CHECK(fatbin_next(data, sizeof(data), &offset, &size) == data + 101);
	CHECK_EQ(size, image.size);
	CHECK(!fatbin_next(data, sizeof(data), &offset, &size));
}

TAP_MAIN(TAP_CASE(unpacks_each_compression), TAP_CASE(chooses_the_nearest_target),
	 TAP_CASE(follows_suffixes), TAP_CASE(names_damage),
	 TAP_CASE(finds_fatbins_among_other_data))
