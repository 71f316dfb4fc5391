// SPDX-License-Identifier: MIT
/* Where the words of arguments and results travel. */
#include "convention.h"
#include "vgpu_packets.h"

bool place_word(struct convention *convention, enum ir_file file, uint32_t *place)
{
	if (convention->registers[file] < ARGUMENT_REGISTERS) {
		*place = convention->registers[file]++ + (file == IR_R ? FIXED_FIRST_ARGUMENT : 0);
		return true;
	}
	*place = align_up(convention->area_size, file == IR_D ? 8 : 4);
	convention->area_size = *place + (file == IR_D ? 8 : 4);
	return false;
}

static uint32_t area_size(const struct ptx_formal *formals, uint32_t count)
{
	struct convention convention = {};
	uint32_t place;

	for (uint32_t i = 0; i < count && convention.area_size <= VGPU_MAX_LOCAL_SIZE; i++) {
		uint32_t size = ptx_argument_size(&formals[i].operand);

		for (uint32_t j = 0; j < nr_words(size); j++)
			place_word(&convention, word_file(size), &place);
	}
	return align_up(convention.area_size, FRAME_ALIGN);
}

uint32_t argument_area_size(const struct ptx_function *function)
{
	uint32_t size = area_size(function->params.at, function->params.count);

	raise_to(&size, area_size(function->results.at, function->results.count));
	return size;
}
