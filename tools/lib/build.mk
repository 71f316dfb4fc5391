# SPDX-License-Identifier: MIT
#
# What the commands share. One links it by naming $(B)/obj/tools/lib.a after its objects, and
# adds -ljson-c if it writes JSON.

$(B)/obj/tools/%.o: VGPU_CPPFLAGS += -Itools/lib

$(B)/obj/tools/lib/watch.o: VGPU_CPPFLAGS += -Iuserlib/analysis

$(B)/obj/tools/lib.a: $(call objs,$(wildcard tools/lib/*.c))
	$(call say,AR,$@)
	$(Q)rm -f $@ && $(AR) rcs $@ $^
