import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { resealAll } from '../domain/resealing.ts';
import type { Vault } from '../domain/vault.ts';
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

/**
 * Tries every stored secret, and gives what the operator should be told. A wrong STELLWERK_SECRET does not
 * refuse the start: if the right one is lost, people need a running Stellwerk to enter their credentials again.
 */
export async function reviewStoredSecrets(settings: Settings, vault: Vault): Promise<string[]> {
  const { resealed, unreadable } = await resealAll(vault);
  const moved = `Moved ${resealed} secrets to the current STELLWERK_SECRET. ${unreadable.length} open with neither.`;
  return [
    ...(settings.STELLWERK_PREVIOUS_SECRET ? [moved] : []),
    ...(unreadable.length > 0 ? [wrongSecretWarning(settings, unreadable)] : []),
  ];
}

function wrongSecretWarning({ STELLWERK_SECRET, dataDir }: Settings, unreadable: string[]): string {
  const file = path.join(dataDir, 'secret.key');
  const inFile = readNote(dataDir, 'secret.key');
  const current = STELLWERK_SECRET
    ? 'STELLWERK_SECRET'
    : `STELLWERK_SECRET is unset, and the secret in ${file}`;
  const kinds = [...new Set(unreadable)].join(', ').replaceAll('_', ' ');
  const hint =
    STELLWERK_SECRET && inFile && inFile !== STELLWERK_SECRET ? ` It may be the one in ${file}.` : '';
  return (
    `${current} is wrong for ${unreadable.length} of the stored credentials (${kinds}), so whatever needs them will stop. ` +
    `Start again with the secret that they were saved under, as STELLWERK_SECRET or STELLWERK_PREVIOUS_SECRET.${hint} ` +
    'If it is lost, enter those credentials again.'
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
