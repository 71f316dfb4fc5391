# SPDX-License-Identifier: MIT
#
# What users stored with a release opens in every later one. The files here were made by vgpu 0.1.0
# from the sources beside them, and are never made again; a new format version adds a file.
#
#	isa-1.image		vgpu-cc -ptx squares.cu; vgpu dis --kernel=squares | vgpu as
#	crash-1.dump		tests/hw/make_dump.c; crash-1.txt is what vgpu dump printed of it
#	opencl-1.binary		CL_PROGRAM_BINARIES of reverse.cl, built with -cl-kernel-arg-info
#	opencl-1-math.binary	CL_PROGRAM_BINARIES of math.cl
#	whole-0.1.0.x86_64	vgpu-cc -c program.cu
#	relocatable-0.1.0.x86_64	vgpu-cc -dc program.cu

$(B)/obj/tests/stored/%.o: VGPU_CPPFLAGS += -Iuserlib/backend -Itests/hw -Itests/opencl

$(B)/tests/stored-image: $(call objs,tests/stored/image.c tests/hw/kernels.c) $(BACKEND_OBJS)
	$(call link,$(BACKEND_LIBS))

$(B)/tests/stored-opencl: $(call objs,tests/stored/opencl.c tests/opencl/harness.c) | $(OPENCL_DEPS)
	$(call link,-lOpenCL -lm)

TESTS_DEVICE += tests/stored-image tests/stored-opencl tests/stored/objects.sh
TESTS_HOST += tests/stored/commands.sh
