# SPDX-License-Identifier: MIT
#
# The OpenCL examples, which need the system's ICD loader.

OPENCL_EXAMPLES := $(patsubst tools/%.c,$(B)/%,$(wildcard tools/examples/opencl/*.c))

ifneq ($(shell pkg-config --exists OpenCL 2>/dev/null && echo found),)
ALL += $(OPENCL_EXAMPLES)
endif

$(OPENCL_EXAMPLES): $(B)/%: $(B)/obj/tools/%.o
	$(call link,-lOpenCL -lm)
