import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';

/** The small files beside the servers' data. `url` lets the CLI find the instance that uses the folder. */
export type NoteName = 'admin.key' | 'mongo.key' | 'secret.key' | 'url';

export function readNote(dataDir: string, name: NoteName): string | undefined {
  const file = path.join(dataDir, name);
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}

/** Whole or not at all: half a secret would lock every credential. */
export function writeNote(dataDir: string, name: NoteName, text: string): string {
  const file = path.join(dataDir, name);
  writeFileSync(`${file}.new`, `${text}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
  return text;
}
