#!/usr/bin/env bash
# Usage: debian_package.sh PACKAGE PATH...
# Unpacks the PATHs of a package of the system's archive into the current folder. It is for what
# conda-forge lacks. It needs Debian or Ubuntu, but no root, and changes nothing else.
set -euo pipefail
package=$1
shift
if ! command -v apt-get >/dev/null; then
  echo "cannot fetch the package $package: there is no apt-get. These tests need Debian or Ubuntu." >&2
  exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/partial"
apt=(apt-get -qq -o "Dir::State::Lists=$scratch" -o "Dir::Cache=$scratch" -o Acquire::Retries=3)
(cd "$scratch" && "${apt[@]}" update && "${apt[@]}" download "$package")
dpkg-deb --fsys-tarfile "$scratch/$package"_*.deb | tar --extract "${@/#/./}"
