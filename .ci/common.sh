# shellcheck shell=bash disable=SC2034
# What several of the checks share.

checkout=$PWD
# The bindings are workspaces of their own. In one folder they share what they build with this one.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$checkout/target}
python=${PAKKIT_PYTHON:-$checkout/target/peers/bin/python}
export PIP_DISABLE_PIP_VERSION_CHECK=1
# The debug profile is enough for a check, and builds far sooner.
export MATURIN_PEP517_ARGS="--profile dev"

# Installs those Debian packages that are missing.
install_packages() {
    dpkg --status "$@" >/dev/null 2>&1 && return
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "$@"
}

# Runs a build with Clippy as the compiler of the workspace's own crates, and its warnings as
# errors. A separate `cargo clippy` would go through all the dependencies a second time.
with_clippy() {
    RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings "$@"
}
