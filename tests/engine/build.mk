# SPDX-License-Identifier: MIT

$(B)/obj/tests/engine/%.o: VGPU_CPPFLAGS += -Idriver/hw
$(B)/obj/tests/engine/%.o: VGPU_CFLAGS += -fno-strict-aliasing

$(B)/tests/engine_%: $(B)/obj/tests/engine/%.o $(HW_OBJS)
	$(call link)

# Only these files differ without transactions. One that is missing here leaves a call into tm/.
TM_USERS := $(addprefix driver/hw/,observer/drive program/verifier sm/slots)
TM_SIMD_USERS := $(addprefix driver/hw/simd/run/,stepped transaction)
TM_SUFFIXES := .o $(HW_SIMD_BUILDS:%=.%.o)

define without_tm
$(B)/obj/%.no_tm$(1): VGPU_CFLAGS += -UCONFIG_DRM_VGPU_TM
$(B)/obj/%.no_tm$(1): %.c
	$$(compile)
endef

$(foreach suffix,$(TM_SUFFIXES),$(eval $(call without_tm,$(suffix))))

$(B)/tests/engine_without_tm: $(B)/obj/tests/engine/without_tm.o $(TM_USERS:%=$(B)/obj/%.no_tm.o) \
		$(foreach suffix,$(TM_SUFFIXES),$(TM_SIMD_USERS:%=$(B)/obj/%.no_tm$(suffix))) \
		$(filter-out $(foreach file,$(TM_USERS) $(TM_SIMD_USERS),$(B)/obj/$(file).%) \
			$(B)/obj/driver/hw/tm/%,$(HW_OBJS))
	$(call link)

TESTS_HOST += tests/engine_shapes tests/engine_verifier tests/engine_without_tm
