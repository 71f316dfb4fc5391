// SPDX-License-Identifier: MIT
/* printf and assert on the device. They only pack their arguments; the host formats them. */
#include <stddef.h>

#include "format.h"
#include "state.h"
#include "vgpu_isa.h"

int vprintf(const char *format, const void *args);
void __assertfail(const char *condition, const char *file, unsigned int line, const char *function,
		  size_t char_size);

/* Writes only below @room, so a pass with none measures, and one after it survives a race. */
struct packer {
	char *record;
	uint32_t room;
	uint32_t size;
	const char *args;
	uint32_t args_size;
	int nr_args;
};

static inline void put_byte(struct packer *packer, char byte)
{
	if (packer->size < packer->room)
		packer->record[packer->size] = byte;
	packer->size++;
}

static inline void put_string(struct packer *packer, const char *string, uint32_t limit)
{
	for (uint32_t i = 0; i < limit && string[i]; i++)
		put_byte(packer, string[i]);
	/* The record starts out as zeroes. */
	packer->size = (packer->size + 8) & ~7u;
}

static inline uint64_t put_word(struct packer *packer, uint64_t word)
{
	if (packer->size < packer->room)
		*(uint64_t *)(packer->record + packer->size) = word;
	packer->size += 8;
	return word;
}

/* An argument is aligned to its size. */
static inline const char *next_argument(struct packer *packer, uint32_t size)
{
	uint32_t offset = (packer->args_size + size - 1) & -size;

	packer->nr_args++;
	packer->args_size = offset + size;
	return packer->args + offset;
}

static inline uint64_t take(struct packer *packer, int size)
{
	if (size == 8)
		return *(const uint64_t *)next_argument(packer, 8);
	return *(const uint32_t *)next_argument(packer, 4);
}

static inline void put_vector(struct packer *packer, int lanes, int size)
{
	const char *element = next_argument(packer, (lanes == 3 ? 4 : lanes) * size);

	for (; lanes; lanes--, element += size) {
		uint64_t word = 0;

		for (int i = size; i--;)
			word = word << 8 | (unsigned char)element[i];
		put_word(packer, word);
	}
}

static inline void put_arguments(struct packer *packer, struct conversion *conversion)
{
	uint64_t value;

	if (conversion->width == FORMAT_STAR)
		put_word(packer, take(packer, 4));
	if (conversion->precision == FORMAT_STAR)
		conversion->precision = (int)put_word(packer, take(packer, 4));
	if (conversion->lanes > 1) {
		put_vector(packer, conversion->lanes, conversion->size);
		return;
	}
	value = take(packer, conversion->size);
	if (conversion->class != FORMAT_STRING)
		put_word(packer, value);
	else
		put_string(packer, value ? (const char *)value : "(null)",
			   conversion->precision < 0 ? INT32_MAX : conversion->precision);
}

static inline void pack(struct packer *packer, const char *format)
{
	put_string(packer, format, INT32_MAX);
	while (*format) {
		struct conversion conversion;

		if (*format++ != '%')
			continue;
		format = format_parse(format, &conversion);
		if (conversion.class != FORMAT_TEXT)
			put_arguments(packer, &conversion);
		if (*format)
			format++;
	}
}

static inline void publish(char *record, enum print_kind kind, uint32_t size)
{
	volatile struct print_record *header = (struct print_record *)record;

	header->size = size;
	__nvvm_membar_sys();
	header->kind = kind;
}

/* Returns NULL if the buffer is full. */
static inline char *reserve(uint32_t size)
{
	struct print_buffer *buffer = device_state()->print;
	uint64_t start = __atomic_fetch_add(&buffer->head, size, __ATOMIC_RELAXED);
	char *record = (char *)buffer->records + start;

	if (start + size + sizeof(struct print_record) <= buffer->capacity)
		return record;
	__atomic_fetch_add(&buffer->dropped, 1, __ATOMIC_RELAXED);
	if (start < buffer->capacity)
		publish(record, PRINT_END, sizeof(struct print_record));
	return NULL;
}

static __attribute__((noinline)) int print(enum print_kind kind, const char *format,
					   const void *args)
{
	struct packer packer = { .args = args };

#pragma nounroll
	for (int pass = 0; pass < 2; pass++) {
		packer.size = sizeof(struct print_record);
		packer.args_size = 0;
		packer.nr_args = 0;
		pack(&packer, format);
		if (pass) {
			publish(packer.record, kind, packer.room);
			break;
		}
		packer.room = packer.size;
		packer.record = reserve(packer.size);
		if (!packer.record)
			break;
	}
	return packer.nr_args;
}

/* As on a real GPU, it returns the number of arguments. */
int vprintf(const char *format, const void *args)
{
	__asm__ volatile("{ .reg .pred %%inside; vgpu.tx.inside 0, 0, %%inside;\n"
			 "@%%inside vgpu.trap 0, %0; }" ::"n"(VGPU_TRAP_TX_FORBIDDEN)
			 : "memory");
	return format ? print(PRINT_STDOUT, format, args) : -1;
}

static inline void print_assertion(const char *condition, const char *file, unsigned int line,
				   const char *function)
{
	struct {
		const char *file;
		unsigned int line;
		const char *function;
		int block[3];
		int thread[3];
		const char *condition;
	} args = {
		file,
		line,
		function,
		{ __nvvm_read_ptx_sreg_ctaid_x(), __nvvm_read_ptx_sreg_ctaid_y(),
		  __nvvm_read_ptx_sreg_ctaid_z() },
		{ __nvvm_read_ptx_sreg_tid_x(), __nvvm_read_ptx_sreg_tid_y(),
		  __nvvm_read_ptx_sreg_tid_z() },
		condition,
	};

	print(PRINT_STDERR,
	      "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n", &args);
}

void __assertfail(const char *condition, const char *file, unsigned int line, const char *function,
		  size_t char_size)
{
	/* In a transaction the failure may come of stale reads, and a message would be undone. */
	__asm__ volatile("vgpu.tx.abandon 0, 0;" ::: "memory");
	print_assertion(condition, file, line, function);
	__asm__ volatile("vgpu.trap 0, %0;" ::"n"(VGPU_TRAP_ASSERT));
}
