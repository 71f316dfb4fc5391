// SPDX-License-Identifier: MIT
/* Formats what kernels have printed. A stray store may have hit it, so none of it is trusted. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../devlib/format.h"
#include "../devlib/state.h"
#include "../memory/memory.h"
#include "module.h"

#define MAX_FLAGS 8

/* A private copy of a record's contents, with a NUL after its end. */
struct reader {
	const char *data;
	size_t size;
	size_t offset;
};

static uint64_t read_word(struct reader *reader)
{
	uint64_t word = 0;

	if (reader->offset + sizeof(word) <= reader->size)
		memcpy(&word, reader->data + reader->offset, sizeof(word));
	reader->offset += sizeof(word);
	return word;
}

static const char *read_string(struct reader *reader)
{
	const char *string = reader->data + min_size(reader->offset, reader->size);

	reader->offset += round_up(strlen(string) + 1, 8);
	return string;
}

static int read_field(struct reader *reader, int field, int absent)
{
	if (field != FORMAT_STAR)
		return field == FORMAT_ABSENT ? absent : field;
	field = (int)read_word(reader);
	if (field < -FORMAT_MAX_FIELD)
		return -FORMAT_MAX_FIELD;
	return field > FORMAT_MAX_FIELD ? FORMAT_MAX_FIELD : field;
}

/* What the host's printf is given for each value of a conversion. */
struct field {
	char format[MAX_FLAGS + sizeof("%*.*lld")];
	int width;
	int precision;
};

static void put_value(FILE *out, const struct field *field, const struct conversion *conversion,
		      uint64_t word)
{
	int unused = 64 - 8 * conversion->size;
	union {
		uint64_t word;
		double wide;
		float narrow;
	} value = { word };

	if (conversion->class == FORMAT_SIGNED)
		fprintf(out, field->format, field->width, field->precision,
			(long long)(word << unused) >> unused);
	else if (conversion->class == FORMAT_UNSIGNED)
		fprintf(out, field->format, field->width, field->precision,
			(unsigned long long)word << unused >> unused);
	else if (conversion->class == FORMAT_DOUBLE)
		fprintf(out, field->format, field->width, field->precision,
			unused ? value.narrow : value.wide);
	else if (conversion->class == FORMAT_CHAR)
		fprintf(out, field->format, field->width, -1, (int)word);
	else if (conversion->class == FORMAT_POINTER)
		fprintf(out, field->format, field->width, -1, (void *)word);
}

static void put_conversion(FILE *out, const struct conversion *conversion, const char *flags,
			   char letter, struct reader *reader)
{
	struct field field;

	field.width = read_field(reader, conversion->width, 0);
	field.precision = read_field(reader, conversion->precision, -1);
	snprintf(field.format, sizeof(field.format), "%%%.*s*.*%s%c",
		 (int)min_size(conversion->nr_flags, MAX_FLAGS), flags,
		 format_is_integer(conversion) ? "ll" : "", letter);
	if (conversion->class == FORMAT_STRING) {
		fprintf(out, field.format, field.width, field.precision, read_string(reader));
		return;
	}
	for (int lane = 0; lane < conversion->lanes; lane++) {
		if (lane)
			fputc(',', out);
		put_value(out, &field, conversion, read_word(reader));
	}
}

static void put_formatted(FILE *out, struct reader *reader)
{
	const char *at = read_string(reader);

	for (;;) {
		const char *percent = strchrnul(at, '%'), *last;
		struct conversion conversion;

		fwrite(at, 1, percent - at, out);
		if (!*percent)
			return;
		last = format_parse(percent + 1, &conversion);
		at = *last ? last + 1 : last;
		if (conversion.class != FORMAT_TEXT)
			put_conversion(out, &conversion, percent + 1, *last, reader);
		else if (*last == '%')
			fputc('%', out);
		else
			fwrite(percent, 1, at - percent, out);
	}
}

static void put_record(FILE *out, const void *contents, size_t size)
{
	char *copy = calloc(1, size + 1);

	if (!copy)
		return;
	memcpy(copy, contents, size);
	flockfile(out);
	put_formatted(out, &(struct reader){ .data = copy, .size = size });
	funlockfile(out);
	free(copy);
}

/* Returns whether it has come to the end of a full buffer. */
static bool consume(struct client *client, char *records, size_t capacity)
{
	while (client->printed + sizeof(struct print_record) <= capacity) {
		struct print_record *record = (struct print_record *)(records + client->printed);
		uint32_t kind = __atomic_load_n(&record->kind, __ATOMIC_ACQUIRE), size;

		if (kind == PRINT_NOT_READY)
			return false;
		size = record->size;
		if (kind >= PRINT_END || size < sizeof(*record) || size % 8 ||
		    size > capacity - client->printed) {
			*record = (struct print_record){};
			break;
		}
		put_record(kind == PRINT_STDERR ? stderr : stdout, record + 1,
			   size - sizeof(*record));
		memset(record, 0, size);
		client->printed += size;
	}
	return true;
}

void print_flush(struct client *client)
{
	struct print_buffer *buffer;
	uint64_t head, dropped;

	if (!client->print_buffer || !client->context)
		return;
	buffer = allocation_alias(client->print_buffer);
	if (!__atomic_load_n(&buffer->head, __ATOMIC_RELAXED))
		return;

	if (consume(client, (char *)buffer->records,
		    client->print_buffer->size - sizeof(*buffer))) {
		__atomic_store_n(&buffer->head, 0, __ATOMIC_RELEASE);
		client->printed = 0;
	} else {
		head = client->printed;
		if (__atomic_compare_exchange_n(&buffer->head, &head, 0, false, __ATOMIC_RELEASE,
						__ATOMIC_RELAXED))
			client->printed = 0;
	}
	fflush(stdout);
	dropped = __atomic_exchange_n(&buffer->dropped, 0, __ATOMIC_RELAXED);
	if (dropped)
		fprintf(stderr, "vgpu: %llu calls of printf were lost: raise its buffer's limit\n",
			(unsigned long long)dropped);
}
