#!/bin/sh
# Writes .env, from which docker-compose.yml takes its secrets.
set -eu
cd "$(dirname "$0")/.."

if [ -e .env ]; then
  echo '.env exists, and is left as it is: the stored data opens only with its secrets.' >&2
  exit 1
fi
umask 077
for name in STELLWERK_SECRET STELLWERK_ADMIN_KEY MONGO_PASSWORD MONGO_ROOT_PASSWORD POSTGRES_PASSWORD; do
  echo "$name=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')"
done >.env
echo 'Wrote .env. Keep a copy with your backups.'
