import type { Issue } from '../../schemas/check.ts';
import { isJsonObject, own, type Json } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';
import { listOf, objectOf, textOf } from '../outline/loose.ts';
import type { Call, Fill, Outline, StepOutline } from '../outline/types.ts';
import { splitPath } from '../scope.ts';
import { referencesIn } from '../templates/references.ts';

/** The fields that can hold content from anyone but the run's owner, each with one such source. */
type Sources = ReadonlyMap<string, string>;
type Source = [field: string, source: string];

/** Refuses a design in which a stranger can choose where an unapproved write goes. */
export function* checkOrigins(outline: Outline): Iterable<Issue> {
  if (!outline.steps.some(({ calls }) => calls.some(isUnguardedWrite))) return;
  const sourcesBefore = traceSources(outline);
  for (const step of outline.steps) {
    const sources = sourcesBefore.get(step) ?? new Map<string, string>();
    for (const call of step.calls.filter(isUnguardedWrite)) {
      for (const destination of call.tool?.destinations ?? []) {
        const given = destinationValue(call, destination);
        const chosenByModel = !given && step.kind === 'agent';
        const source = chosenByModel ? sourceSeenBy(step, sources) : sourceIn(given?.value, sources);
        if (source === undefined) continue;
        const remedy = chosenByModel ? `put "${destination}" in "fixed"` : 'use a value of your own';
        yield {
          path: given ? [...call.path, call.valuesKey, ...given.path] : call.path,
          message:
            `external content (${source}) can reach the destination "${destination}" of ${call.tool?.name ?? ''} ` +
            `without approval. Let every call wait for approval, ${remedy}, or accept it with "allowExternal: true"`,
        };
      }
    }
  }
}

function isUnguardedWrite({ tool, raw: { approval, allowExternal } }: Call): boolean {
  if (!tool || tool.readOnly || !tool.destinations.length || allowExternal === true) return false;
  return approval === false || objectOf(approval).when !== undefined;
}

/** The part of a call's values that holds a destination, which may be a dotted path. */
function destinationValue({ values }: Call, destination: string): { value: Json; path: Path } | undefined {
  const keys = Object.hasOwn(values, destination) ? [destination] : splitPath(destination);
  const path: string[] = [];
  let value: Json = values;
  for (const key of keys) {
    if (!isJsonObject(value)) break;
    const child: Json | undefined = own(value, key);
    if (child === undefined) return path.length ? { value: null, path } : undefined;
    value = child;
    path.push(key);
  }
  return { value, path };
}

function traceSources({ steps, stepsById, trigger }: Outline): Map<StepOutline, Sources> {
  const before = new Map<StepOutline, Map<string, string>>();
  // Only what is new to a step is passed on, or a workflow full of loops would take cubic time.
  const pending = new Map<StepOutline, Source[]>();
  const offer = (step: StepOutline | undefined, sources: Source[]) => {
    if (!step) return;
    const known = before.get(step) ?? new Map<string, string>();
    const fresh = sources.filter(([name]) => !known.has(name));
    if (fresh.length || !before.has(step)) pending.set(step, [...(pending.get(step) ?? []), ...fresh]);
    for (const [name, source] of fresh) known.set(name, source);
    before.set(step, known);
  };

  offer(steps[0], trigger.foreign);
  // A map visits what is added while it is iterated, so this runs until nothing changes.
  for (const [step, fresh] of pending) {
    pending.delete(step);
    const kept = fresh.filter(([name]) => !step.fills.some((fill) => fill.name === name && !fill.optional));
    const afterwards = [...kept, ...sourcesFilledBy(step, before.get(step) ?? new Map())];
    for (const { to, isRejection } of step.exits) offer(stepsById.get(to), isRejection ? fresh : afterwards);
  }
  return before;
}

function sourcesFilledBy(step: StepOutline, sources: Sources): Source[] {
  const seen = step.kind === 'agent' ? sourceSeenBy(step, sources) : undefined;
  return step.fills.flatMap((fill): Source[] => {
    const source = seen ?? sourceOfFill(fill, step.calls[0], sources);
    return source === undefined ? [] : [[fill.name, source]];
  });
}

function sourceOfFill({ template }: Fill, call: Call | undefined, sources: Sources): string | undefined {
  return firstOf(referencesIn(template), ({ name, key }) => {
    if (call && name === 'result') return sourceOfResult(call, sources);
    if (call && name === 'input') return sourceIn(own(call.values, key ?? '') ?? call.values, sources);
    return sources.get(name);
  });
}

/** All that a model writes can be shaped by all that it reads, its own tools' results included. */
function sourceSeenBy({ raw, calls }: StepOutline, sources: Sources): string | undefined {
  return (
    firstOf(listOf(raw.reads), (name) => sources.get(textOf(name) ?? '')) ??
    firstOf(calls, (call) => sourceOfResult(call, sources))
  );
}

function sourceOfResult({ tool, values }: Call, sources: Sources): string | undefined {
  // Records are written by any member's runs.
  const isForeign = tool && (tool.external || tool.name.startsWith('records.'));
  return isForeign ? `the result of ${tool.name}` : sourceIn(values, sources);
}

function sourceIn(template: Json | undefined, sources: Sources): string | undefined {
  return firstOf(referencesIn(template), ({ name }) => sources.get(name));
}

function firstOf<T>(items: readonly T[], sourceOf: (item: T) => string | undefined): string | undefined {
  return items.map(sourceOf).find((source) => source !== undefined);
}
