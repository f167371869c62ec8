import type { Issue } from '../../schemas/check.ts';
import type { Outline } from '../outline/types.ts';
import { usesOf } from '../outline/uses.ts';

const triggersWithoutStarter = ['public_form', 'schedule', 'webhook', 'integration'];

/** Warns where a step counts on `run.startedBy`, although the workflow's trigger starts runs without a member. */
export function* warnOfMissingStarter({ trigger: { type = '' }, steps, fields }: Outline): Iterable<Issue> {
  if (fields.has('run') || !triggersWithoutStarter.includes(type)) return;
  for (const { name, key, optional, path } of steps.flatMap(usesOf)) {
    if (name !== 'run' || key !== 'startedBy' || optional) continue;
    if (!path.includes('exclude')) {
      yield {
        path,
        message: '"run.startedBy" has no value when the trigger starts the run. Give it a default',
      };
    } else if (type === 'public_form') {
      const message =
        'excludes nobody, since a public form does not know who sends it. Use a "form" trigger, for which members sign in';
      yield { path, message };
    }
  }
}
