#!/usr/bin/env bash
# Usage: debian_package.sh PACKAGE...
# Unpacks packages of the system's archive into the current folder, with the libraries that they
# need and that the system lacks. It is for what conda-forge lacks. It needs Debian or Ubuntu, but no
# root, and changes nothing else.
set -euo pipefail
if ! command -v apt-get >/dev/null; then
  echo "cannot fetch $*: there is no apt-get. These tests need Debian or Ubuntu." >&2
  exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/partial"
apt=(apt-get -qq -o "Dir::State::Lists=$scratch" -o "Dir::Cache=$scratch" -o Acquire::Retries=3)
"${apt[@]}" update
mapfile -t libraries < <("${apt[@]}" install --simulate --no-install-recommends "$@" | awk '$1 == "Inst" && $2 ~ /^lib/ { print $2 }')
(cd "$scratch" && "${apt[@]}" download "$@" "${libraries[@]}")
for package in "$scratch"/*.deb; do dpkg-deb --extract "$package" .; done
