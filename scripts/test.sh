#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests that need no root.
# Arguments go to ctest: `scripts/test.sh -R cluster` runs the tests whose names match.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"

configure -DKMEANS_BUILD_TESTS=ON
cmake --build "$build"
ctest --test-dir "$build" --output-on-failure --no-tests=error --label-exclude root "$@"
