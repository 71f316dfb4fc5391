// SPDX-License-Identifier: MIT
/*
 * Runs the forms on vgpu and holds them against a recording, with a TAP case for each row.
 *
 *	conformance-forms [-r RECORDING] [TEXT]
 *
 * TEXT picks the forms that contain it.
 */
#include <err.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vgpu.h>

#include "conformance.h"

#define RECORDING "tests/conformance/results.zst"
#define MAX_REPORTS 4
/* A prime, so that the cases chosen differ in all their operands. */
#define LITERAL_STEP 37

struct checker {
	struct recording recording;
	const char *filter;
	void *memory;
	size_t nr_forms;
	size_t nr_past_gpu;
};

static bool succeeded(const struct form *form, vgpuError_t error)
{
	if (error)
		printf("# %s\n#   %s\n", form->text, vgpuGetLastErrorMessage());
	return !error;
}

static bool run_passes(const struct form *form, vgpuFunction_t kernel, struct pass *passes,
		       unsigned int count)
{
	for (struct pass *pass = passes; pass < passes + count; pass++) {
		void *args[] = { &pass->inputs, &pass->outputs, &pass->shapes,
				 &pass->masks,	&pass->cells,	&pass->nr_threads };
		vgpuDim3 grid = { pass->nr_blocks, 1, 1 },
			 block = { pass->block_x, pass->block_y, 1 };

		if (!succeeded(form, vgpuLaunchKernel(kernel, grid, block, args, 0, NULL)))
			return false;
	}
	return succeeded(form, vgpuDeviceSynchronize());
}

/* Frees @ptx. The caller unloads the module if this succeeds. */
static bool load(const struct form *form, char *ptx, vgpuModule_t *module, vgpuFunction_t *kernel)
{
	bool loaded = succeeded(form, vgpuModuleLoadData(module, ptx));

	free(ptx);
	if (!loaded)
		return false;
	if (succeeded(form, vgpuModuleGetFunction(kernel, *module, "form0")))
		return true;
	vgpuModuleUnload(*module);
	return false;
}

static void print_slot(const struct slot *slot, uint64_t value)
{
	printf(" %c%.0u=%0*" PRIx64, slot->name, slot->index, (int)slot->type->register_bits / 4,
	       value);
}

static void report(const struct form *form, const struct pass *pass, unsigned int output,
		   unsigned int thread, uint64_t got, const char *source, uint64_t want)
{
	static const char *const kinds[] = { " (uniform)", " (affine)", "" };
	size_t block = thread / (pass->block_x * pass->block_y);

	printf("#   thread %u, block %ux%u, mask %08x:", thread, pass->block_x, pass->block_y,
	       pass->masks[thread / 32]);
	for (unsigned int i = 0; i < form->nr_inputs; i++) {
		print_slot(&form->inputs[i], pass->inputs[i * pass->nr_threads + thread]);
		if (form->nr_inputs <= MAX_SHAPED_INPUTS)
			fputs(kinds[pass->shapes[block * MAX_SHAPED_INPUTS + i].kind], stdout);
	}
	fputs(" gave", stdout);
	print_slot(&form->outputs[output], got);
	printf(", %s", source);
	print_slot(&form->outputs[output], want);
	putchar('\n');
}

static bool check_table(const struct form *form, const struct pass *pass,
			const struct record *record)
{
	unsigned int nr_wrong = 0;

	for (unsigned int i = 0; i < form->nr_outputs * pass->nr_threads; i++) {
		unsigned int output = i / pass->nr_threads, thread = i % pass->nr_threads;
		uint64_t want = recorded_value(form, record, output, thread);

		if (pass->outputs[i] == want)
			continue;
		if (!nr_wrong)
			printf("# %s\n", form->text);
		if (nr_wrong++ < MAX_REPORTS)
			report(form, pass, output, thread, pass->outputs[i], "the GPU", want);
	}
	if (nr_wrong > MAX_REPORTS)
		printf("#   and %u more\n", nr_wrong - MAX_REPORTS);
	return !nr_wrong;
}

