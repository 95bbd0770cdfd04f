#!/bin/sh
# Builds the binary that is installed, released and benchmarked, and prints its path.
# Arguments go to cargo, for example --target x86_64-apple-darwin.
set -eu
cd "$(dirname "$0")/.."

build() {
    # shellcheck disable=SC2086 # the flags are separate words
    cargo rustc --release --locked --bin cc-redact --message-format json-render-diagnostics "$@" -- $link_flags
}

# The binary starts on every tool call. On Linux, loading and relocating would be much of that time, and so would
# the page faults for code that is spread over the file.
link_flags=
if [ "$(uname -s)" = Linux ]; then
    link_flags='-C target-feature=+crt-static -C relocation-model=static -C link-arg=-Tscripts/layout.ld'
fi

if ! messages=$(build "$@"); then
    # Some linkers, such as mold and gold, can't read the layout.
    [ -n "$link_flags" ] || exit 1
    echo "build.sh: trying again without scripts/layout.ld" >&2
    link_flags=${link_flags% -C link-arg=*}
    messages=$(build "$@")
fi

# Only cargo knows where its settings put the binary.
binary=$(printf '%s\n' "$messages" | sed -n 's/.*"executable":"\(.*\)","fresh".*/\1/p' | sed 's/\\\(.\)/\1/g')
if [ ! -x "$binary" ]; then
    echo "build.sh: cargo named no binary" >&2
    exit 1
fi
printf '%s\n' "$binary"
