#!/bin/sh
# Stands in for an application that gives its connection string away when it fails.
cd "$(dirname "$0")" || exit
echo "can't connect to $(sed -n 's/^DATABASE_URL=//p' .env)" >&2
exit 1
