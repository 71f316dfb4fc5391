/* SPDX-License-Identifier: MIT */
/* cuBLAS: dense linear algebra on the device. cublas/calls.h has the parameters of its calls. */
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "<cublas_v2.h> and <cublas.h> give the same names to different calls: include only one"
#endif

#include "cublas_api.h"
#include "cublas/names.h"

#endif
