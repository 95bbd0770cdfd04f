#!/bin/sh
# Makes the files of a release.
#   package.sh archive BINARY PLATFORM FOLDER    cc-redact-PLATFORM.tar.gz and its checksum
#   package.sh installer URL FOLDER              install.sh, set to download from URL
#   package.sh plugin URL FOLDER                 the plugin with the binaries of FOLDER's archives, and its marketplace
set -eu
root=$(dirname "$0")/..

archive() {
    name=cc-redact-$2.tar.gz
    contents=$(mktemp -d)
    trap 'rm -rf "$contents"' EXIT
    cp "$1" "$contents/cc-redact"
    cp "$root/LICENSE" "$root/README.md" "$contents"
    mkdir -p "$3"
    tar -czf "$3/$name" -C "$contents" cc-redact LICENSE README.md
    (cd "$3" && sha256 "$name" >"$name.sha256")
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum "$1"; else shasum -a 256 "$1"; fi
}

check_address() {
    case $1 in
        '' | *[!A-Za-z0-9:/._~%+@-]*)
            echo "package.sh: the address is empty or has a character that must be percent-encoded" >&2
            exit 2
            ;;
    esac
}

installer() {
    check_address "$1"
    mkdir -p "$2"
    sed "s|^published_at=''\$|published_at='$1'|" "$root/install.sh" >"$2/install.sh"
    grep -qxF "published_at='$1'" "$2/install.sh"
}

# Prints the repository's marketplace, with this JSON as the plugin's source.
marketplace() {
    sed "s|\"source\": \".*\"|\"source\": $1|" "$root/.claude-plugin/marketplace.json"
}

plugin() {
    check_address "$1"
    if [ "${1#https://}" = "$1" ]; then
        echo "package.sh: Claude Code downloads a plugin only from an https address" >&2
        exit 2
    fi
    folder=$(cd "$2" && pwd)
    contents=$(mktemp -d)
    trap 'rm -rf "$contents"' EXIT
    cp -R "$root/src/agents/claude/plugin/shipped/." "$root/LICENSE" "$contents"
    for packed in "$folder"/cc-redact-*.tar.gz; do
        platform=$(basename "$packed" .tar.gz)
        bundled=$contents/bundled/${platform#cc-redact-}
        mkdir -p "$bundled"
        tar -xzf "$packed" -C "$bundled" cc-redact
    done
    # Unpacked, it is a marketplace of its own.
    marketplace '"./"' >"$contents/.claude-plugin/marketplace.json"
    name=cc-redact-plugin.zip
    rm -f "$folder/$name"
    (cd "$contents" && zip -qr "$folder/$name" .)
    sum=$(sha256 "$folder/$name" | cut -c 1-64)
    marketplace "{ \"source\": \"archive\", \"url\": \"$1/$name\", \"sha256\": \"$sum\" }" >"$folder/marketplace.json"
}

case ${1:-}/$# in
    archive/4 | installer/3 | plugin/3) "$@" ;;
    *)
        echo "Usage: package.sh archive BINARY PLATFORM FOLDER | installer URL FOLDER | plugin URL FOLDER" >&2
        exit 2
        ;;
esac
