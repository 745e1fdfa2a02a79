# Shared by the scripts in this folder: installing packages and building.
# shellcheck shell=bash disable=SC2034

set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${BFLY_BUILD:-$root/build}
jobs=${BFLY_JOBS:-$(nproc)}

# bfly is built with LLVM 19, and checked against this one too.
newest_llvm=22

compiler_packages=(build-essential cmake ninja-build python3 clang-19 llvm-19-dev llvm-19-tools
  antlr4 libantlr4-runtime-dev libcli11-dev libzstd-dev libedit-dev libcurl4-openssl-dev
  zlib1g-dev coinor-libcbc-dev ccache)
# The build looks for these while it configures, whichever targets are wanted.
test_packages=(libgtest-dev libgmock-dev libflint-dev valgrind)
# To build and run code for AArch64, and for microcontrollers.
arm_packages=(qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-arm-none-eabi)

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf '%s: error: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

# install_missing PACKAGE...
install_missing() {
  command -v dpkg-query >/dev/null ||
    die "this is not Debian; install the equivalents of $*, then build with cmake"

  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  local as_root=()
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  say "Installing with apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# build_targets [TARGET...]: builds those targets, or everything.
build_targets() {
  install_missing "${compiler_packages[@]}" "${test_packages[@]}"

  # A folder that is configured already keeps its compiler and its generator.
  if [[ ! -f $build/CMakeCache.txt ]]; then
    say "Configuring"
    CC=clang-19 CXX=clang++-19 cmake -S "$root" -B "$build" -G Ninja -DBFLY_WERROR=ON \
      -DCMAKE_CXX_COMPILER_LAUNCHER="env;CCACHE_BASEDIR=$root;ccache" >&2
  elif [[ ! -f $build/build.ninja && ! -f $build/Makefile ]]; then
    say "Finishing an earlier configuration"
    cmake -S "$root" -B "$build" >&2
  fi
  say "Building ${*:-everything}"
  cmake --build "$build" --parallel "$jobs" ${1:+--target "$@"} >&2
}

# Sets BFLY to the compiler under test: the one that the caller names there, or a fresh build.
find_compiler() {
  if [[ -z ${BFLY:-} ]]; then
    build_targets bfly
    BFLY=$build/bin/bfly
  fi
  [[ -f $BFLY && -x $BFLY ]] || die "BFLY names $BFLY, which is not an executable file"
  BFLY=$(realpath "$BFLY")
  export BFLY
}

# Puts a cargo that is new enough on the PATH.
find_cargo() {
  local minor
  minor=$(cargo --version 2>/dev/null | cut -d. -f2) || minor=0
  if ((minor < 85)); then
    install_missing build-essential ca-certificates rustc-web cargo-web rustfmt-web
    export PATH=/usr/bin:$PATH
  fi
}

# Builds test/peers, with the hand-written code that it depends on, and sets `peers` to its program.
build_peers() {
  find_cargo
  local target=${CARGO_TARGET_DIR:-$build/peers}
  say "Building the peers (the first time, cargo downloads them)"
  cargo build --quiet --release --jobs "$jobs" \
    --manifest-path "$root/test/peers/Cargo.toml" --target-dir "$target"
  peers=$target/release/bfly-peers
}

# native_library mlkem|mldsa [x86_64|aarch64]: for that -native library, assembles its own code
# for the architecture into the current folder. Sets `source` to its folder, `cc` to a C compiler
# for the architecture, `library` and `assembly` to the options that compile it, `native` to the one
# that asks for a back end, and `own_backend` to the one that names its own.
native_library() {
  local crate prefix=${1:0:3} machine=${2:-x86_64}
  crate=$(crate_folder aws-lc-sys)/aws-lc
  source=$crate/crypto/fipsmodule/ml_${1:2}/$1
  cc=$machine-linux-gnu-gcc
  library=(-I"$source" -I"$(crate_folder pqcrypto-internals)/include"
    -D"${prefix^^}_CONFIG_FILE=\"$root/test/peers/glue/$1_native_glue.h\"")
  native=-D${prefix^^}_CONFIG_USE_NATIVE_BACKEND_ARITH
  own_backend=-D${prefix^^}_CONFIG_ARITH_BACKEND_FILE=\"native/$machine/meta.h\"
  assembly=(-I"$crate/include" -I"$crate/third_party/s2n-bignum/s2n-bignum-imported/include")
  "$cc" -c "${assembly[@]}" "$source/native/$machine"/src/*.S
}

require_avx2() {
  grep -qw avx2 /proc/cpuinfo || die "this CPU lacks AVX2, so it cannot run the generated kernels"
}

# crate_folder NAME: where cargo keeps the source of one of the peers.
crate_folder() {
  cargo metadata --quiet --format-version 1 --manifest-path "$root/test/peers/Cargo.toml" |
    python3 -c 'import json, os, sys
packages = json.load(sys.stdin)["packages"]
print(*(os.path.dirname(p["manifest_path"]) for p in packages if p["name"] == sys.argv[1]))' "$1"
}
