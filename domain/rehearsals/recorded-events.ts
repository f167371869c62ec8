import type { RecordedStep } from '../../schemas/rehearsals/recording.ts';
import type { Receipt } from '../../schemas/runs/sent-events.ts';
import type { Entries } from './model-work.ts';

/** How the visit with this journal key has ended its wait for an event. After a retry, the last receipt counts. */
export function recordedEvent(visit: string, entries: Entries): RecordedStep['event'] {
  let count = 0;
  while (entries.has(`${visit}/event${count + 1}`)) count++;
  const receipt = entries.get(`${visit}/event${count}`) as Receipt | undefined;
  if (!receipt) return undefined;
  const { name, key } = receipt;
  if ('timedOut' in receipt) return { name, key, timedOut: true };
  const { sentAt, data, origins } = receipt;
  return { name, key, sentAt, data, origins };
}
