/* SPDX-License-Identifier: MIT */
/* cuDNN's convolution and batch normalisation. */
#ifndef VGPU_CUDNN_H
#define VGPU_CUDNN_H

#include "cudnn/backend.h"
#include "cudnn/convolution.h"
#include "cudnn/normalization.h"

#endif
