import type { Issue } from '../../schemas/check.ts';
import { isJsonObject, type Json, type JsonObject } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';
import { follow } from '../scope.ts';
import { spendOn } from '../slice.ts';
import { linkBranches } from './branches.ts';
import { listOf, objectOf, textOf } from './loose.ts';
import { outlineStep } from './step.ts';
import { outlineTrigger } from './trigger.ts';
import type { Fill, Outline, StepOutline, Surroundings } from './types.ts';

export function outlineWorkflow(
  definition: JsonObject,
  shapeIssues: readonly Issue[],
  surroundings: Surroundings,
): Outline {
  spendOn(definition, 10);
  const unread = unreadWords(definition, shapeIssues);
  const steps = listOf(definition.steps).map((step, index) =>
    outlineStep(step, ['steps', index], unread.get(index) ?? new Set(), surroundings),
  );
  const trigger = outlineTrigger(objectOf(definition.trigger));

  const stepsById = new Map<string, StepOutline>();
  for (const step of steps)
    if (step.id !== undefined && !stepsById.has(step.id)) stepsById.set(step.id, step);
  linkBranches(steps, stepsById);

  const fields = new Map<string, Fill[]>();
  for (const fill of [...trigger.fills, ...steps.flatMap(({ fills }) => fills)]) {
    fields.set(fill.name, [...(fields.get(fill.name) ?? []), fill]);
  }

  const meant = new Set([...unread.values()].flatMap((words) => [...words]));
  if (trigger.type === 'integration') meant.add('event');
  const mayBeMeant = (name: string) => meant.has(name) || !isJsonObject(definition.trigger);
  return { key: textOf(definition.key), trigger, steps, stepsById, fields, mayBeMeant };
}

/** The keys and texts inside each part of the wrong shape, by the index of its step. */
function unreadWords(definition: JsonObject, issues: readonly Issue[]): Map<unknown, Set<string>> {
  const words = new Map<unknown, Set<string>>();
  for (const { path } of issues) {
    const owner = path[0] === 'steps' ? path[1] : undefined;
    const found = words.get(owner) ?? new Set();
    words.set(owner, found);
    collectWords(follow(definition, unreadPart(path)), found);
    // A key at the wrong level, such as a tool's parameter beside `input`.
    found.add(String(path.at(-1)));
  }
  return words;
}

/** Without a known `kind` or `type`, nothing of the step or trigger was read. */
function unreadPart(path: Path): Path {
  const [section, second, third] = path;
  if (section === 'trigger' && second === 'type') return [section];
  return section === 'steps' && third === 'kind' ? path.slice(0, 2) : path;
}

function collectWords(value: Json | undefined, words: Set<string>): void {
  if (typeof value !== 'object' || value === null) {
    words.add(String(value));
    return;
  }
  if (!Array.isArray(value)) for (const key of Object.keys(value)) words.add(key);
  for (const child of Object.values(value)) collectWords(child, words);
}
