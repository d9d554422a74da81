# shellcheck shell=bash
# Bash completion for kmeans_mpi. It asks the program's --help, so it cannot fall behind.

_kmeans_mpi() {
  local program=${1/#\~/$HOME} word=$2 commands command=fit choices=
  commands=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\{1,\}\) .*/\1/p')
  if ((COMP_CWORD > 1)) && grep -qxFe "${COMP_WORDS[1]}" <<<"$commands"; then
    command=${COMP_WORDS[1]}
  fi
  if [[ $word == -* ]]; then
    choices=$("$program" "$command" --help | sed -En 's/^ {1,4}(-. \[ )?(--[a-z0-9-]+).*/\2/p')
  elif ((COMP_CWORD == 1)); then
    choices=$commands
  fi
  COMPREPLY=()
  local choice
  for choice in $choices; do
    [[ $choice != "$word"* ]] || COMPREPLY+=("$choice")
  done
}

complete -o default -F _kmeans_mpi kmeans_mpi
