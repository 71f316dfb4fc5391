// SPDX-License-Identifier: MIT
/* What OpenCL C leaves undefined or LLVM gets wrong, and a GPU does plainly. */
#ifdef __CUDA_ARCH__
#error "this is not CUDA"
#endif

union payload {
	struct {
		char tag;
		long count;
	} tagged;
	int words[4];
};

__attribute__((noinline)) char2 swapped(char2 pair)
{
	return pair.yx;
}

union payload bumped(union payload p, int index)
{
	p.words[index]++;
	return p;
}

int put_without_result(global int *where, int value)
{
	*where = value;
}

kernel void semantics(global int *out, char2 pair, uchar2 unsigned_pair, union payload p)
{
	int zero = get_global_id(0), unset;

	vstore2(convert_int2(pair), 0, out);
	vstore2(convert_int2(unsigned_pair), 1, out);
	vstore2(convert_int2(swapped(pair)), 2, out);
	p = bumped(p, zero);
	for (int i = 0; i < 4; i++)
		out[6 + i] = p.words[i];
	out[11] = 1;
	((global float *)out)[11 + zero] = 2;
	out[10] = out[11];
	put_without_result(out + 11, 7);
	out[12] = (int)3e9f;
	out[13] = (uint)-1.0f;
	out[14 + (unset ? zero : 0)] = 1;
}
