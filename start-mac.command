#!/bin/sh
# Double-click this to start tablekeeper. With arguments, it runs `tablekeeper ARGS`.
set -eu
root=$(cd "$(dirname "$0")" && pwd)
"$root/scripts/install" pcsc
exec "$root/scripts/run" "$@"
