# SPDX-License-Identifier: MIT

$(eval $(call cuda_library,fft,cufft,11 12,kissfft-float,16))

# The limited range leaves out a call to libgcc that looks for NaNs after each complex product.
$(B)/obj/userlib/libraries/fft/kiss.o: userlib/libraries/fft/kiss.cpp userlib/libraries/fft/kiss.h
	$(call say,CXX,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(filter-out -std=% -Wmissing-prototypes,$(VGPU_CFLAGS)) -O2 \
		-fcx-limited-range -c -o $@ $<

$(cufft_SONAMES): $(B)/obj/userlib/libraries/fft/kiss.o
$(cufft_SONAMES): private VGPU_LDFLAGS += -Wl,--push-state,--no-as-needed -lstdc++ -Wl,--pop-state
