name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: cargo fmt --all --check
      - run: cargo clippy --workspace --all-targets --all-features --locked -- -D warnings

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --workspace --locked
      - run: cargo build --release --locked --package pakkit-cli
      - name: Gather the release files
        run: |
          mkdir dist
          cp README.md LICENSE-* dist
          cp target/release/pakkit${{ runner.os == 'Windows' && '.exe' || '' }} dist
          target/release/pakkit man --output dist/man
          target/release/pakkit create "pakkit-$RUNNER_OS-$RUNNER_ARCH.zip" dist
      - uses: actions/upload-artifact@v4
        with:
          name: pakkit-${{ runner.os }}-${{ runner.arch }}
          path: pakkit-*.zip

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [lint, test]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" pakkit-*.zip
        env:
          GH_TOKEN: ${{ github.token }}
