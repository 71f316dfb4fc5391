# SPDX-License-Identifier: MIT
#
# CUDA's libraries. They go into a folder of their own, where they never shadow a real driver.

CUDA_LIB := $(B)/lib/vgpu

FATBIN_OBJS := $(call objs,userlib/cuda/fatbin/fatbin.c)
FATBIN_LIBS := -lzstd -llz4

CUDA_CORE := $(CUDA_LIB)/libvgpu-cuda-core.so
CUDART_OBJS := $(call objs,$(filter-out %/changed.c %/cuda12.c %/cuda13.c, \
	$(wildcard userlib/cuda/runtime/*.c)))

CUDA_LIBS := $(CUDA_CORE) $(addprefix $(CUDA_LIB)/,libcudart.so.12 libcudart.so.13 libcuda.so.1 \
	libcudart.so libcuda.so libvgpu-cudart12.so libvgpu-cudart13.so libvgpu-cuda.so \
	libvgpu-nvrtc.so libvgpu-audit.so)

ALL += $(CUDA_LIBS)

.PHONY: cuda
cuda: $(CUDA_LIBS) $(B)/bin/vgpu

$(B)/obj/userlib/cuda/%.o: VGPU_CPPFLAGS += -Iuserlib/cuda/core -Iuserlib/cuda/fatbin

# libvgpu's enums have CUDA's numbers, and are passed for one another on purpose.
$(B)/obj/userlib/cuda/%.o: VGPU_CFLAGS += -Wno-enum-conversion -Wno-missing-field-initializers

# The public headers declare only the newest form of a call, and no per-thread twin.
$(B)/obj/userlib/cuda/runtime/%.o $(B)/obj/userlib/cuda/driver/%.o: \
	VGPU_CFLAGS += -Wno-missing-prototypes

# A library that went with a dlclose() would take along its list of what is still to be unloaded.
CUDA_LINK = -shared -Wl,-soname,$(@F),-z,defs,-z,nodelete,-Bsymbolic -Wl,-rpath,'$$ORIGIN:$$ORIGIN/..' \
	-Wl,--disable-new-dtags -L$(B)/lib -lvgpu

$(CUDA_CORE): $(call objs,$(wildcard userlib/cuda/core/*.c)) $(FATBIN_OBJS) $(LIBVGPU)
	$(call link,$(CUDA_LINK) $(FATBIN_LIBS))

$(CUDA_LIB)/libcuda.so.1: $(call objs,$(wildcard userlib/cuda/driver/*.c)) $(CUDA_CORE)
	$(call link,$(CUDA_CORE) $(CUDA_LINK))

$(B)/obj/userlib/cuda/runtime/changed-12.o: VGPU_CPPFLAGS += -DCUDA_12
$(addprefix $(B)/obj/userlib/cuda/runtime/changed-,12.o 13.o): userlib/cuda/runtime/changed.c
	$(compile)

# Programs ask for each symbol with the soname as its version.
CUDART_VERSIONS := -Wl,--default-symver

$(addprefix $(CUDA_LIB)/libcudart.so.,12 13): $(CUDA_LIB)/libcudart.so.%: $(CUDART_OBJS) \
		$(B)/obj/userlib/cuda/runtime/changed-%.o $(B)/obj/userlib/cuda/runtime/cuda%.o \
		$(CUDA_CORE)
	$(call link,$(CUDA_CORE) $(CUDA_LINK) $(CUDART_VERSIONS))

$(CUDA_LIB)/libvgpu-nvrtc.so: $(call objs,userlib/cuda/nvrtc/cubin.c)
	$(call link,-shared)

# It has a C library of its own, in which no sanitizer can run.
CUDA_AUDIT_OBJS := $(call objs,$(wildcard userlib/cuda/audit/*.c))
$(CUDA_AUDIT_OBJS): VGPU_CFLAGS += -fno-sanitize=all
$(CUDA_LIB)/libvgpu-audit.so: $(CUDA_AUDIT_OBJS)
	$(call link,-shared -fno-sanitize=all)

# Names for the linker, and those by which `vgpu run` preloads.
$(CUDA_LIB)/libcudart.so $(CUDA_LIB)/libvgpu-cudart13.so: $(CUDA_LIB)/libcudart.so.13
$(CUDA_LIB)/libvgpu-cudart12.so: $(CUDA_LIB)/libcudart.so.12
$(CUDA_LIB)/libcuda.so $(CUDA_LIB)/libvgpu-cuda.so: $(CUDA_LIB)/libcuda.so.1

$(addprefix $(CUDA_LIB)/,libcudart.so libcuda.so libvgpu-cudart12.so libvgpu-cudart13.so \
		libvgpu-cuda.so):
	$(Q)ln -sf $(<F) $@