static bool is_active(const struct pass *pass, unsigned int thread)
{
	return pass->masks[thread / 32] >> thread % 32 & 1;
}

/*
 * Finds the results of a shaped pass that are wrong without a recording of them: those of idle
 * lanes that changed, and those that differ when the same operands are varying.
 */
static bool check_shapes(const struct form *form, vgpuFunction_t kernel, struct pass *pass)
{
	size_t nr_results = (size_t)form->nr_outputs * pass->nr_threads;
	size_t nr_shapes = (size_t)pass->nr_blocks * MAX_SHAPED_INPUTS, nr_wrong = 0;
	uint64_t *shaped = calloc(nr_results, sizeof(*shaped));
	struct shape *shapes = calloc(nr_shapes, sizeof(*shapes));

	if (!shaped || !shapes)
		err(1, "results");
	memcpy(shaped, pass->outputs, nr_results * sizeof(*shaped));
	memcpy(shapes, pass->shapes, nr_shapes * sizeof(*shapes));
	for (size_t i = 0; i < nr_shapes; i++)
		pass->shapes[i].kind = SHAPE_VARYING;
	nr_wrong += !run_passes(form, kernel, pass, 1);
	memcpy(pass->shapes, shapes, nr_shapes * sizeof(*shapes));
	for (size_t i = 0; i < nr_results && nr_wrong < MAX_REPORTS; i++) {
		unsigned int output = i / pass->nr_threads, thread = i % pass->nr_threads;
		bool active = is_active(pass, thread);
		uint64_t want = active ? pass->outputs[i] :
					 low_bits(UNTOUCHED,
						  form->outputs[output].type->register_bits);

		if (shaped[i] == want)
			continue;
		if (!nr_wrong++)
			printf("# %s\n", form->text);
		report(form, pass, output, thread, shaped[i],
		       active ? "varying operands" : "but is idle and had", want);
	}
	free(shaped);
	free(shapes);
	return !nr_wrong;
}

static bool check_digest(const struct form *form, vgpuFunction_t kernel, struct pass *pass,
			 uint64_t recorded)
{
	if (digest_pass(form, pass) == recorded)
		return true;
	if (check_shapes(form, kernel, pass))
		printf("# %s\n#   blocks of %ux%u differ from the GPU's in operands that the table lacks; a recording of a larger scale will show some\n",
		       form->text, pass->block_x, pass->block_y);
	return false;
}

/* The compiler folds integer constants with arithmetic of its own, which must agree too. */
static bool check_literals(const struct form *form, const struct pass *table,
			   const struct record *record)
{
	struct pass one = *table;
	vgpuFunction_t kernel;
	vgpuModule_t module;
	bool good;

	if (form->inputs[0].type->class == TYPE_FLOAT || strstr(form->text, "sync") ||
	    strchr(form->text, '['))
		return true;
	if (!load(form, write_literal_module(form, table, LITERAL_STEP), &module, &kernel))
		return false;
	for (size_t i = 0; i < form->nr_outputs; i++)
		for (size_t thread = 0; thread < table->nr_threads; thread += LITERAL_STEP)
			table->outputs[i * table->nr_threads + thread] ^= 1;
	one.nr_blocks = one.block_x = 1;
	good = run_passes(form, kernel, &one, 1) && check_table(form, table, record);
	if (!good)
		puts("#   with literals for operands");
	return succeeded(form, vgpuModuleUnload(module)) && good;
}

static bool check_model(const struct form *form, const struct pass *pass)
{
	unsigned int nr_wrong = 0;

	for (unsigned int thread = 0; thread < pass->nr_threads; thread++) {
		uint64_t inputs[MAX_INPUTS], want = UNTOUCHED;

		for (unsigned int i = 0; i < form->nr_inputs; i++)
			inputs[i] = pass->inputs[i * pass->nr_threads + thread];
		if (is_active(pass, thread))
			want = form->row->model(form, inputs);
		want = low_bits(want, form->outputs[0].type->register_bits);
		if (pass->outputs[thread] == want)
			continue;
		if (!nr_wrong)
			printf("# %s\n", form->text);
		if (nr_wrong++ < MAX_REPORTS)
			report(form, pass, 0, thread, pass->outputs[thread], "the manual", want);
	}
	return !nr_wrong;
}

