import { fold, printValue } from '../../compiler/values/text.ts';
import type { EventRequest } from '../../schemas/runs/sent-events.ts';
import { fingerprint } from '../fingerprint.ts';

/**
 * An event reaches the steps that wait for its topic. Names and keys are compared as a rule compares texts, so
 * " RE-7" and "re-7" give the same topic, and so do 4711 and "4711".
 */
export function topicOf({ name, key }: Pick<EventRequest, 'name' | 'key'>): string {
  return fingerprint([fold(name), fold(printValue(key))]);
}
