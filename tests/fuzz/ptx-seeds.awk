# SPDX-License-Identifier: MIT
#
# Makes a seed of PTX in the given folder from each case of tests/ptx.

function end_kernel() {
	if (in_kernel)
		print "}" >seed
	in_kernel = 0
}

/^== / {
	end_kernel()
	if ($2 == "text")
		printf "\f" >seed
	else
		seed = folder "/" $2
	print ".version 8.8 .target sm_100a" >seed
	next
}

/^\.(version|target) / {
	next
}

/^--$/ {
	print ".entry k(.param .u64 data) { .reg .b32 %r<16>, %t; .reg .b64 %d<16>, %scratch;" >seed
	print ".reg .b16 %h<8>; .reg .pred %p<8>; .reg .f32 %f<8>; .reg .f64 %fd<4>;" >seed
	print "mov.u32 %t, %tid.x; ld.param.u64 %scratch, [data];" >seed
	in_kernel = 1
	next
}

seed && !/^!!/ {
	if (sub(/check /, "st.b32 [%scratch], "))
		sub(/, [^,]*$/, ";")
	print >seed
}

END {
	end_kernel()
}
