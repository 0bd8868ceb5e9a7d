# shellcheck shell=bash
# Installs the tools of the host tests and the linters. Source it from the project's root.

source ext/packaging/dependencies.sh

# Each function prints the prefix of its environment.

install_python_tools() {
  install_conda_environment python python=3.14 datasette=0.65 pip playwright-python=1.58 \
    pytest=9.1 python-build scikit-build-core=1.1 sqlite-utils=3.39
}

install_linters() {
  install_conda_environment linters mypy=2.3 ruff=0.16 shellcheck=0.11
}
