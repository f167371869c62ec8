import type { Issue } from '../../schemas/check.ts';
import type { Outline } from '../outline/types.ts';
import { templatesIn } from '../templates/references.ts';
import { readInstant } from '../values/dates.ts';

export function* checkWaits({ steps }: Outline): Iterable<Issue> {
  for (const { kind, raw, path, unread } of steps) {
    if (kind !== 'wait') continue;
    const { seconds, until } = raw;
    if ((seconds === undefined) === (until === undefined) && unread.size === 0) {
      yield { path, message: `needs ${seconds === undefined ? '' : 'only '}one of "seconds" and "until"` };
    }
    const instant =
      typeof until === 'string' && until && !templatesIn(until).length && readInstant(until, 'UTC');
    if (instant && 'problem' in instant) yield { path: [...path, 'until'], message: instant.problem };
  }
}
