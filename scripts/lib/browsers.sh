# shellcheck shell=bash
# Sourced after toolchain.sh: finds or installs the programs that the browser tests drive.

# Succeeds only on Debian, as root or with sudo that asks no password.
install_from_debian() {
  local sudo=()
  grep -qs '^ID=debian' /etc/os-release || return 1
  if [ "$(id -u)" != 0 ]; then
    sudo -n true 2>/dev/null || return 1
    sudo=(sudo)
  fi
  step "Installing $*"
  "${sudo[@]}" apt-get update -qq >&2 &&
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --yes --no-install-recommends "$@" >&2
}

# Without NETLOUPE_CHROMIUM or chromium on PATH, the tests use Playwright's own build.
need_chromium() {
  [ -n "${NETLOUPE_CHROMIUM:-}" ] || command -v chromium >/dev/null ||
    install_from_debian chromium fonts-liberation || playwright install chromium
}

need_firefox() {
  [ -n "${NETLOUPE_FIREFOX:-}" ] ||
    NETLOUPE_FIREFOX=$(command -v firefox-esr || command -v firefox) ||
    { install_from_debian firefox-esr && NETLOUPE_FIREFOX=$(command -v firefox-esr); } ||
    die "Firefox is not on PATH. Install it, or set NETLOUPE_FIREFOX to its program."
  export NETLOUPE_FIREFOX
}

need_webkit() {
  { command -v WebKitWebDriver && command -v xvfb-run; } >/dev/null ||
    install_from_debian webkit2gtk-driver xvfb xauth ||
    die "WebKitWebDriver or xvfb-run is not on PATH. Debian has them in webkit2gtk-driver and xvfb."
}
