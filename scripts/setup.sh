# shellcheck shell=bash
# The set-up that run.sh, test.sh and .ci/run share. It writes to standard error only.
#   KMEANS_BUILD_DIR   where to build (default: build/ in the checkout)
#   KMEANS_CMAKE_ARGS  more CMake options, such as -DKMEANS_WITH_HDF5=OFF

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${KMEANS_BUILD_DIR:-$root/build}
read -ra cmake_args <<<"${KMEANS_CMAKE_ARGS:-}"
apt_removal=--no-remove

# A login node has many cores and many users.
cores=$(getconf _NPROCESSORS_ONLN)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$((cores < 8 ? cores : 8))}
# Open MPI otherwise refuses to start in a container, where everybody is root.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1

has() { command -v "$1" >/dev/null; }

can_install() {
  has apt-get && { ((EUID == 0)) || id -nG | grep -qwE 'sudo|admin' || sudo -n true 2>/dev/null; }
}

explain_no_root() {
  cat <<END
Missing (by their Debian names): $*
They cannot be installed from here. Load your site's modules for them, or get them without root:

  conda env create -f $root/environment.yml    # or mamba, or micromamba
  conda activate kmeans_mpi

Then run this script again. MPI, HDF5 and the image codecs can be left out: see docs/install.md.
END
}

install_packages() {
  (($#)) || return 0
  if ! can_install; then
    explain_no_root "$@"
    exit 1
  fi
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  echo "Installing with apt-get: $*"
  echo "(docs/install.md has a way that needs no root.)"
  "${apt[@]}" update
  "${apt[@]}" install -y --no-install-recommends "$apt_removal" "$@" >/dev/null
} >&2

# install_missing CMAKE_OPTIONS...: whatever a build with these options would not find.
install_missing() {
  local packages=() probe log
  has "${CXX:-c++}" || packages+=(g++)
  has cmake || packages+=(cmake)
  has make || has ninja || packages+=(make)
  install_packages ${packages[@]+"${packages[@]}"}

  probe=$(mktemp -d)
  if ! log=$(cmake -S "$root/scripts/probe" -B "$probe" \
    -DCAN_INSTALL="$(can_install && echo ON)" "$@" 2>&1); then
    echo "$log" >&2
    exit 1
  fi
  read -ra packages <<<"$(<"$probe/missing.txt")"
  rm -r "$probe"
  install_packages ${packages[@]+"${packages[@]}"}
}

# configure CMAKE_OPTIONS...
configure() {
  set -- "$@" ${cmake_args[@]+"${cmake_args[@]}"}
  if ! has make; then export CMAKE_GENERATOR=Ninja; fi
  install_missing "$@"
  cmake -S "$root" -B "$build" --log-level=WARNING "$@"
} >&2
