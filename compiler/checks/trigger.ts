import type { Issue } from '../../schemas/check.ts';
import type { Outline, TriggerOutline } from '../outline/types.ts';
import { readCron } from '../triggers/cron.ts';
import { dedupeProblem } from '../triggers/dedupe.ts';
import { findWrittenSecrets } from '../triggers/secrets.ts';

export function* checkTrigger({ trigger }: Outline): Iterable<Issue> {
  yield* checkSettings(trigger);
  yield* findWrittenSecrets(trigger.raw);
}

function* checkSettings({ type, raw: { cron, dedupe } }: TriggerOutline): Iterable<Issue> {
  if (type === 'schedule' && typeof cron === 'string') {
    const read = readCron(cron);
    if ('problem' in read) yield { path: ['trigger', 'cron'], message: read.problem };
  }
  if (type === 'webhook' && typeof dedupe === 'string') {
    const message = dedupeProblem(dedupe);
    if (message) yield { path: ['trigger', 'dedupe'], message };
  }
}
