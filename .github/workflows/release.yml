name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      matrix:
        include:
          # An older system, so that the program asks for an older C library.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
          - { os: macos-latest, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.10"
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked --package pakkit-cli
      # `cargo binstall` finds the ZIP by this name: see crates/pakkit-cli/Cargo.toml.
      - name: Pack the command
        run: |
          mkdir files dist
          cp README.md LICENSE-* target/release/pakkit${{ matrix.suffix }} files
          files/pakkit man --output files/man
          files/pakkit create dist/pakkit-${{ matrix.target }}.zip files
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          manylinux: auto
          args: --release --manifest-path bindings/python/Cargo.toml --out dist
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -c "import pakkit; print(pakkit.open('sample/id1/pak0.pak').read_text('default.cfg'))"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    needs: [checks, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" ./*.zip ./*.whl
        env:
          GH_TOKEN: ${{ github.token }}
