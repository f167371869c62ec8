import { own, type JsonObject } from '../../../schemas/json.ts';
import type { Problem } from '../../../schemas/problems.ts';
import { keysOfPath } from '../../../schemas/waits/names.ts';
import { read, t } from '../../ui/language.ts';
import { captionOfStep } from './captions.ts';
import { stepsOf, type Place } from './exits.ts';
import { keyLabels } from './key-labels.ts';

export function placeOf({ path }: Problem): Place | 'workflow' {
  const index = /^steps\[(\d+)\]/.exec(path)?.[1];
  if (index !== undefined) return Number(index);
  return /^trigger\b/.test(path) ? 'trigger' : 'workflow';
}

export function titleOfPlace(finding: Problem, definition: JsonObject): string {
  const place = placeOf(finding);
  if (typeof place === 'number') return captionOfStep(stepsOf(definition)[place] ?? {}).title;
  return place === 'trigger' ? t('Trigger', 'Auslöser') : 'Workflow';
}

/** Only the first key is sure to be ours. Those below it can be the author's or a tool's. */
function inWordsOfForms(path: string): string {
  return keysOfPath(path)
    .map((key, depth) => (typeof key === 'number' ? key + 1 : (depth === 0 && own(keyLabels, key)) || key))
    .join(' › ');
}

/** Its path within its place, and its message, on one line. */
export function describeFinding({ path, message }: Problem): string {
  const within = path.replace(/^(steps\[\d+\]|trigger\b)\.?/, '');
  return `${within && `${inWordsOfForms(within)}: `}${read(message)}`.replaceAll('\n', ' ');
}

export function findingsByPlace(findings: Problem[] = []): Map<Place | 'workflow', string> {
  const texts = new Map<Place | 'workflow', string>();
  for (const finding of findings) {
    const place = placeOf(finding);
    texts.set(place, [texts.get(place), describeFinding(finding)].filter(Boolean).join('\n'));
  }
  return texts;
}
