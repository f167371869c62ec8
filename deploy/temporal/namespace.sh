#!/bin/sh
# Makes the namespace and its search attributes, unless they are there.
set -eu

prepare() {
  temporal operator namespace describe --namespace default >/dev/null 2>&1 ||
    temporal operator namespace create --namespace default --retention 72h || return
  for name in StellwerkWorkspace StellwerkWorkflow StellwerkWaiting; do
    temporal operator search-attribute create --namespace default --name "$name" --type Keyword || return
  done
}

# The server opens its port before it serves, and takes some seconds to learn of a new namespace.
for _ in $(seq 60); do
  prepare && exit
  sleep 2
done
exit 1
