// SPDX-License-Identifier: MIT
/*
 * KISS FFT's time grows with the largest prime factor of the length. A length with a large one is
 * turned into a convolution, as Bluestein showed, and that is done at a power of two.
 */
#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "fft.h"
#include "kiss.h"

#define LARGEST_FACTOR 31

struct line {
	int64_t length;
	/* The length that KISS FFT works at, and that of each array. */
	int64_t padded;
	struct kiss *kiss;
	double _Complex *input, *output;
	/* For a convolution: the chirp, and the transform of its conjugate over @padded. */
	double _Complex *chirp, *filter;
	double _Complex memory[];
};

static bool has_small_factors(int64_t length)
{
	for (int factor = 2; factor <= LARGEST_FACTOR; factor++)
		while (length % factor == 0)
			length /= factor;
	return length == 1;
}

static void prepare_convolution(struct line *line)
{
	int64_t length = line->length, square = 0;

	line->chirp = line->output + line->padded;
	line->filter = line->chirp + line->padded;
	for (int64_t i = 0; i < length; i++) {
		line->chirp[i] = cexp(-I * M_PI * (double)square / (double)length);
		line->input[i] = conj(line->chirp[i]) / (double)line->padded;
		line->input[(line->padded - i) % line->padded] = line->input[i];
		square = (square + 2 * i + 1) % (2 * length);
	}
	kiss_transform(line->kiss, line->input, line->filter);
}

struct line *line_create(int64_t length)
{
	int64_t padded = length;
	struct line *line;

	if (!has_small_factors(length))
		for (padded = 1; padded < 2 * length - 1;)
			padded *= 2;
	line = calloc(1, sizeof(*line) +
				 (padded == length ? 2 : 4) * padded * sizeof(line->memory[0]));
	if (!line)
		return NULL;
	*line = (struct line){ length, padded, kiss_create(padded), line->memory,
			       line->memory + padded };
	if (!line->kiss) {
		free(line);
		return NULL;
	}
	if (padded != length)
		prepare_convolution(line);
	return line;
}

void line_destroy(struct line *line)
{
	if (line)
		kiss_destroy(line->kiss);
	free(line);
}

double _Complex *line_input(struct line *line)
{
	return line->input;
}

/* The inverse transform is the forward one between two conjugations. */
static void convolve(struct line *line)
{
	for (int64_t i = 0; i < line->padded; i++)
		line->input[i] = i < line->length ? line->input[i] * line->chirp[i] : 0;
	kiss_transform(line->kiss, line->input, line->output);
	for (int64_t i = 0; i < line->padded; i++)
		line->input[i] = conj(line->output[i] * line->filter[i]);
	kiss_transform(line->kiss, line->input, line->output);
	for (int64_t i = 0; i < line->length; i++)
		line->output[i] = conj(line->output[i]) * line->chirp[i];
}

const double _Complex *line_transform(struct line *line)
{
	if (line->chirp)
		convolve(line);
	else
		kiss_transform(line->kiss, line->input, line->output);
	return line->output;
}
