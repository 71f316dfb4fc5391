// SPDX-License-Identifier: MIT
/* Sets the value that a conditional node of a graph tests. Its handle is the value's address. */
void cudaGraphSetConditional(unsigned long long handle, unsigned int value);

void cudaGraphSetConditional(unsigned long long handle, unsigned int value)
{
	*(volatile unsigned int *)handle = value;
}
