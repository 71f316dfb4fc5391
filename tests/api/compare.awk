# SPDX-License-Identifier: MIT
# Takes the list of differences, the recording and vgpu's results. Prints each case that differs
# and is not on the list, as the call, the case, the GPU's result and vgpu's; and each line of the
# list that no case needs.

BEGIN { FS = OFS = "\t" }

FNR == 1 { file++ }

file == 1 {
	if (/^[^#]/) {
		excuses[++count] = $0
		gsub(/\*/, "[^\t]*")
		patterns[count] = "^(" $0 ")$"
	}
	next
}

file == 2 {
	gpu[$1, $2] = $3
	next
}

{
	theirs = ($1, $2) in gpu ? gpu[$1, $2] : "unrecorded"
	delete gpu[$1, $2]
	if (theirs != $3 && !survives(theirs, $3))
		differ($1 OFS $2 OFS theirs OFS $3)
}

END {
	for (key in gpu) {
		split(key, part, SUBSEP)
		differ(part[1] OFS part[2] OFS gpu[key] OFS "not run")
	}
	for (i = 1; i <= count; i++)
		if (!(i in used))
			complain("no case needs " excuses[i])
	exit failed
}

# Where NVIDIA's library crashes or hangs, any answer is better.
function survives(theirs, ours) {
	return theirs ~ /^(crash|hang)$/ && ours ~ /^[0-9]/
}

function differ(line, i) {
	for (i = 1; i <= count; i++) {
		if (line ~ patterns[i]) {
			used[i] = 1
			return
		}
	}
	complain(line)
}

function complain(line) {
	print line
	failed = 1
}
