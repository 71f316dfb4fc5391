// SPDX-License-Identifier: MIT
/* Reads a loaded object's symbols from its file. Every process pays for this, so it loads no libelf. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "audit.h"

/* NULL unless all of it is in the file. */
static const void *part(const struct symbols *symbols, size_t offset, size_t count, size_t size)
{
	if (offset > symbols->file_size || count > (symbols->file_size - offset) / size)
		return NULL;
	return symbols->file + offset;
}

/* The name may lead to another file by now, and under a loader that is run by hand it always does. */
static bool is_the_loaded_file(const struct symbols *symbols, const ElfW(Ehdr) * header)
{
	const ElfW(Phdr) *segments = part(symbols, header->e_phoff, header->e_phnum,
					  sizeof(*segments));

	for (int i = 0; segments && i < header->e_phnum; i++)
		if (segments[i].p_type == PT_DYNAMIC)
			return symbols->object->l_addr + segments[i].p_vaddr ==
			       (uintptr_t)symbols->object->l_ld;
	return false;
}

static bool find_table(struct symbols *symbols, unsigned int type)
{
	const ElfW(Ehdr) *header = part(symbols, 0, 1, sizeof(*header));
	const ElfW(Shdr) * sections, *names;

	if (!header || !is_the_loaded_file(symbols, header))
		return false;
	sections = part(symbols, header->e_shoff, header->e_shnum, sizeof(*sections));
	for (int i = 0; sections && i < header->e_shnum; i++) {
		if (sections[i].sh_type != type || sections[i].sh_link >= header->e_shnum)
			continue;
		names = &sections[sections[i].sh_link];
		symbols->count = sections[i].sh_size / sizeof(*symbols->table);
		symbols->table = part(symbols, sections[i].sh_offset, symbols->count,
				      sizeof(*symbols->table));
		symbols->names_size = names->sh_size;
		symbols->names = part(symbols, names->sh_offset, names->sh_size, 1);
		return symbols->table && symbols->names && names->sh_size &&
		       !symbols->names[names->sh_size - 1];
	}
	return false;
}

bool symbols_open(struct symbols *symbols, const struct link_map *object, unsigned int type)
{
	int fd = open(object->l_name[0] ? object->l_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
	void *file = MAP_FAILED;
	struct stat status;

	if (fd < 0)
		return false;
	if (!fstat(fd, &status))
		file = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (file == MAP_FAILED)
		return false;
	*symbols = (struct symbols){ .object = object, .file = file, .file_size = status.st_size };
	if (find_table(symbols, type))
		return true;
	symbols_close(symbols);
	return false;
}

void symbols_close(struct symbols *symbols)
{
	munmap((void *)symbols->file, symbols->file_size);
}

const char *function_name(const struct symbols *symbols, const ElfW(Sym) * symbol)
{
	if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF ||
	    symbol->st_name >= symbols->names_size)
		return "";
	return symbols->names + symbol->st_name;
}

const ElfW(Sym) * find_function(const struct symbols *symbols, const char *name)
{
	for (size_t i = 0; i < symbols->count; i++)
		if (!strcmp(function_name(symbols, &symbols->table[i]), name))
			return &symbols->table[i];
	return NULL;
}
