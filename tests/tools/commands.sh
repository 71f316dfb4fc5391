#!/bin/bash
# SPDX-License-Identifier: MIT
# What all commands do alike.
# shellcheck disable=SC2016 # for the inner shells

. tests/unit/tap.sh

vgpu=${VGPU_BUILD:?}/bin/vgpu

# refuses STATUS PATTERN ARGUMENT...
refuses() {
	capture "$vgpu" "${@:3}"
	expect_status "$1"
	expect_match err "$2"
	expect_text out ''
}

# is_polite COMMAND STATUS
is_polite() {
	local flag

	for flag in -h --help; do
		capture "$vgpu" "$1" $flag
		expect_status 0
		expect_match out "^usage: vgpu $1"
	done
	refuses "$2" "^vgpu( $1)?: .*--frobnicate" "$1" --frobnicate
}

each_listed_command_is_known_here() {
	local name

	for name in $("$vgpu" help | awk '/^  [a-z]/ && $1 != "version" { print $1 }'); do
		[[ " ${runners[*]} ${others[*]} " == *" $name "* ]] || fail "$name is not tested"
	done
}

a_full_disk_is_an_error() {
	"$vgpu" "$@" >/dev/full 2>err && fail "it succeeded"
	expect_match err 'standard output: No space'
}

passes_the_status_on() {
	capture "$vgpu" "$1" -- sh -c 'exit 7'
	expect_status 7
	capture env --ignore-signal=CHLD "$vgpu" "$1" -- sh -c 'exit 7'
	expect_status 7
	capture "$vgpu" "$1" -- sh -c 'kill -KILL $$'
	expect_status 137
	expect_match err 'the program was killed'
}

# The program sends the signal to its parent, and must get it back.
passes_a_signal_on() {
	capture "$vgpu" "$1" --json=json -- sh -c 'kill -TERM $PPID; exec sleep 60'
	expect_status 143
	jq -e . json || fail "no report followed"
}

gives_no_verdict_on_a_missing_program() {
	refuses 127 'absent: No such file' "$1" -- ./absent
	[[ $(wc -l <err) == 1 ]] || fail "it says more"
}

keeps_an_old_report_until_the_end() {
	seq 10000 >json
	refuses 125 'positive number' "$1" --json=json --devices=0 -- true
	capture "$vgpu" "$1" --json=json -- grep -qx 10000 json
	expect_status 0
	jq -se 'length == 1' json || fail "some of the old file is left"
}

names_a_file_that_cannot_be_written() {
	refuses 125 'cannot create no/such: No such' "$1" --json=no/such -- touch ran
	[[ ! -e ran ]] || fail "the program ran"
	refuses 125 'cannot write /dev/full: No space' "$1" --json=/dev/full -- true
}

expect_only() {
	[[ $(echo *) == "$*" ]] || fail "the files are $(echo *)"
}

keeps_an_old_report_without_a_program() {
	echo old >json
	refuses 127 absent "$1" --json=json -- ./absent
	refuses 127 absent "$1" --json=json -- sh -c ./absent
	refuses 127 absent "$1" --json=new -- ./absent
	expect_text json old
	expect_only err json out
}

# keeps_an_old_file_without_room LIMIT ARGUMENT...
keeps_an_old_file_without_room() {
	echo old >file
	(ulimit -f "$1" && "$vgpu" "${@:2}") 2>&1 | cat >err
	[[ ${PIPESTATUS[0]} =~ ^(1|125)$ ]] || fail "the status is wrong"
	expect_match err 'File too large'
	expect_text file old
	expect_only err file
}

# The program takes the room away once the command has made its log.
keeps_an_old_report_if_the_new_one_fails() {
	keeps_an_old_file_without_room unlimited "$1" --json=file -- sh -c 'prlimit --pid $PPID --fsize=1'
}

keeps_an_old_image() {
	"$vgpu" dis "$VGPU_BUILD/obj/tools/examples/add.ptx" >"$scratch/text" || fail "there is no text"
	keeps_an_old_file_without_room 0 as -o file "$scratch/text"
}

reports_whatever_the_streams_do() {
	local faulty=("$VGPU_BUILD/tests/check/endings" overrun wait) name

	mkfifo pipe
	# shellcheck disable=SC2094 # the reader goes away at once
	exec 8<>pipe 9>pipe 8<&-
	env --default-signal=PIPE "$vgpu" "$1" --json=broken -- "${faulty[@]}" >&9 2>&9
	"$vgpu" "$1" --json=closed -- "${faulty[@]}" <&- >&- 2>&-
	"$vgpu" "$1" --json=full -- "${faulty[@]}" >/dev/full 2>/dev/full
	for name in broken closed full; do
		jq -se '.[] | (.reports // .launches) != [] and .incomplete == null' $name ||
			fail "$name is not a whole report"
	done
}

a_report_stays_the_same_file() {
	echo old >file
	chmod 640 file
	ln -s file symbolic
	"$vgpu" "$1" --json=symbolic -- true
	[[ -L symbolic && $(stat -c %a file) == 640 ]] || fail "the link or the mode is lost"
	jq -e . file || fail "the file has no report"
	seq 10000 >file
	ln file hard
	"$vgpu" "$1" --json=hard -- true
	jq -se 'length == 1' file || fail "the other name has no report"
	"$vgpu" "$1" --json=file -- rm file hard
	jq -e . file || fail "a report that the program removes is lost"
	echo old >log
	"$vgpu" "$1" --json=/dev/stdout -- echo program >>log
	[[ $(head -n 3 log) == $'old\nprogram\n{' ]] || fail "standard output is $(<log)"
}

watchers=(check prof sim)
runners=(run build vm "${watchers[@]}")
others=(info cdi top dis as dump)

for name in "${runners[@]}"; do
	check is_polite "$name" 125
done
for name in "${others[@]}"; do
	check is_polite "$name" 2
done
check each_listed_command_is_known_here
for name in "${watchers[@]}"; do
	check refuses 125 'no program' "$name"
	check passes_the_status_on "$name"
	check passes_a_signal_on "$name"
	check gives_no_verdict_on_a_missing_program "$name"
	check keeps_an_old_report_until_the_end "$name"
	check names_a_file_that_cannot_be_written "$name"
	check keeps_an_old_report_without_a_program "$name"
	check keeps_an_old_file_without_room 0 "$name" --json=file -- touch ran
	check keeps_an_old_report_if_the_new_one_fails "$name"
	check reports_whatever_the_streams_do "$name"
	check a_report_stays_the_same_file "$name"
	check refuses 125 'whole number' "$name" --wait=-1 true
done
check keeps_an_old_image
check a_full_disk_is_an_error version
check a_full_disk_is_an_error info
check a_full_disk_is_an_error dis --help
check refuses 125 'cannot use --device=drm' check --device=drm true
check refuses 125 'cannot use --sms=2' check --sms=2 true
check refuses 125 'cannot use --device=drm' run --shuffle=1 --device=drm true
check refuses 125 'cannot use --sms=2' run --sms=2 --shuffle=1 true
check refuses 125 '64 bits' run --shuffle=18446744073709551616 true
check refuses 125 'module parameter' run --device=drm --sms=2 true
check refuses 125 'module parameter' prof --devices=2 --device=drm true
check refuses 125 'taken by another report' prof --json=file --html=./file true
check refuses 127 'not found' build -- no-such-program
check refuses 2 "unexpected argument 'all'" info all
check refuses 2 'one file, not 2' dump a b
check refuses 2 'no output' as a
check refuses 2 'no file' dis
finish
