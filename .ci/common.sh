# shellcheck shell=bash
# What several of the checks share.

# shellcheck disable=SC2034
target_folder=${CARGO_TARGET_DIR:-$PWD/target}

# Installs those Debian packages that are missing.
install_packages() {
    dpkg --status "$@" >/dev/null 2>&1 && return
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq --yes --no-install-recommends "$@"
}
