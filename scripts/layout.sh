#!/bin/sh
# Prints scripts/layout.ld: the functions that usual hook calls run. Needs Linux with glibc, and valgrind.
#
#     binary=$(scripts/build.sh --config profile.release.package.cc-redact.strip=false)
#     scripts/layout.sh "$binary" >layout.ld && mv layout.ld scripts/
set -eu
binary=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/home" "$scratch/project" "$scratch/project/api"
cd "$scratch/project"
git init -q

random() { head -c 300 /dev/urandom | tr -dc A-Za-z0-9 | head -c 32; }
for number in $(seq 30); do
    printf 'SERVICE_%s_TOKEN=%s\nPORT_%s=8080\n' "$number" "$(random)" "$number" | tee -a .env >>api/.env
done
echo 'export const twice = (n) => 2 * n;' >app.js
log=$(for number in $(seq 100); do
    printf '2026-03-01T09:41:07Z INFO GET /v2/carts from cache id=%024x\\n' "$number"
done)$(sed -n '1s/.*=/login failed for /p' .env)

# Sends an event with these fields. Further arguments are a program that starts the binary.
send() {
    printf '{"session_id":"one","tool_use_id":"one","cwd":"%s",%s}' "$PWD" "$1" >../event
    shift
    env -i HOME="$scratch/home" TMPDIR="$scratch" PATH="$PATH" CLAUDE_PROJECT_DIR="$PWD" "$@" "$binary" <../event >/dev/null
}

# Prints the functions that an event runs when it comes for the second time.
trace() {
    send "\"hook_event_name\":\"$1\",$2"
    send "\"hook_event_name\":\"$1\",$2" \
        valgrind -q --tool=callgrind --demangle=no --compress-strings=no --callgrind-out-file=../trace
    sed -n "s/^fn=\([^']*\).*/\1/p" ../trace | LC_ALL=C sort -u
}

read_of() { printf '"tool_name":"Read","tool_input":{"file_path":"%s/%s"}' "$PWD" "$1"; }
bash='"tool_name":"Bash","tool_input":{"command":"npm test 2>&1 | tail -20 && git status --short"}'
send '"hook_event_name":"SessionStart"'
{
    trace PreToolUse "$(read_of app.js)"
    trace PostToolUse "$bash,\"tool_response\":{\"stdout\":\"$log\",\"stderr\":\"\",\"isImage\":false}"
    trace PreToolUse "$(read_of .env)"
    trace PreToolUse "$bash"
} >../functions
nm -A --defined-only "$(cc -print-file-name=libc.a)" >../libc 2>/dev/null

echo '/* Made by layout.sh. It only puts functions side by side, so an outdated line costs no more than a page fault. */'
echo 'SECTIONS { .text.hot : {'
echo '*crt*.o(.text .text.*)'
# The C library picks these by the processor, and valgrind emulates an older one.
echo '*libc.a:str*-evex.o(.text .text.*) *libc.a:strstr-avx512.o(.text .text.*) *libc.a:dl-object.o(.text .text.*)'
# Hashes differ from build to build.
awk -F '[: ]' '
    NR == FNR { if ($4 ~ /^[TtWi]$/) member[$5] = $2; next }
    { name = $0; sub(/17h[0-9a-f]+E.*/, "17h", name); sub(/\.[0-9]+$/, "", name) }
    name ~ /^_R/ { gsub(/Cs[0-9A-Za-z]+_/, "Cs*_", name) }
    name ~ /^(_ZN|_R|main$)/ { line = "*(.text*." name "*)" }
    $0 in member { file = member[$0]; sub(/-avx.*/, "-[ae]v*", file); line = "*libc.a:" file "(.text .text.*)" }
    line && !seen[line]++ { print line }
' ../libc ../functions
echo '} } INSERT AFTER .text;'
