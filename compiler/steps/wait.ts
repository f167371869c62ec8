import type { Issue } from '../../schemas/check.ts';
import { exit, setting, template } from '../outline/keys.ts';
import type { StepOutline } from '../outline/types.ts';
import { templatesIn } from '../templates/references.ts';
import { readInstant } from '../values/dates.ts';
import type { StepKindOf } from './kind.ts';

export const wait: StepKindOf<'wait'> = {
  keys: { next: exit, seconds: setting, until: template() },
  dependencies: () => [],
  originsOfFills: () => [],
  routingTerms: () => [],
  branches: false,
  hasResult: false,
  problems: checkTime,
};

function* checkTime({ raw: { seconds, until }, path, unread }: StepOutline): Iterable<Issue> {
  if ((seconds === undefined) === (until === undefined) && unread.size === 0) {
    yield { path, message: `needs ${seconds === undefined ? '' : 'only '}one of "seconds" and "until"` };
  }
  const instant =
    typeof until === 'string' && until && !templatesIn(until).length && readInstant(until, 'UTC');
  if (instant && 'problem' in instant) yield { path: [...path, 'until'], message: instant.problem };
}
