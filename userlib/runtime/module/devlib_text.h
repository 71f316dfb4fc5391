/* SPDX-License-Identifier: MIT */
/* The PTX of the device library, which every module is linked with. It needs nothing of libvgpu. */
#ifndef VGPU_RUNTIME_DEVLIB_TEXT_H
#define VGPU_RUNTIME_DEVLIB_TEXT_H

#include "compiler.h"

size_t devlib_nr_texts(void);
struct vgpu_ptx_text devlib_text(size_t index);

#endif
