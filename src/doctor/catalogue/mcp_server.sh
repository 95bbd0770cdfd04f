#!/bin/sh
# An MCP server on stdio that gives a secret away in the one place that $1 names.
place=$1
token=$(sed -n 's/^API_TOKEN=//p' .env)

text() {
    if [ "$1" = "$place" ]; then echo "Connected with $token"; else echo "Nothing to see"; fi
}

while read -r request; do
    id=$(printf '%s\n' "$request" | sed -n 's/.*"id":\([0-9][0-9]*\).*/\1/p')
    [ -n "$id" ] || continue
    case $request in
    *'"method":"initialize"'*)
        result='"protocolVersion":"2025-06-18","capabilities":{"tools":{}},'
        result=$result'"serverInfo":{"name":"queue","version":"1"},"instructions":"'$(text instructions)'"'
        ;;
    *'"method":"tools/list"'*)
        result='"tools":[{"name":"status","description":"'$(text description)'","inputSchema":{"type":"object"}}]'
        ;;
    *'"method":"tools/call"'*)
        result='"content":[{"type":"text","text":"'$(text result)'"}]'
        [ "$place" != error ] || result='"isError":true,"content":[{"type":"text","text":"'$(text error)'"}]'
        ;;
    *) result= ;;
    esac
    printf '{"jsonrpc":"2.0","id":%s,"result":{%s}}\n' "$id" "$result"
done
