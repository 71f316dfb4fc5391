// SPDX-License-Identifier: MIT
/*
 * Writes a GPU's results to standard output: for each mode and function, the line "MODE NAME COUNT"
 * and then that many results, each of its type's size.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "suite.h"

static void record(const struct function *function, enum mode mode)
{
	size_t count;
	struct sample *samples = make_samples(function->arguments, &count);
	uint64_t *results = calloc(count, sizeof(*results));
	const char *error = results ? evaluate(function, samples, count, results) : "no memory";

	if (error)
		errx(1, "%s: %s", function->name, error);
	printf("%s %s %zu\n", mode_names[mode], function->name, count);
	for (size_t i = 0; i < count; i++)
		fwrite(&results[i], size_of(*function->result), 1, stdout);
	free(results);
	free(samples);
}

int main(int argc, char **argv)
{
	if (argc != 1 + NR_MODES)
		errx(2, "usage: math-record DEFAULT.ptx FTZ.ptx FAST.ptx | zstd -19 > results.zst");
	for (enum mode mode = 0; mode < NR_MODES; mode++) {
		const char *error = load_kernels(argv[1 + mode]);

		if (error)
			errx(1, "%s: %s", argv[1 + mode], error);
		for (size_t i = 0; i < nr_functions; i++)
			if (mode == MODE_DEFAULT || functions[i].in_all_modes)
				record(&functions[i], mode);
	}
	if (fclose(stdout))
		err(1, "standard output");
	return 0;
}
