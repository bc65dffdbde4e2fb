#!/usr/bin/env bash
# npm's "prepare". It builds when npm packs netloupe, or installs it into another project from a git
# URL. A plain `npm install` in the checkout only wants the tools, and is left at that.
set -euo pipefail

# npm runs "prepare" even when it is told to run no scripts.
[ "${npm_config_ignore_scripts:-}" != true ] || exit 0
called_from=$(cd "${INIT_CWD:-.}" && pwd -P)
if [[ ${npm_command:-} == pack || ${npm_command:-} == publish || $called_from/ != "$(pwd -P)"/* ]]; then
  scripts/build >&2
fi
