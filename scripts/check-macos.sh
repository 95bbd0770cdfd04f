#!/bin/sh
# Checks on any system that the code compiles for macOS, on both architectures. Nothing is linked.
set -eu
cd "$(dirname "$0")/.."
targets='aarch64-apple-darwin x86_64-apple-darwin'

if [ "$(uname -s)" != Darwin ]; then
    # Some libraries compile C for the target, which takes Apple's headers. A check needs none of that code.
    export TARGET_CC=true TARGET_AR=true SDKROOT=/
fi

for target in $targets; do
    set -- "$@" --target "$target"
    [ -d "$(rustc --print target-libdir --target "$target")" ] || lacks_std=1
done

if [ -n "${lacks_std:-}" ] && command -v micromamba >/dev/null; then
    # conda-forge has the standard library's source for our Rust, though no build of it for macOS.
    version=$(rustc --version | cut -d ' ' -f 2)
    source=$PWD/target/rust-src-$version
    [ -d "$source" ] || micromamba create -y -q -p "$source" -c conda-forge --no-deps "rust-src=$version"
    export RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT="$source/lib/rustlib/src/rust/library"
    set -- "$@" -Zbuild-std --target-dir target/macos
elif [ -n "${lacks_std:-}" ]; then
    # shellcheck disable=SC2086 # the targets are separate words
    rustup target add $targets
fi

cargo check --workspace --locked "$@"
