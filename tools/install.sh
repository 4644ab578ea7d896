# shellcheck shell=bash
# Installs what is missing, and nothing else. Sourced by the scripts that need tools.
# Progress goes to standard error, so that callers can capture results.

tool_cache=${LOOPGUARD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/loopguard}

die() {
  echo "error: $*" >&2
  exit 1
}

# need_debian PACKAGE...
need_debian() {
  command -v dpkg-query >/dev/null ||
    die "this script installs Debian packages ($*); elsewhere, use CMake or GN directly"
  local package missing=() sudo=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >&2 </dev/null ||
    die "cannot install ${missing[*]}"
}

# Whether `folder` holds a finished installation of exactly these packages.
is_installed() {
  local folder=$1
  [[ -f $folder/.packages && $(<"$folder/.packages") == "${*:2}" ]]
}

# need_conda NAME PACKAGE...: prints the prefix that holds these conda-forge packages.
need_conda() {
  local prefix=$tool_cache/$1
  shift
  if ! is_installed "$prefix" "$@"; then
    command -v micromamba >/dev/null ||
      die "micromamba is missing; it is needed to install $* from conda-forge"
    echo "Installing $*" >&2
    rm -rf "$prefix"
    micromamba create -q -y -p "$prefix" -c conda-forge "$@" >&2 || die "cannot install $*"
    echo "$*" >"$prefix/.packages"
  fi
  echo "$prefix"
}

# need_npm NAME PACKAGE...: prints the folder whose node_modules holds these packages.
need_npm() {
  local prefix=$tool_cache/$1
  shift
  if ! is_installed "$prefix" "$@"; then
    command -v npm >/dev/null || need_debian nodejs npm
    echo "Installing $*" >&2
    mkdir -p "$prefix"
    npm install --no-audit --no-fund --prefix "$prefix" "$@" >&2 || die "cannot install $*"
    echo "$*" >"$prefix/.packages"
  fi
  echo "$prefix"
}

# need_source SUITE PACKAGE: prints the folder that holds the sources of a package of that Debian.
need_source() {
  local prefix=$tool_cache/$2-$1
  if ! is_installed "$prefix" "$@"; then
    need_debian debian-archive-keyring
    echo "Fetching the sources of $2 from $1" >&2
    rm -rf "$prefix"
    mkdir -p "$prefix"/{lists/partial,sources}
    local mirror options=(-qq -o "Dir::Etc::SourceList=$prefix/list" -o Dir::Etc::SourceParts=-
      -o "Dir::State::Lists=$prefix/lists" -o "Dir::Cache=$prefix" -o APT::Sandbox::User="$(id -un)")
    # shellcheck disable=SC2016  # apt expands it.
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$')
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $1 main" >"$prefix/list"
    (cd "$prefix" && apt-get "${options[@]}" update && apt-get "${options[@]}" source --download-only "$2" &&
      tar -xf ./*.orig.tar.* -C sources --strip-components=1) >&2 || die "cannot fetch $2 from $1"
    echo "$*" >"$prefix/.packages"
  fi
  echo "$prefix/sources"
}

# What every build of the whole project needs.
need_build_tools() {
  need_debian cmake ninja-build clang-19 lld-19 g++ pkg-config python3 \
    libabsl-dev libfmt-dev libgtest-dev libgmock-dev libbenchmark-dev \
    spirv-headers spirv-tools glslang-tools libspirv-cross-c-shared-dev libvulkan-dev z3
}

# Prints the prefix that holds wgpu-native and webgpu.h.
need_wgpu() { need_conda wgpu wgpu-native=27 webgpu-headers; }

# Prints the manifest of lavapipe, a software Vulkan driver, for VK_ICD_FILENAMES.
need_vulkan_driver() {
  local prefix
  need_debian libvulkan1
  prefix=$(need_conda mesa mesa-lavapipe) || exit
  echo "$prefix"/share/vulkan/icd.d/lvp*.json
}

# Puts conda-forge's Rust on the PATH, unless cargo is there with clippy and rustfmt.
need_rust() {
  { cargo clippy --version && cargo fmt --version; } &>/dev/null && return
  local prefix
  prefix=$(need_conda rust rust=1.95) || exit
  PATH=$prefix/bin:$PATH
}

# Puts conda-forge's Node on the PATH, unless there is npm and a Node that Vite runs on.
need_node() {
  { command -v npm && node -e 'process.exit(+!process.features.require_module)'; } &>/dev/null && return
  local prefix
  prefix=$(need_conda node nodejs=22) || exit
  PATH=$prefix/bin:$PATH
}
