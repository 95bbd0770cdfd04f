name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RELEASES: ${{ github.server_url }}/${{ github.repository }}/releases

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: linux-x86_64, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: macos-x86_64, runner: macos-15, target: x86_64-apple-darwin }
          - { platform: macos-aarch64, runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check that the tag is the package's version
        run: grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --target "$TARGET" && rustup default stable
      - name: Build and pack
        run: |
          binary=$(CC_REDACT_PUBLISHED_AT="$RELEASES/latest/download" scripts/build.sh --target "$TARGET")
          scripts/package.sh archive "$binary" "$PLATFORM" dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Stamp the installer with the address of this release
        run: scripts/package.sh installer "$RELEASES/download/$GITHUB_REF_NAME" dist
      - name: Pack the plugin with every binary
        run: scripts/package.sh plugin "$RELEASES/download/$GITHUB_REF_NAME" dist
      - name: Install from the files that are about to be published
        run: HOME=$(mktemp -d) CC_REDACT_RELEASES="file://$PWD/dist" sh dist/install.sh
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
