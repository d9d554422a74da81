#!/usr/bin/env bash
# Prints the manual page of the kmeans_mpi at $1, made from its --help.
set -euo pipefail
program=$1

# Help is already laid out, so it is kept as it is, with its headings in bold.
as_roff() {
  echo .nf
  sed -E -e 's/\\/\\e/g' -e 's/-/\\-/g' -e "s/'/\\\\(aq/g" -e 's/^[A-Z][A-Za-z ]*:/\\fB&\\fR/' -e 's/^/\\\&/'
  echo .fi
}

version=$("$program" --version | sed -n 1p)
overview=$("$program" --help)
echo ".TH KMEANS_MPI 1 \"\" \"$version\""
printf '.SH NAME\nkmeans_mpi \\- exact, fast, distributed k-means\n.SH DESCRIPTION\n'
as_roff <<<"$overview"
sed -n '/^Commands:/,/^$/s/^  \([a-z]\{1,\}\) .*/\1/p' <<<"$overview" | while read -r command; do
  echo ".SH \"kmeans_mpi $command\""
  "$program" "$command" --help | as_roff
done
printf '.SH SEE ALSO\n.BR mpiexec (1),\n.BR srun (1),\n.B kmeans_plot \\-\\-help\n'
