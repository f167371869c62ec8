import type { Problem } from '../../../schemas/problems.ts';
import { read } from '../../ui/language.ts';
import type { Place } from './exits.ts';

export function placeOf({ path }: Problem): Place | 'workflow' {
  const index = /^steps\[(\d+)\]/.exec(path)?.[1];
  if (index !== undefined) return Number(index);
  return /^trigger\b/.test(path) ? 'trigger' : 'workflow';
}

/** Its path within its place, and its message, on one line. */
export function describeFinding({ path, message }: Problem): string {
  const within = path.replace(/^(steps\[\d+\]|trigger\b)\.?/, '');
  return `${within && `${within}: `}${read(message)}`.replaceAll('\n', ' ');
}

export function findingsByPlace(findings: Problem[] = []): Map<Place | 'workflow', string> {
  const texts = new Map<Place | 'workflow', string>();
  for (const finding of findings) {
    const place = placeOf(finding);
    texts.set(place, [texts.get(place), describeFinding(finding)].filter(Boolean).join('\n'));
  }
  return texts;
}
