import { noRevision } from '../../schemas/definitions/publishing.ts';
import { phrase } from '../../schemas/phrase.ts';
import { Refusal } from '../errors.ts';

export function changedMeanwhile(key: string): Refusal {
  const message = phrase(
    `"${key}" has been changed or deleted since you read it, so nothing was saved. Read it again.`,
    `„${key}“ wurde inzwischen geändert oder gelöscht, daher wurde nichts gespeichert. Öffnen Sie den Eintrag erneut.`,
  );
  return new Refusal('conflict', message).coded('changed_meanwhile');
}

export function keyTaken(key: string): Refusal {
  return new Refusal(
    'conflict',
    phrase(
      `The key "${key}" is taken. Choose another.`,
      `Der Schlüssel „${key}“ ist vergeben. Wählen Sie einen anderen.`,
    ),
  ).coded('key_taken');
}

/**
 * Keeps an editor from saving over a change that they have not seen.
 * @param read The revision that the editor began with. Without one, the last save wins.
 * @param present Undefined if nothing has this key.
 */
export function requireUnchanged(key: string, read: string | undefined, present: string | undefined): void {
  if (read === undefined || read === (present ?? noRevision)) return;
  throw read === noRevision ? keyTaken(key) : changedMeanwhile(key);
}
