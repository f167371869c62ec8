import type { Issue } from '../../schemas/check.ts';
import type { Outline } from '../outline/types.ts';

const withoutAsker = ['manual', 'public_form', 'schedule', 'webhook', 'integration'];

export function* checkTrigger({ trigger, steps }: Outline): Iterable<Issue> {
  if (!withoutAsker.includes(trigger.type ?? '')) return;
  for (const { kind, raw, path } of steps) {
    if (kind !== 'agent' || raw.questions !== true) continue;
    const message =
      'needs a form trigger, since questions go to the person who sent the form. Change the trigger, or remove it';
    yield { path: [...path, 'questions'], message };
  }
}
