#!/bin/sh
# Restarts an engine inside its container. Its watchdog shares that container's processes and
# network, and would be killed with it.
trap 'kill -TERM "$engine" 2>/dev/null; wait "$engine"; exit' TERM INT
while true; do
  "$@" &
  engine=$!
  wait "$engine"
  echo "$1 ended with status $?, and starts again" >&2
  # Meanwhile the watchdog mends a write that was cut short.
  sleep 2
done
