# shellcheck shell=bash
# Unpacks Debian 12's sources and foreign packages into HOPPER_CACHE; nothing is installed on the
# system. Source it after dependencies.sh.

# create_cached_directory NAME COMMAND...: runs COMMAND in the new directory HOPPER_CACHE/NAME,
# unless the same COMMAND has succeeded there before. Prints the directory.
create_cached_directory() {
  local directory=$HOPPER_CACHE/$1
  shift
  if [[ ! -f $directory/.command || $(<"$directory/.command") != "$*" ]]; then
    rm -rf "$directory"
    mkdir -p "$directory"
    (cd "$directory" && "$@" >&2)
    echo "$*" >"$directory/.command"
  fi
  echo "$directory"
}

# Prints the URL that this system installs Debian 12 from.
get_debian_mirror() {
  # shellcheck disable=SC2016  # apt's variable
  apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p
}

# run_isolated_apt ARCHITECTURE ARGUMENT...: apt-get with package lists of its own.
run_isolated_apt() {
  local state=$HOPPER_CACHE/apt-$1 mirror
  mirror=$(get_debian_mirror)
  mkdir -p "$state/lists/partial"
  printf '%s\n' {deb,deb-src}" $mirror bookworm main" >"$state/sources.list"
  local options=(-qq -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o "Dir::Cache=$state"
    -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$state/lists" -o Dir::State::Status=/dev/null
    -o "APT::Sandbox::User=$(id --user --name)")
  apt-get "${options[@]}" update
  apt-get "${options[@]}" "${@:2}"
}

# unpack_debian_packages ARCHITECTURE PACKAGE...: into the working directory.
unpack_debian_packages() {
  local archive
  run_isolated_apt "$1" download "${@:2}"
  for archive in *.deb; do
    dpkg-deb --extract "$archive" .
    rm "$archive"
  done
}

# unpack_debian_source PACKAGE: into ./source.
unpack_debian_source() {
  install_debian_packages dpkg-dev
  run_isolated_apt amd64 source --download-only "$1"
  dpkg-source -q --no-check --extract ./*.dsc source
}

# Writes sqlite3.c, shell.c and their headers into the working directory.
generate_sqlite_amalgamation() {
  install_debian_packages make tcl
  unpack_debian_source sqlite3
  source/configure --quiet --disable-tcl
  make --silent sqlite3.c shell.c
}

# build_sqlite_for_musl AMALGAMATION_DIRECTORY: writes libsqlite3.so and the shell, sqlite3, into
# the working directory.
build_sqlite_for_musl() {
  install_debian_packages musl-tools
  musl-gcc -O1 -w -shared -fPIC -DSQLITE_ENABLE_{COLUMN_METADATA,DBSTAT_VTAB,MATH_FUNCTIONS} \
    "$1/sqlite3.c" -Wl,-soname,libsqlite3.so -o libsqlite3.so
  musl-gcc -w "$1/shell.c" libsqlite3.so "-Wl,-rpath,$PWD" -o sqlite3
}
