# SPDX-License-Identifier: MIT

$(eval $(call cuda_library,rand,curand,10,,103))

# Without this file the library refuses Sobol's generators.
SOBOL_NUMBERS ?= $(wildcard /usr/lib/python3/dist-packages/scipy/stats/_sobol_direction_numbers.npz)

$(B)/obj/userlib/libraries/rand/sobol_table.c: userlib/libraries/rand/sobol-table $(SOBOL_NUMBERS)
	@mkdir -p $(@D)
	$(Q)$^ >$@

$(B)/obj/userlib/libraries/rand/sobol_table.o: $(B)/obj/userlib/libraries/rand/sobol_table.c
	$(compile)

$(curand_SONAMES): $(if $(SOBOL_NUMBERS),$(B)/obj/userlib/libraries/rand/sobol_table.o)
