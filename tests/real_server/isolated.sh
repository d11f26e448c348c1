#!/bin/sh
# Runs a command in a network namespace that has only loopback: the server listens on every interface.
set -eu
exec unshare --map-root-user --net sh -c 'ip link set lo up && exec "$@"' isolated "$@"
