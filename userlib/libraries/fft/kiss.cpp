// SPDX-License-Identifier: MIT
#include <kissfft/kissfft.hh>

#include "kiss.h"

struct kiss : kissfft<double> {
	using kissfft::kissfft;
};

kiss *kiss_create(size_t length)
{
	try {
		return new kiss(length, false);
	} catch (const std::exception &) {
		return nullptr;
	}
}

void kiss_destroy(kiss *kiss)
{
	delete kiss;
}

void kiss_transform(const kiss *kiss, const double _Complex *in, double _Complex *out)
{
	kiss->transform(reinterpret_cast<const kiss::cpx_t *>(in),
			reinterpret_cast<kiss::cpx_t *>(out));
}
