#!/bin/sh
# Builds the binary that is installed, released and benchmarked, and prints its path.
# Arguments go to cargo, for example --target x86_64-apple-darwin.
set -eu
cd "$(dirname "$0")/.."

# The binary starts on every tool call. On Linux, loading and relocating would be much of that time.
link_flags=
if [ "$(uname -s)" = Linux ]; then
    link_flags='-C target-feature=+crt-static -C relocation-model=static'
fi

# shellcheck disable=SC2086 # the flags are separate words
messages=$(cargo rustc --release --locked --bin cc-redact --message-format json-render-diagnostics "$@" -- $link_flags)

# Only cargo knows where its settings put the binary.
binary=$(printf '%s\n' "$messages" | sed -n 's/.*"executable":"\(.*\)","fresh".*/\1/p' | sed 's/\\\(.\)/\1/g')
if [ ! -x "$binary" ]; then
    echo "build.sh: cargo named no binary" >&2
    exit 1
fi
printf '%s\n' "$binary"
