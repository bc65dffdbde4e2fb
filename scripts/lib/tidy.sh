# shellcheck shell=bash
# Sourced after toolchain.sh: runs clang-tidy on the native build.

# Emscripten pins LLVM 21, whose clang-tidy takes three times as long: it also walks system headers.
need_clang_tidy() { install_prefix clang-tidy clang-tools=22; }

clang_tidy=(node --no-warnings scripts/lib/tidy.ts "$cache/clang-tidy/bin/clang-tidy" "$cache/tidy")

# Starts clang-tidy on the processor time that other work leaves. It reports nothing: the units that
# pass are remembered, so scripts/lint has only the others left to check.
start_clang_tidy() {
  need_clang_tidy
  nice -n 19 "${clang_tidy[@]}" >/dev/null &
  clang_tidy_process=$!
  trap 'kill "$clang_tidy_process" 2>/dev/null || true' EXIT
}

wait_for_clang_tidy() {
  wait "$clang_tidy_process" || true
  trap - EXIT
}
