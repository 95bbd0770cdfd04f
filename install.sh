#!/bin/sh
# Puts cc-redact in ~/.local/bin and registers it with Claude Code. Run it again to upgrade.

# A shell runs nothing of a block until it has read the end, so a download cut short changes nothing.
{
set -eu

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
        '' | --project) ;;
        -h | --help)
            echo "Usage: install.sh [--project]"
            echo "Puts cc-redact in ~/.local/bin, then runs 'cc-redact install' with the same option."
            return
            ;;
        *) fail "unknown argument. Usage: install.sh [--project]" ;;
    esac
    [ -n "${HOME:-}" ] || fail "HOME isn't set."
    bin=${HOME%/}/.local/bin work='' staged=''
    trap 'rm -rf ${work:+"$work"} ${staged:+"$staged"}' EXIT
    trap 'exit 1' HUP INT TERM

    find_checkout || fail "run this in a checkout of cc-redact."
    build
    put_in_place
    "$bin/cc-redact" install "$@" || fail "the hooks aren't registered. Mend the above, then run: $bin/cc-redact install"
    case :$PATH: in
        *:"$bin":* | *:"$bin"/:*) ;;
        *) printf 'The hooks work as they are. To call cc-redact by name, add %s to your PATH.\n' "$bin" ;;
    esac
}

main "$@"
}
