# shellcheck shell=bash
# Sourced by the other scripts: installs the pinned toolchain into a cache outside the
# repository, once, and puts it on PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${NETLOUPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/netloupe}
protobuf_version=3.21.12
protobuf_sha256=930c2c3b5ecc6c9c12615cf5ad93f1cd6e12d0aba862b572e076259970ac3a53
pugixml_version=1.13
pugixml_sha256=5c5ad5d7caeb791420408042a7d88c2c6180781bf218feca259fd9d840a888e1

step() { printf '\n==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

find_conda() {
  command -v micromamba || command -v mamba || command -v conda ||
    die "netloupe installs its toolchain with micromamba, mamba or conda, and none is on PATH.
Get micromamba with 'brew install micromamba', or as described at
https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
}

# install_prefix NAME PACKAGE... makes $cache/NAME, unless it already holds just these packages.
install_prefix() {
  local prefix=$cache/$1 conda
  shift
  [ "$(cat "$prefix/.packages" 2>/dev/null)" = "$*" ] && return
  conda=$(find_conda) || exit 1
  step "Installing $*"
  rm -rf "$prefix"
  "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$prefix/.packages"
}

# download_from_debian FOLDER NAME VERSION
# Uses a private copy of the machine's apt sources, so it needs no root and changes nothing.
download_from_debian() (
  cd "$1" && command -v apt-get >/dev/null || exit 1
  mkdir -p sources lists/partial
  sed 's/^Types:.*/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >sources/debian.sources || exit 1
  options=(-qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/sources"
    -o "Dir::State::Lists=$PWD/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=)
  apt-get "${options[@]}" update && apt-get "${options[@]}" source --download-only "$2" &&
    mv "$2_$3.orig.tar.gz" source.tar.gz
)

# install_source OWNER NAME VERSION SHA256 makes $cache/NAME-VERSION, from Debian or else GitHub.
# WebAssembly needs its libraries built from source, which conda-forge doesn't package.
install_source() {
  local owner=$1 name=$2 version=$3 sha256=$4
  local folder=$cache/$name-$version work=$cache/download
  [ -d "$folder" ] && return
  step "Downloading the source of $name $version"
  rm -rf "$work"
  mkdir -p "$work/source"
  download_from_debian "$work" "$name" "$version" >/dev/null 2>&1 ||
    curl --fail --silent --show-error --location --output "$work/source.tar.gz" \
      "https://github.com/$owner/$name/archive/refs/tags/v$version.tar.gz"
  [ "$(cmake -E sha256sum "$work/source.tar.gz" | cut -d' ' -f1)" = "$sha256" ] ||
    die "the archive of $name in $work does not have the expected SHA-256"
  tar -xzf "$work/source.tar.gz" -C "$work/source" --strip-components=1
  mv "$work/source" "$folder"
  rm -rf "$work"
}

# install_node_packages FOLDER
install_node_packages() {
  cmp -s "$1/package-lock.json" "$1/node_modules/.installed-lock" && return
  step "Installing the npm packages of $1"
  (cd "$1" && npm ci --ignore-scripts --no-audit --no-fund >&2)
  cp "$1/package-lock.json" "$1/node_modules/.installed-lock"
}

# build_preset PRESET [TARGET...]
build_preset() {
  local preset=$1
  shift
  [ -e "build/$preset/build.ninja" ] || cmake --preset "$preset" --log-level=WARNING
  ninja -C "build/$preset" "$@"
}

mkdir -p "$cache"
install_prefix tools emscripten=4.0.9 flatbuffers=25.12.19 rapidjson=1.1.0.post20250205 \
  "libprotobuf=$protobuf_version" cmake=4 ninja=1 nodejs=22 clang-tools=21 gtest=1 ccache=4
# Emscripten's package pins Binaryen 117, which rejects the flags of an optimised link.
install_prefix binaryen binaryen=121
install_prefix libdeflate libdeflate=1

export PATH=$cache/tools/bin:$cache/libdeflate/bin:$root/node_modules/.bin:$PATH
export CMAKE_PREFIX_PATH=$cache/tools
export CMAKE_CXX_COMPILER_LAUNCHER=ccache
export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
export EMSCRIPTEN=$cache/tools/lib/emscripten-4.0.9
export EM_BINARYEN_ROOT=$cache/binaryen
export PROTOBUF_SOURCE=$cache/protobuf-$protobuf_version
export PUGIXML_SOURCE=$cache/pugixml-$pugixml_version

install_source protocolbuffers protobuf "$protobuf_version" "$protobuf_sha256"
install_source zeux pugixml "$pugixml_version" "$pugixml_sha256"
install_node_packages "$root"
cd "$root" || exit 1
