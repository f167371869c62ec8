import type { Issue } from '../../schemas/check.ts';
import type { Outline } from '../outline/types.ts';
import { kindOf, stepKinds } from '../steps/table.ts';

export function* checkByKind(outline: Outline): Iterable<Issue> {
  for (const step of outline.steps) yield* kindOf(step.raw).problems?.(step, outline, stepKinds) ?? [];
}

export function* warnByKind(outline: Outline): Iterable<Issue> {
  for (const step of outline.steps) yield* kindOf(step.raw).warnings?.(step, outline) ?? [];
}
