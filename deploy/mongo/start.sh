#!/bin/sh
# A replica set with passwords needs a key file. The image's entrypoint hands it to the server's user.
set -eu
key=/data/configdb/replica-set.key
[ -s "$key" ] || (umask 077 && head -c 384 /dev/urandom | base64 >"$key")
# The log of slow operations would quote users' values and session tokens.
exec docker-entrypoint.sh mongod --replSet stellwerk --keyFile "$key" --quiet --slowOpSampleRate 0
