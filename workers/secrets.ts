import { randomBytes } from 'node:crypto';
import { newApiKey } from '../domain/workspaces/keys.ts';
import { limits } from '../schemas/limits.ts';
import { readNote, writeNote } from './data-folder.ts';
import { SetupError } from './embedded/errors.ts';
import type { Settings } from './settings.ts';

/** Not refused: a changed secret would lock credentials that are stored under it. */
export function warningsAboutSecrets(settings: Settings): string[] {
  const { min } = limits.passwordCharacters;
  return (['STELLWERK_SECRET', 'STELLWERK_ADMIN_KEY'] as const)
    .filter((name) => (settings[name]?.length ?? min) < min)
    .map(
      (name) =>
        `${name} has fewer than ${min} characters and can be guessed. docs/operations.md says how to replace it.`,
    );
}

export function secretOf({ STELLWERK_SECRET, MONGODB_URI, dataDir }: Settings): string {
  if (STELLWERK_SECRET) return STELLWERK_SECRET;
  if (MONGODB_URI) {
    throw new SetupError(
      'With MONGODB_URI, set STELLWERK_SECRET too. It encrypts credentials, and must be the same in every process. ' +
        'Make one with: openssl rand -base64 32',
    );
  }
  return (
    readNote(dataDir, 'secret.key') ?? writeNote(dataDir, 'secret.key', randomBytes(32).toString('base64url'))
  );
}

/** Only `start` makes one. Several API processes would each replace the others'. */
export function adminKeyOf({ STELLWERK_ADMIN_KEY, dataDir }: Settings, mayCreate: boolean): string {
  const key = STELLWERK_ADMIN_KEY ?? readNote(dataDir, 'admin.key');
  if (key) return key;
  if (mayCreate) return writeNote(dataDir, 'admin.key', newApiKey());
  throw new SetupError(
    'Set STELLWERK_ADMIN_KEY, to the same value in every API process. Make one with: openssl rand -hex 32',
  );
}
