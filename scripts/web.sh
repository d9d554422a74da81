#!/usr/bin/env bash
# Installs what is missing and builds the npm package and its demo page in build-web/package.
#   scripts/web.sh [serve [PORT]]   then serves the page, to this machine only
#   scripts/web.sh build
#   scripts/web.sh test             then tests both, in Node and in headless Chromium
# The tests compare with the native program: KMEANS_MPI, or else the one that run.sh builds.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

action=${1:-serve}
web=$root/src/web
web_build=$root/build-web
if [[ ! $action =~ ^(serve|build|test)$ ]]; then
  echo "Usage: $0 [serve [PORT] | build | test]" >&2
  exit 2
fi

packages=()
has cmake || packages+=(cmake)
has make || has ninja || packages+=(make)
has npm || packages+=(npm)
has emcmake || packages+=(emscripten)
[[ $action != test ]] || has "${CHROMIUM:-chromium}" || packages+=(chromium)
[[ -e /usr/include/hwy ]] || ! has apt-get || packages+=(libhwy-dev)
if ((${#packages[@]})) && ! can_install; then
  echo "Install these first (by their Debian names): ${packages[*]}" >&2
  exit 1
fi
install_packages ${packages[@]+"${packages[@]}"}
[[ $web/node_modules/.package-lock.json -nt $web/package-lock.json ]] ||
  npm ci --prefix "$web" --silent

# Debian's Emscripten keeps its own modules here, where only Debian's Node looks by itself.
export NODE_PATH=/usr/share/nodejs
has make || export CMAKE_GENERATOR=Ninja
emcmake cmake -S "$root" -B "$web_build" >/dev/null
cmake --build "$web_build"

case $action in
  serve)
    exec python3 -m http.server --bind 127.0.0.1 --directory "$web_build/package" "${2:-8000}"
    ;;
  test)
    [[ -n ${KMEANS_MPI:-} ]] || "$root/scripts/run.sh" --version
    KMEANS_MPI=${KMEANS_MPI:-$build/kmeans_mpi} exec node --test "$root"/tests/web/*.test.mjs
    ;;
esac