static bool check_form(struct checker *checker, const struct form *form, vgpuFunction_t kernel)
{
	struct pass passes[NR_PASSES];
	struct record record;
	bool good;

	plan_passes(form, checker->recording.scale, checker->memory, passes);
	if (form->row->model) {
		good = run_passes(form, kernel, passes, NR_PASSES);
		for (unsigned int i = 0; good && i < NR_PASSES; i++)
			good = check_model(form, &passes[i]);
		return good;
	}
	if (!recording_find(&checker->recording, form, &record) ||
	    record.nr_threads != passes[0].nr_threads) {
		printf("# %s\n#   is not in the recording\n", form->text);
		return false;
	}
	if (!run_passes(form, kernel, passes, NR_PASSES))
		return false;
	good = check_table(form, &passes[0], &record) && check_literals(form, &passes[0], &record);
	for (unsigned int i = 1; good && i < NR_PASSES; i++)
		good = check_digest(form, kernel, &passes[i], record.digests[i]);
	return good;
}

static bool load_and_check(struct checker *checker, const struct form *form)
{
	vgpuFunction_t kernel;
	vgpuModule_t module;
	bool good;

	if (!load(form, write_module(form, 1, false), &module, &kernel))
		return false;
	good = check_form(checker, form, kernel);
	return succeeded(form, vgpuModuleUnload(module)) && good;
}

/* Returns how many of the row's forms were picked. */
static size_t check_row(struct checker *checker, const struct row *row, bool *good)
{
	size_t nr_forms, nr_picked = 0;
	struct form *forms = expand_row(row, &nr_forms);

	*good = true;
	for (size_t i = 0; i < nr_forms; i++) {
		if (!strstr(forms[i].text, checker->filter))
			continue;
		*good &= load_and_check(checker, &forms[i]);
		nr_picked++;
	}
	free_forms(forms, nr_forms);
	checker->nr_forms += nr_picked;
	checker->nr_past_gpu += is_past_gpu(row) ? nr_picked : 0;
	return nr_picked;
}

/* In TAP, '#' starts a directive. */
static bool print_case(bool good, size_t number, const struct row *row)
{
	printf("%sok %zu - %s", good ? "" : "not ", number,
	       is_past_gpu(row) ? "by the manual: " : "");
	for (const char *name = row->pattern; *name; name++)
		printf(*name == '#' ? "\\%c" : "%c", *name);
	putchar('\n');
	return good;
}

static bool check_all(struct checker *checker)
{
	size_t nr_cases = 0, nr_passed = 0;
	bool good;

	for_each_row(row) if (check_row(checker, row, &good))
		nr_passed += print_case(good, ++nr_cases, row);
	printf("# %zu forms against %s, and %zu against the PTX manual\n1..%zu\n",
	       checker->nr_forms - checker->nr_past_gpu, checker->recording.gpu,
	       checker->nr_past_gpu, nr_cases);
	return nr_cases && nr_passed == nr_cases;
}

int main(int argc, char **argv)
{
	struct checker checker = {};
	const char *path = RECORDING;
	bool good;

	for (int option; (option = getopt(argc, argv, "r:")) != -1; path = optarg)
		if (option != 'r')
			errx(2, "usage: conformance-forms [-r RECORDING] [TEXT]");
	checker.filter = optind < argc ? argv[optind] : "";
	setvbuf(stdout, NULL, _IOLBF, 0);
	recording_load(&checker.recording, path);
	if (vgpuMallocHost(&checker.memory, passes_memory_size(checker.recording.scale)))
		errx(1, "%s", vgpuGetLastErrorMessage());
	good = check_all(&checker);
	vgpuFreeHost(checker.memory);
	recording_free(&checker.recording);
	return !good;
}
