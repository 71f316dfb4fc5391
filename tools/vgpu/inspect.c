// SPDX-License-Identifier: MIT
/*
 * Looks into a program for the three things that keep a CUDA program from running on vgpu. The
 * CUDA libraries notice them too, but only at the first call that fails, and a program that ignores
 * errors would go on to print wrong results.
 */
#include <err.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <unistd.h>

#include "fatbin.h"
#include "path.h"
#include "run.h"

static const char *const closed_libraries[] = {
	"libcutensor", "libnccl", "libnpp", "libnvinfer", "libnvjpeg",
};

struct findings {
	bool registers_code; /* it has fatbin wrappers, for a runtime to load */
	bool imports_runtime;
	/* Its symbol table names a runtime of its own, which can therefore be replaced. */
	bool names_runtime;
	bool is_dynamic;
	bool imports_kernel_hook;
	bool needs_driver;
	struct fatbin_census code;
	const char *closed_library;
};

static void note_fatbins(Elf_Data *data, struct findings *found)
{
	size_t offset = 0, size;
	const void *fatbin;

	while ((fatbin = fatbin_next(data->d_buf, data->d_size, &offset, &size)))
		fatbin_count(fatbin, size, &found->code);
}

static void note_imports(Elf *elf, const GElf_Shdr *header, Elf_Data *data, struct findings *found)
{
	GElf_Sym symbol;

	for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
		const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);

		if (!name || symbol.st_shndx != SHN_UNDEF)
			continue;
		/* A program with no kernels imports only the second. */
		found->imports_runtime |= !strcmp(name, "__cudaRegisterFatBinary") ||
					  !strcmp(name, "__cudaUnregisterFatBinary");
		found->imports_kernel_hook |= !strcmp(name, "__cudaRegisterFunction");
	}
}

static void note_definitions(Elf *elf, const GElf_Shdr *header, Elf_Data *data,
			     struct findings *found)
{
	GElf_Sym symbol;

	for (int i = 0; !found->names_runtime && gelf_getsym(data, i, &symbol); i++)
		found->names_runtime = symbol.st_shndx != SHN_UNDEF &&
				       !strcmp(elf_strptr(elf, header->sh_link, symbol.st_name) ?:
												  "",
					       "__cudaRegisterFatBinary");
}

static void note_libraries(Elf *elf, const GElf_Shdr *header, Elf_Data *data,
			   struct findings *found)
{
	GElf_Dyn entry;

	for (int i = 0; gelf_getdyn(data, i, &entry); i++) {
		const char *name = elf_strptr(elf, header->sh_link, entry.d_un.d_val);

		if (entry.d_tag != DT_NEEDED || !name)
			continue;
		found->needs_driver |= !strcmp(name, "libcuda.so.1");
		for (size_t j = 0; j < sizeof(closed_libraries) / sizeof(closed_libraries[0]); j++)
			if (!strncmp(name, closed_libraries[j], strlen(closed_libraries[j])))
				found->closed_library = name;
	}
}

static void examine(Elf *elf, struct findings *found)
{
	Elf_Scn *section = NULL;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return;
	while ((section = elf_nextscn(elf, section))) {
		Elf_Data *data = elf_getdata(section, NULL);
		GElf_Shdr header;
		const char *name;

		if (!data || !data->d_buf || !gelf_getshdr(section, &header))
			continue;
		name = elf_strptr(elf, names, header.sh_name) ?: "";
		if (header.sh_type == SHT_DYNSYM)
			note_imports(elf, &header, data, found);
		else if (header.sh_type == SHT_SYMTAB)
			note_definitions(elf, &header, data, found);
		else if (!strcmp(name, ".interp"))
			found->is_dynamic = true;
		else if (header.sh_type == SHT_DYNAMIC)
			note_libraries(elf, &header, data, found);
		else if (!strcmp(name, ".nvFatBinSegment"))
			found->registers_code = true;
		else if (!strcmp(name, ".nv_fatbin") || !strcmp(name, "__nv_relfatbin"))
			note_fatbins(data, found);
	}
}

/* What keeps the auditor from replacing a static runtime, or NULL. */
static const char *obstacle(const struct findings *found)
{
#ifdef __x86_64__
	if (!found->is_dynamic)
		return "it is linked with -static";
	return found->names_runtime ? NULL : "it has been stripped of its symbols";
#else
	return "vgpu can do that only on x86-64";
#endif
}

static bool report(const char *program, const struct findings *found)
{
	/* nvcc links its runtime and an empty cubin even into a program of the driver API alone. */
	bool is_static = found->registers_code && !found->imports_runtime && !found->needs_driver;
	bool lacks_ptx = (is_static || found->imports_kernel_hook) && found->code.machine_code &&
			 !found->code.ptx;
	bool is_stuck = is_static && obstacle(found);

	if (found->closed_library)
		warnx("%s needs %s, a closed library that runs only on NVIDIA's GPUs, so its calls will fail.\n"
		      "      Use your own kernels, or Thrust and CUB, in its place.",
		      program, found->closed_library);
	if (is_stuck)
		warnx("%s has NVIDIA's CUDA runtime linked statically, and vgpu cannot replace it: %s.\n"
		      "      Link it with `nvcc -cudart shared`, or build it with `vgpu build -- make`.",
		      program, obstacle(found));
	if (lacks_ptx)
		warnx("%s holds machine code for NVIDIA's GPUs but no PTX, which vgpu needs.\n"
		      "      Compile it with `nvcc -arch=compute_75`, or build it with `vgpu build -- make`.",
		      program);
	return !is_stuck && !lacks_ptx;
}

bool inspect_program(const char *program)
{
	struct findings found = {};
	char path[PATH_MAX];
	int fd = path_find(program, path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	bool usable;
	Elf *elf;

	/* What cannot be read, or is not ELF, is for exec to judge. */
	if (fd < 0)
		return true;
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (elf_kind(elf) == ELF_K_ELF)
		examine(elf, &found);
	usable = report(program, &found);
	elf_end(elf);
	close(fd);
	return usable;
}
