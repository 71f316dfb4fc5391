# SPDX-License-Identifier: MIT
#
# nvidia-smi, in a folder that only `vgpu run` and `vgpu build` put on the PATH, and NVML's helper.

NVIDIA_SMI := $(B)/lib/vgpu/bin/nvidia-smi

ALL += $(NVIDIA_SMI) $(B)/lib/vgpu/nvml-probe

$(B)/obj/tools/smi/%.o: VGPU_CPPFLAGS += -Iuserlib/include/libraries -Iuserlib/libraries/nvml -Itools/top
$(B)/obj/tools/smi/%.o: VGPU_CFLAGS += -Wno-missing-field-initializers

# A DT_RPATH, which wins over an LD_LIBRARY_PATH that leads to NVIDIA's library.
NVIDIA_SMI_LIBS = -L$(B)/lib/vgpu -l:libnvidia-ml.so.1 -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/..'

$(NVIDIA_SMI): $(call objs,$(addprefix tools/smi/,main.c fields.c table.c)) $(B)/obj/tools/lib.a \
		$(B)/lib/vgpu/libnvidia-ml.so.1
	$(call link,$(NVIDIA_SMI_LIBS))

NVML_PROBE_LIBS = -L$(B)/lib -lvgpu -Wl,-rpath,'$$ORIGIN/..'

$(B)/lib/vgpu/nvml-probe: $(call objs,tools/smi/probe.c tools/top/clients.c) $(B)/obj/tools/lib.a $(LIBVGPU)
	$(call link,$(NVML_PROBE_LIBS))
