# SPDX-License-Identifier: MIT
#
# The vgpu command.

VGPU_COMMAND_OBJS := $(call objs,$(addprefix tools/vgpu/,main.c run.c environment.c inspect.c) \
	userlib/analysis/requests.c userlib/analysis/tool_log.c)

ALL += $(B)/bin/vgpu

$(VGPU_COMMAND_OBJS): VGPU_CPPFLAGS += -Iuserlib/cuda/fatbin -Iuserlib/analysis

$(B)/bin/vgpu: $(VGPU_COMMAND_OBJS) $(FATBIN_OBJS) $(B)/obj/tools/lib.a
	$(call link,-lelf $(FATBIN_LIBS))

ALL += $(B)/libexec/vgpu/vgpu-info

VGPU_INFO_LIBS = -L$(B)/lib -lvgpu -Wl,-rpath,'$$ORIGIN/../../lib'

$(B)/libexec/vgpu/vgpu-info: $(call objs,tools/vgpu/info.c) $(B)/obj/tools/lib.a $(LIBVGPU)
	$(call link,$(VGPU_INFO_LIBS))

ALL += $(B)/libexec/vgpu/vgpu-cdi

# It mounts the libraries that it is linked with, and the commands need libelf.
VGPU_CDI_LIBS = $(VGPU_INFO_LIBS) -ljson-c -Wl,--no-as-needed -lelf

$(B)/libexec/vgpu/vgpu-cdi: $(call objs,tools/vgpu/cdi.c tools/vgpu/environment.c) \
		$(B)/obj/tools/lib.a $(LIBVGPU)
	$(call link,$(VGPU_CDI_LIBS))
