#!/usr/bin/env bash
# Usage: environment.sh [LIST]
# Prints the folder that holds the packages of LIST (default: the toolchain's environment.yml),
# installing them first if need be. A line "subdir: linux-aarch64" asks for that platform's packages.
#
# The folder is named after the package list and is never updated, so a build never sees its tools
# change under it and two checkouts with different lists do not fight. Environments share their
# files through hard links into one package cache, which makes a second one quick and small.
set -euo pipefail
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
state=$(readlink -m "${TOOLCHAIN_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/curvesum}")
list=${1:-$root/environment.yml}
mapfile -t packages < <(sed -n 's/^ *- *\([^ #\r]*\).*/\1/p' "$list" | LC_ALL=C sort)
subdir=$(sed -n 's/^subdir: *\([a-z0-9-]*\).*/\1/p' "$list")
prefix=$state/env-$(printf '%s\n' "${packages[@]}" $subdir | sha256sum | cut -c1-12)
complete=$prefix/.complete
scratch=$state/installer

say() { printf 'bazelw: %s\n' "$@" >&2; }

die() {
  say "$@"
  exit 1
}

# Sets the array `pip` to a command that runs pip, changing nothing outside $scratch.
find_pip() {
  pip=(python3 -m pip)
  "${pip[@]}" --version &>/dev/null && return
  pip=("$scratch/venv/bin/python" -m pip)
  python3 -m venv "$scratch/venv" &>/dev/null && return

  # Debian and Ubuntu ship python3 with neither pip nor ensurepip. pip runs straight from its wheel.
  command -v apt-get >/dev/null || return
  say "python3 has no pip: unpacking a private copy from the system's package archive"
  local apt=(apt-get -qq -o "Dir::State::Lists=$scratch/apt" -o "Dir::Cache=$scratch/apt")
  mkdir -p "$scratch/apt/partial"
  (cd "$scratch" && "${apt[@]}" update && "${apt[@]}" download python3-pip-whl &&
    dpkg-deb --extract python3-pip-whl*.deb deb) &>/dev/null || return
  local wheels=("$scratch"/deb/usr/share/python-wheels/pip-*.whl)
  pip=(python3 "${wheels[0]}/pip")
}

install_with_micromamba() {
  micromamba create --yes --quiet --root-prefix "$cache" --prefix "$prefix" \
    --platform "${subdir:-linux-64}" --override-channels --channel conda-forge "${packages[@]}"
}

install_with_rattler() {
  local remedy="Install micromamba, or Python 3.10 or later with pip, and run this again."
  command -v python3 >/dev/null || die "found neither micromamba nor python3." "$remedy"
  say "micromamba is not on PATH: fetching the installer py-rattler with pip"
  find_pip || die "found no micromamba, and no way to run pip with python3." "$remedy"
  # --target leaves the system's Python alone, so an externally managed one allows it.
  PIP_USER=0 PIP_REQUIRE_VIRTUALENV=0 PIP_ROOT_USER_ACTION=ignore "${pip[@]}" install --quiet \
    --disable-pip-version-check --only-binary :all: --target "$scratch/site" py-rattler==0.30.0 ||
    die "pip could not fetch py-rattler for $(python3 --version)." "$remedy"
  PYTHONPATH=$scratch/site python3 "$root/bazel/install_with_rattler.py" \
    "$prefix" "$cache" "${subdir:-linux-64}" "${packages[@]}"
}

# Drops a gigabyte that no build reads: the archives, which have been unpacked, Java's sources and
# glibc's locales. The cache's copies of those two packages would keep their files alive.
slim_down() {
  find "$cache" \( -name '*.conda' -o -name 'openjdk-*' -o -name 'sysroot_linux-*' \) \
    -prune -exec rm -rf {} +
  rm -f "$prefix"/lib/jvm/lib/src.zip "$prefix"/*/sysroot/usr/lib64/locale/locale-archive.tmpl
}

create() {
  [[ $(uname -sm) == "Linux x86_64" ]] || die "the toolchain needs Linux on x86-64, not $(uname -sm)."
  command -v flock >/dev/null || die "flock is missing: install util-linux."
  mkdir -p "$state" || die "set TOOLCHAIN_HOME to a folder that can be written."

  # The kernel drops the lock when this script and its installer have ended, however they end.
  exec 9>"$state/lock"
  flock --nonblock 9 || {
    say "waiting for another install in $state"
    flock 9
  }
  [[ ! -e $complete ]] || return 0

  say "installing the packages of $list from conda-forge into $prefix" \
    "(once for each package list; the toolchain takes about 2 GB of disk)"
  rm -rf "$prefix" "$scratch" # What an interrupted install left.
  local installer=install_with_rattler cache=$state/rattler
  if command -v micromamba >/dev/null; then installer=install_with_micromamba cache=$state/mamba; fi
  "$installer" || die "the install failed. Check the network and the free space, and run this again."
  rm -rf "$scratch"
  slim_down
  touch "$complete"
  say "installed in $SECONDS s"
}

# Standard input and output belong to the program that `bazelw run` starts.
[[ -e $complete ]] || create </dev/null >&2
echo "$prefix"
