#!/bin/sh
# Builds and runs the Rust and C examples and the C API's test, as a game developer would.
# Needs cc, c++, pkg-config and valgrind.
set -eu

crate=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

run() { cargo run --quiet --manifest-path "$crate/../../Cargo.toml" "$@"; }
put() { mkdir -p "$(dirname "$1")" && echo "$2" >"$1"; }
checked() { valgrind --quiet --error-exitcode=9 --leak-check=full "$@"; }

put base/credits.txt "from the base"
put base/levels/1.txt "from the base"
put base/levels/2.txt "from the base"
put patch/levels/1.txt "patched"
put patch/levels/2.txt "patched"
put loose/levels/2.txt "edited"
cat >expected <<END
credits.txt, 14 bytes from base.pkit: from the base
levels/1.txt, 8 bytes from patch.pkit: patched
levels/2.txt, 7 bytes from loose: edited
END

# The Rust side is built with `.pkit` alone.
for pack in base patch; do
    run -p pakkit --no-default-features --example pack_assets -- $pack $pack.pkit
done
run -p pakkit --no-default-features --example load_assets -- base.pkit patch.pkit loose >found
diff expected found

# A game of its own, with the build.rs that the guide shows.
put game/assets/title.txt "built in"
sed -n '/^use pakkit::{Archive/,/^}/p' "$crate/../../docs/game-developers.md" >game/build.rs
pakkit="pakkit = { path = '$crate/../pakkit', default-features = false, features = ['lz4'] }"
put game/Cargo.toml "package = { name = 'game', edition = '2024' }
dependencies.$pakkit
build-dependencies.$pakkit"
put game/src/main.rs 'fn main() {
    let pack = include_bytes!(concat!(env!("OUT_DIR"), "/assets.pkit"));
    let mut assets = pakkit::mount::Mounts::new();
    assets.mount_source("", pakkit::Source::from_bytes(pack), "built-in").unwrap();
    assert_eq!(assets.read_to_string("title.txt").unwrap().trim(), "built in");
}'
cargo run --quiet --offline --manifest-path game/Cargo.toml

PROFILE=${PROFILE:-dev} "$crate/install.sh" prefix
export PKG_CONFIG_PATH="$work/prefix/lib/pkgconfig" LD_LIBRARY_PATH="$work/prefix/lib"
flags="-Wall -Wextra -pedantic -Werror -g $(pkg-config --cflags pakkit)"
shared=$(pkg-config --libs pakkit)
static=$(pkg-config --libs --static pakkit | sed 's/-lpakkit_c/-l:libpakkit_c.a/')
# shellcheck disable=SC2086
{
    cc -std=c99 $flags "$crate/examples/load_assets.c" $shared -o shared
    cc -std=c99 $flags "$crate/examples/load_assets.c" $static -o static
    c++ -std=c++11 $flags -x c++ "$crate/examples/load_assets.c" $shared -o as_cpp
    cc -std=c99 $flags "$crate/tests/api.c" $shared -o api
}
for program in shared static as_cpp; do
    checked ./$program base.pkit patch.pkit loose >found
    diff expected found
done
checked ./api "$crate/../pkit/tests/golden/example.pkit"

# The golden file has its pack at 4096 and ends with the trailer. Here the pack lies at 1 MiB.
cp api shipped
truncate -s 1M shipped
tail -c +4097 "$crate/../pkit/tests/golden/v1-after-program.pkit" | head -c -16 >>shipped
printf '\0\0\20\0\0\0\0\0PKIT-END' >>shipped
./shipped
echo "The examples and the C API work."
