#!/bin/sh
# Makes the files of a release.
#   package.sh archive BINARY PLATFORM FOLDER    cc-redact-PLATFORM.tar.gz and its checksum
#   package.sh installer URL FOLDER              install.sh, set to download from URL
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
    if command -v sha256sum >/dev/null; then
        (cd "$3" && sha256sum "$name" >"$name.sha256")
    else
        (cd "$3" && shasum -a 256 "$name" >"$name.sha256")
    fi
}

installer() {
    case $1 in
        '' | *[!A-Za-z0-9:/._~%+@-]*)
            echo "package.sh: the address is empty or has a character that must be percent-encoded" >&2
            exit 2
            ;;
    esac
    mkdir -p "$2"
    sed "s|^published_at=''\$|published_at='$1'|" "$root/install.sh" >"$2/install.sh"
    grep -qxF "published_at='$1'" "$2/install.sh"
}

case ${1:-}/$# in
    archive/4 | installer/3) "$@" ;;
    *)
        echo "Usage: package.sh archive BINARY PLATFORM FOLDER | installer URL FOLDER" >&2
        exit 2
        ;;
esac
