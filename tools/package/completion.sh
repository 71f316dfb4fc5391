# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Completion for vgpu and vgpu-cc. Commands and options are read from their help.

# _vgpu_offer WORD...: adds those that fit the caller's $current.
_vgpu_offer() {
	mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -W "$*" -- "$current")
}

# _vgpu_options < HELP: with "=" or " X" after those that take a value.
_vgpu_options() {
	grep -E '^( +-|[Uu]sage:)' | sed -E 's/^ +//; s/  .*//' |
		grep -oE -- '(^|[[ ])--?[A-Za-z][-_A-Za-z0-9]*(=| [A-Z])?' | sed 's/^[[ ]//'
}

# _vgpu_offer_options OPTIONS
_vgpu_offer_options() {
	_vgpu_offer "${1// [A-Z]/}"
	[[ ${#COMPREPLY[@]} != 1 || ${COMPREPLY[0]} != *= ]] || compopt -o nospace 2>/dev/null
}

# _vgpu_program INDEX: completes the command line that starts at that word.
_vgpu_program() {
	if declare -F _command_offset >/dev/null; then
		_command_offset "$1"
	elif (($1 == COMP_CWORD)); then
		mapfile -t COMPREPLY < <(compgen -c -- "$current")
	fi
}

_vgpu() {
	local current=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} help options option i

	COMPREPLY=()
	if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
		_vgpu_offer help "$("$1" help | awk '/^  / { print $1 }')"
		return
	fi
	help=$("$1" help "$command" 2>/dev/null) || return
	options=$(_vgpu_options <<<"$help")

	# Bash makes three words of --name=value.
	for ((i = 2; i < COMP_CWORD; i++)); do
		option=${COMP_WORDS[i]}
		[[ $option == -* ]] || break
		[[ $option != -- ]] || { ((i++)); break; }
		if [[ ${COMP_WORDS[i + 1]} == = ]]; then
			((i += 2))
		elif grep -q -- "^${option}[= ]" <<<"$options"; then
			((i++))
			[[ ${COMP_WORDS[i + 1]} != = ]] || ((i += 2))
		fi
	done

	if ((i > COMP_CWORD)); then
		current=${current#=}
		case $option in
		--device) _vgpu_offer drm local ;;
		--kernel) [[ $command != vm ]] || _vgpu_offer stock latest debug uml ;;
		--scheduler) _vgpu_offer lrr gto ccws daws ;;
		--preset) _vgpu_offer gtx480 fermi titan kepler ;;
		esac
	elif [[ $current == -* ]] && ((i == COMP_CWORD)); then
		_vgpu_offer_options "$options --help"
	elif [[ ${help%%$'\n'*} == *@(PROGRAM|COMMAND)* ]]; then
		_vgpu_program "$i"
	fi
}

_vgpu_cc() {
	local current=${COMP_WORDS[COMP_CWORD]}

	COMPREPLY=()
	[[ $current != -* ]] || _vgpu_offer_options "$("$1" --help | _vgpu_options)"
}

complete -o default -F _vgpu vgpu
complete -o default -F _vgpu_cc vgpu-cc
