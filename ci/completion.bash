# Bash completion for pmetric. Commands and options are read from its help; anything else is a file.
_pmetric() {
  local word=${COMP_WORDS[COMP_CWORD]} command=() choices
  ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}")
  ((COMP_CWORD > 2)) && [[ ${COMP_WORDS[1]} == convert ]] && command+=("${COMP_WORDS[2]}")
  if [[ $word == -* ]]; then
    choices=$("$1" "${command[@]}" --help 2>/dev/null | grep -oE '^  (-.,)?--[a-z-]+' | grep -oE -- '--[a-z-]+')
  elif [[ ${command[*]} == rules ]]; then
    choices=$("$1" rules | cut -d ' ' -f 1 | grep -e -)
  else
    choices=$("$1" "${command[@]}" --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _pmetric pmetric
