import type { Issue } from '../../schemas/check.ts';
import type { Json, JsonObject } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase } from '../../schemas/phrase.ts';
import type { Path } from '../../schemas/problems.ts';
import { objectOf } from '../outline/loose.ts';
import { isTemplate } from '../templates/parse.ts';

// Who may decide an approval or a question, as far as the definition alone tells.

const textsIn = (value: Json | undefined) => [value].flat().filter((item) => typeof item === 'string');
const folded = (name: string) => name.trim().toLowerCase();

/** @param namedKey The key of `terms` that lists who is asked. */
export function* checkDeciders(terms: JsonObject, path: Path, namedKey: string): Iterable<Issue> {
  yield* checkCount(terms, path, namedKey);
  const { afterSeconds } = objectOf(terms.escalate);
  const { timeoutSeconds } = terms;
  if (
    typeof afterSeconds === 'number' &&
    typeof timeoutSeconds === 'number' &&
    afterSeconds >= timeoutSeconds
  ) {
    const message = phrase(
      'must be less than "timeoutSeconds", or it expires before it escalates',
      'muss kleiner als „timeoutSeconds“ sein, sonst läuft die Frist vor der Eskalation ab',
    );
    yield { path: [...path, 'escalate', 'afterSeconds'], message };
  }
}

function* checkCount(
  { count = 1, exclude, ...terms }: JsonObject,
  path: Path,
  namedKey: string,
): Iterable<Issue> {
  const needed = highestIn(count);
  if (needed === undefined && typeof count === 'string' && !isTemplate(count)) {
    const message = phrase(
      `must be a whole number from 1 to ${limits.namedDeciders}, or a template that gives one`,
      `muss eine ganze Zahl von 1 bis ${limits.namedDeciders} sein oder eine Vorlage, die eine solche ergibt`,
    );
    yield { path: [...path, 'count'], message };
  }
  const named = textsIn(terms[namedKey]);
  // A template may give any number of members. A list of the wrong shape is reported as that.
  if (needed === undefined || named.some(isTemplate) || (namedKey in terms && named.length === 0)) return;
  const excluded = textsIn(exclude).map(folded);
  const left = new Set(named.map(folded).filter((name) => !excluded.includes(name))).size;
  if (named.length === 0 && needed > 1) {
    const message = phrase(
      `needs ${needed} different people, and without "${namedKey}" only the run's owner is asked. Name them`,
      `braucht ${needed} verschiedene Personen, und ohne „${namedKey}“ wird nur das Mitglied gefragt, dem der Lauf gehört. Nennen Sie die Personen`,
    );
    yield { path: [...path, 'count'], message };
  } else if (named.length > 0 && left < needed && needed > 1) {
    const who = phrase(
      `${left}${excluded.length > 0 ? ' who are not excluded' : ''}`,
      `${left}${excluded.length > 0 ? ' ohne die Ausgeschlossenen' : ''}`,
    );
    const message = phrase(
      `needs ${needed} different people, and "${namedKey}" names only ${en(who)}. Name more, or lower the count`,
      `braucht ${needed} verschiedene Personen, und „${namedKey}“ nennt nur ${de(who)}. Nennen Sie mehr oder senken Sie die Anzahl`,
    );
    yield { path: [...path, 'count'], message };
  } else if (named.length > 0 && left === 0) {
    yield {
      path: [...path, 'exclude'],
      message: phrase(
        `excludes everyone in "${namedKey}". Name someone else there`,
        `schließt alle in „${namedKey}“ aus. Nennen Sie dort noch jemand anderen`,
      ),
    };
  }
}

/** Of a template that chooses between plain numbers, the highest. Undefined if that cannot be told. */
function highestIn(count: Json): number | undefined {
  if (typeof count !== 'string') return typeof count === 'number' ? count : undefined;
  const texts = count
    .split('{%')
    .map((piece, index) => (index ? piece.slice(piece.indexOf('%}') + 2) : piece).trim());
  const numbers = texts
    .filter((text) => text !== '')
    .map((text) => (/^\d+$/.test(text) ? Number(text) : NaN));
  const highest = numbers.reduce((most, number) => Math.max(most, number), 0);
  return highest >= 1 && (isTemplate(count) || highest <= limits.namedDeciders) ? highest : undefined;
}
