// SPDX-License-Identifier: MIT
/*
 * Reads the notes of an image. They are lines of text, and unknown ones are skipped:
 *
 *	string TEXT			the next string; they count from 1, and 0 is none
 *	function NAME			the next function's name, a string's number
 *	shared NAME OFFSET SIZE
 *	line PC FUNCTION PTX_LINE FILE LINE	holds from that pc on
 */
#include <stdlib.h>
#include <string.h>

#include "../notes.h"
#include "../support/arena.h"
#include "../support/image.h"

struct line {
	uint32_t pc;
	struct vgpu_source_place place;
};

struct vgpu_notes {
	struct arena arena;
	struct image image;
	DECLARE_VECTOR(const char *) strings, functions;
	DECLARE_VECTOR(struct vgpu_shared_variable) shared;
	DECLARE_VECTOR(struct line) lines;
};

static const char *string_at(const struct vgpu_notes *notes, uint32_t number)
{
	return number && number <= notes->strings.count ? notes->strings.at[number - 1] : NULL;
}

static void read_note(struct vgpu_notes *notes, char *text)
{
	const char *kind = strsep(&text, " ");
	uint32_t n[5] = {};

	if (!text)
		return;
	if (!strcmp(kind, "string")) {
		PUSH(&notes->arena, notes->strings, text);
		return;
	}
	for (size_t i = 0; i < ARRAY_SIZE(n); i++)
		n[i] = strtoul(text, &text, 10);
	if (!strcmp(kind, "function"))
		PUSH(&notes->arena, notes->functions, string_at(notes, n[0]));
	else if (!strcmp(kind, "shared") && string_at(notes, n[0]))
		PUSH(&notes->arena, notes->shared, { string_at(notes, n[0]), n[1], n[2] });
	else if (!strcmp(kind, "line"))
		PUSH(&notes->arena, notes->lines,
		     { n[0], { string_at(notes, n[1]), string_at(notes, n[3]), n[4], n[2] } });
}

static void read_notes(void *arg)
{
	struct vgpu_notes *notes = arg;
	char *text = arena_string(&notes->arena, notes->image.notes,
				  notes->image.header.notes_size);

	for (char *line = strsep(&text, "\n"); text; line = strsep(&text, "\n"))
		read_note(notes, line);
}

struct vgpu_notes *vgpu_notes_read(const void *image, size_t size)
{
	struct vgpu_notes *notes = calloc(1, sizeof(*notes));
	struct vgpu_ptx_error error;
	struct failure failure = { .error = &error };

	if (!notes || image_split(image, size, &notes->image))
		return notes;
	notes->arena.failure = &failure;
	if (!attempt(&failure, read_notes, notes)) {
		vgpu_notes_free(notes);
		return NULL;
	}
	notes->arena.failure = NULL;
	return notes;
}

void vgpu_notes_free(struct vgpu_notes *notes)
{
	if (notes)
		arena_free(&notes->arena);
	free(notes);
}

const char *vgpu_notes_function(const struct vgpu_notes *notes, uint32_t index)
{
	return index < notes->functions.count ? notes->functions.at[index] : NULL;
}

struct vgpu_source_place vgpu_notes_place(const struct vgpu_notes *notes, uint32_t pc)
{
	uint32_t low = 0, high = pc < notes->image.header.nr_insns ? notes->lines.count : 0;

	while (low < high) {
		uint32_t middle = (low + high) / 2;

		if (notes->lines.at[middle].pc <= pc)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? notes->lines.at[low - 1].place : (struct vgpu_source_place){};
}

const struct vgpu_shared_variable *vgpu_notes_shared(const struct vgpu_notes *notes, size_t *count)
{
	*count = notes->shared.count;
	return notes->shared.at;
}
