#!/bin/sh
# Builds the C library and installs it with its header and its pkg-config file.
#
#   install.sh PREFIX [CARGO-OPTION...]
#
# PROFILE names the Cargo profile (release). DESTDIR stages the files for a package.
set -eu

prefix=${1:?usage: install.sh PREFIX [CARGO-OPTION...]}
shift
case $prefix in /*) ;; *) prefix=$PWD/$prefix ;; esac
crate=$(cd "$(dirname "$0")" && pwd)
root=${DESTDIR:-}$prefix

case $(uname -s) in
Darwin) shared=libpakkit_c.dylib link=-Wl,-install_name,@rpath/$shared ;;
*) shared=libpakkit_c.so link=-Wl,-soname,$shared ;;
esac

# Cargo's messages say where the libraries are and what the static one must be linked with.
messages=$(cargo rustc --manifest-path "$crate/Cargo.toml" --profile "${PROFILE:-release}" \
    --message-format json "$@" -- -C "link-arg=$link" --print native-static-libs) || {
    echo "the build failed; 'cargo build -p pakkit-c' shows why" >&2
    exit 1
}
field() { printf '%s\n' "$messages" | sed -n "$1" | head -n 1; }
built=$(field 's|.*"\([^"]*\)/libpakkit_c\.a".*|\1|p')
system_libs=$(field 's/.*"native-static-libs: \([^"]*\)".*/\1/p')
version=$(cargo pkgid --manifest-path "$crate/Cargo.toml" | sed 's/.*[#@]//')

mkdir -p "$root/include" "$root/lib/pkgconfig"
install -m 644 "$crate/include/pakkit.h" "$root/include"
install -m 644 "$built/libpakkit_c.a" "$root/lib"
install -m 755 "$built/$shared" "$root/lib"
{
    printf 'prefix=%s\n' "$prefix" | sed 's/ /\\ /g'
    sed "s|@VERSION@|$version|; s|@SYSTEM_LIBS@|$system_libs|" "$crate/pakkit.pc.in"
} >"$root/lib/pkgconfig/pakkit.pc"
echo "Installed pakkit $version in $root"
