# shellcheck shell=bash
# Checks and installs hopper's build dependencies. For scripts to source.

export HOPPER_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/hopper

# shellcheck disable=SC2034  # for the caller
build_packages=(libabsl-dev libboost1.81-dev libfast-float-dev libsqlite3-dev libxxhash-dev
  ninja-build sqlite3 tzdata)
# shellcheck disable=SC2034
clang_packages=(clang-22 libclang-rt-22-dev llvm-22)

# check_version NAME MINIMUM COMMAND...: fails unless COMMAND prints a version of at least MINIMUM.
check_version() {
  local name=$1 minimum=$2 problem="there is no $3 on PATH"
  if [[ $("${@:3}" 2>/dev/null) =~ [0-9]+(\.[0-9]+)+ ]]; then
    printf '%s\n' "$minimum" "${BASH_REMATCH[0]}" | sort --check=quiet --version-sort && return
    problem="$(command -v "$3") is version ${BASH_REMATCH[0]}"
  fi
  echo "hopper requires $name $minimum or later, but $problem" >&2
  return 1
}

# require_tools TOOL...: exits with a line for each tool that is missing or too old. Debian 12 has
# no packages of these versions, so no script can install them.
require_tools() {
  local tool status=0
  for tool; do
    case $tool in
      cmake) check_version CMake 4.4 cmake --version ;;
      gcc) check_version GCC 16 "${CXX:-c++}" --version ;;
      micromamba) check_version micromamba 2 micromamba --version ;;
      node) check_version Node.js 26 node --version ;;
    esac || status=1
  done
  ((status == 0)) || exit 1
}

# install_debian_packages PACKAGE...: asks for no password if all are installed already.
install_debian_packages() {
  local installed_count sudo=()
  if ! command -v dpkg-query >/dev/null; then
    echo "Not a Debian system; assuming that the equivalents of these are installed: $*" >&2
    return
  fi
  # shellcheck disable=SC2016  # dpkg's variable
  installed_count=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>/dev/null |
    grep --count --line-regexp installed || true)
  ((installed_count >= $#)) && return
  ((EUID == 0)) || sudo=(sudo)
  echo "Installing $*" >&2
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "$@" >/dev/null
}

# install_conda_environment NAME [OPTION...] PACKAGE...: installs once from conda-forge into
# HOPPER_CACHE, and prints the prefix.
install_conda_environment() {
  local prefix=$HOPPER_CACHE/$1
  shift
  if [[ ! -f $prefix/package_specs || $(<"$prefix/package_specs") != "$*" ]]; then
    require_tools micromamba
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
      "$@" >&2 || { echo "micromamba failed to install $*" >&2 && return 1; }
    echo "$*" >"$prefix/package_specs"
  fi
  echo "$prefix"
}

# exit_with_usage SCRIPT: prints the comment at the top of SCRIPT.
exit_with_usage() {
  sed -n '1d; /^#/!q; s/^# \?//p' "$1" >&2
  exit 2
}
