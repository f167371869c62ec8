import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { invalid } from '../errors.ts';

// No route gives a secret back, so whoever edits a definition cannot repeat it. A blank one keeps the saved one.
// It keeps it only for the same address. Otherwise one admin could have another's secret sent to their own server.

/** The parts of each type of `auth` that are never shown. */
const hiddenParts: Record<string, string[]> = {
  bearer: ['token'],
  header: ['value'],
  query: ['value'],
  basic: ['username', 'password'],
  oauth: ['clientSecret'],
  oauth2: ['clientSecret'],
};

export interface SavedAuth {
  type: string;
  address: string;
  /** Undefined if they were sealed under another STELLWERK_SECRET. */
  parts: Partial<Record<string, string>> | undefined;
}

export function isBlank(value: Json | undefined): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

const withoutEndingSlash = (address: string) => address.trim().replace(/\/$/, '');

/** Fills the blank secrets in the `auth` of a definition that has not been checked yet. */
export function withKeptSecrets(
  definition: JsonObject,
  addressKey: 'baseUrl' | 'url',
  saved: SavedAuth | null,
): JsonObject {
  const { auth, [addressKey]: address } = definition;
  if (!saved || !isJsonObject(auth) || auth.type !== saved.type || typeof address !== 'string')
    return definition;
  const isMoved = withoutEndingSlash(address) !== withoutEndingSlash(saved.address);
  const kept = (hiddenParts[saved.type] ?? [])
    .filter((part) => isBlank(auth[part]))
    .map((part): [string, string] => {
      const secret = saved.parts?.[part];
      if (secret === undefined)
        throw askAgain(
          part,
          phrase(
            'since it was saved under another STELLWERK_SECRET',
            'weil der Wert unter einem anderen STELLWERK_SECRET gespeichert wurde',
          ),
        );
      if (isMoved && secret !== '')
        throw askAgain(part, phrase(`when "${addressKey}" changes`, `wenn sich „${addressKey}“ ändert`));
      if (auth.tokenUrl !== saved.parts?.tokenUrl && auth.type === 'oauth2')
        throw askAgain(part, phrase('when "tokenUrl" changes', 'wenn sich „tokenUrl“ ändert'));
      return [part, secret];
    });
  return { ...definition, auth: { ...auth, ...Object.fromEntries(kept) } };
}

export function askAgain(part: string, when: Phrase): Error {
  const message = phrase(
    `must be given again ${en(when)}. To do without it, first save with the type "none"`,
    `muss erneut angegeben werden, ${de(when)}. Um darauf zu verzichten, speichern Sie zuerst mit dem Typ „none“`,
  );
  return invalid([{ path: `auth.${part}`, message }]);
}
