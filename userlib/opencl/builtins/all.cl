// SPDX-License-Identifier: MIT
/*
 * The built-in functions that libclc lacks, gets wrong, or does at too great a cost. A program is
 * linked with these first and with libclc after, so these may call libclc's, but not the reverse.
 */
#include "common.h"

#include "async.cl"
#include "atomic.cl"
#include "check.cl"
#include "convert.cl"
#include "image.cl"
#include "integer.cl"
#include "library.cl"
#include "math.cl"
#include "sub_group.cl"
#include "work_item.cl"
