#!/bin/sh
# Puts cc-redact in ~/.local/bin and registers it with Claude Code, or another agent. Run it again to upgrade.
# In a checkout it builds with cargo. Elsewhere, or with CC_REDACT_RELEASES set, it downloads a release.

# A shell runs nothing of a block until it has read the end, so a download cut short changes nothing.
{
set -eu

# A release fills this in with its own address.
published_at=''

fail() {
    printf 'install.sh: %s\n' "$*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null 2>&1
}

# When the script comes from a pipe, $0 is the shell and says nothing about where we are.
find_checkout() {
    [ "${0##*/}" = install.sh ] && [ -f "$0" ] || return 1
    checkout=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
    [ -f "$checkout/scripts/build.sh" ] && grep -qs '^name = "cc-redact"' "$checkout/Cargo.toml"
}

build() {
    has cargo || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    has cargo || fail "building needs Rust, and cargo isn't on the PATH. See https://rustup.rs"
    # rustup looks for toolchains under $HOME, which needn't be the home that cargo lies in.
    toolchains=$(dirname -- "$(command -v cargo)")/../../.rustup
    if [ -z "${RUSTUP_HOME:-}" ] && [ ! -d "$HOME/.rustup/toolchains" ] && [ -d "$toolchains" ]; then
        export RUSTUP_HOME="$toolchains"
    fi
    printf 'Building cc-redact in %s\n' "$checkout"
    binary=$(sh "$checkout/scripts/build.sh") || fail "the build failed. Nothing was changed."
}

platform() {
    case $(uname -s) in
        Linux) system=linux ;;
        Darwin) system=macos ;;
        *) fail "there is no release for $(uname -s). cc-redact runs on Linux and macOS." ;;
    esac
    case $(uname -m) in
        x86_64 | amd64) echo "$system-x86_64" ;;
        aarch64 | arm64) echo "$system-aarch64" ;;
        *) fail "there is no release for $(uname -m). Run install.sh in a checkout to build one." ;;
    esac
}

fetch() {
    if has curl; then
        curl -fsSL -o "$work/$1" -- "$releases/$1"
    elif has wget; then
        wget -q -O "$work/$1" -- "$releases/$1"
    else
        fail "downloading needs curl or wget."
    fi || fail "couldn't download $releases/$1. Nothing was changed."
}

sha256() {
    if has sha256sum; then
        sha256sum
    elif has shasum; then
        shasum -a 256
    else
        fail "checking the download needs sha256sum or shasum."
    fi
}

download() {
    releases=${CC_REDACT_RELEASES:-$published_at}
    releases=${releases%/}
    [ -n "$releases" ] || fail "set CC_REDACT_RELEASES to the address of a release, or run install.sh in a checkout."
    archive=cc-redact-$(platform).tar.gz
    work=$(mktemp -d)
    printf 'Downloading %s\n' "$releases/$archive"
    fetch "$archive"
    fetch "$archive.sha256"
    expected=$(cut -c 1-64 <"$work/$archive.sha256")
    actual=$(sha256 <"$work/$archive")
    [ "$expected" = "${actual%% *}" ] || fail "$archive doesn't match its SHA-256 checksum. Nothing was changed."
    tar -xzf "$work/$archive" -C "$work" cc-redact || fail "couldn't unpack $archive. Nothing was changed."
    binary=$work/cc-redact
}

# A rename, so that a running session finds a whole binary at every moment.
put_in_place() {
    [ ! -d "$bin/cc-redact" ] || fail "$bin/cc-redact is a folder. Nothing was changed."
    mkdir -p "$bin"
    staged=$(mktemp "$bin/.cc-redact.XXXXXX")
    cat "$binary" >"$staged"
    chmod 755 "$staged"
    version=$("$staged" --version) || fail "the new binary doesn't run on this machine. Nothing was changed."
    mv -f "$staged" "$bin/cc-redact"
    printf 'Installed %s as %s\n' "$version" "$bin/cc-redact"
}

main() {
    case $* in
        '' | --project | '--agent '?* | --agent=?*) ;;
        -h | --help)
            echo "Usage: install.sh [--project | --agent NAME]"
            echo "Puts cc-redact in ~/.local/bin, then runs 'cc-redact install' with the same option."
            return
            ;;
        *) fail "unknown argument. Usage: install.sh [--project | --agent NAME]" ;;
    esac
    [ -n "${HOME:-}" ] || fail "HOME isn't set."
    bin=${HOME%/}/.local/bin work='' staged=''
    trap 'rm -rf ${work:+"$work"} ${staged:+"$staged"}' EXIT
    trap 'exit 1' HUP INT TERM

    if [ -z "${CC_REDACT_RELEASES:-}" ] && find_checkout; then build; else download; fi
    put_in_place
    "$bin/cc-redact" install "$@" || fail "the hooks aren't registered. Mend the above, then run: $bin/cc-redact install${1:+ $*}"
    case :$PATH: in
        *:"$bin":* | *:"$bin"/:*) ;;
        *) printf 'The hooks work as they are. To call cc-redact by name, add %s to your PATH.\n' "$bin" ;;
    esac
}

main "$@"
}
