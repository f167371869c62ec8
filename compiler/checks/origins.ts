import type { Issue } from '../../schemas/check.ts';
import type { Callee } from '../../schemas/definitions/plan.ts';
import { anyParameter } from '../../schemas/definitions/tools.ts';
import { own, type Json } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';
import { destinationValue, isUnguardedWrite, keysOfDestination } from '../origins/destinations.ts';
import { sourceIn, type Source } from '../origins/sources.ts';
import { outlineOf, Trace } from '../origins/trace.ts';
import { sourceInUndo } from '../origins/undo.ts';
import type { Call, Outline, StepOutline } from '../outline/types.ts';

interface Exposure {
  path: Path;
  source: string;
  /** Where the content ends up. */
  destination: string;
  remedy: string;
}

/** Refuses a design in which a stranger can choose where an unapproved write goes. */
export function checkOrigins(outline: Outline, given?: Source[]): Issue[] {
  if (
    !outline.steps.some(
      ({ calls, undos, children }) => children.length || [...calls, ...undos].some(isUnguardedWrite),
    )
  )
    return [];
  return exposuresOf(new Trace(outline, given), new Map()).map(({ path, source, destination, remedy }) => ({
    path,
    message: `external content (${source}) can reach ${destination} without approval. ${remedy}`,
  }));
}

/** Checks a published workflow on the assumption that the `given` fields come from a stranger. */
export function checkOriginsOfGiven(published: Omit<Callee, 'pin'>, given: Source[]): Issue[] {
  return checkOrigins(outlineOf(published), given);
}

function exposuresOf(trace: Trace, known: Map<Trace, Exposure[]>): Exposure[] {
  const exposures =
    known.get(trace) ??
    trace.outline.steps.flatMap((step) => [...ofWrites(trace, step), ...ofChildren(trace, step, known)]);
  known.set(trace, exposures);
  return exposures;
}

/** A model can add parameters to those that the step gives. */
function destinationsOf({ tool, values, valuesKey }: Call): string[] {
  const any = [...Object.keys(values), ...(valuesKey === 'fixed' ? [anyParameter] : [])];
  return (tool?.destinations ?? []).flatMap((name) => (name === anyParameter ? any : name));
}

function* ofWrites(trace: Trace, step: StepOutline): Iterable<Exposure> {
  for (const call of [...step.calls, ...step.undos].filter(isUnguardedWrite)) {
    const undo = step.undos.find((each) => each === call);
    const sourceOf = (template: Json) =>
      undo ? sourceInUndo(template, undo, step, trace) : sourceIn(template, trace.sourcesAt(step));
    for (const name of destinationsOf(call)) {
      const given = destinationValue(call, name);
      const chosenByModel = !given && call.valuesKey === 'fixed';
      const written = [given?.value ?? null, own(call.values, name) ?? null];
      const source = chosenByModel ? trace.seenBy(step) : sourceOf(written);
      if (source === undefined) continue;
      const ownValue = chosenByModel
        ? `put "${keysOfDestination(call.tool, name)[0] ?? name}" in "fixed"`
        : 'use a value of your own';
      const remedy = call.tool?.destinations.includes(anyParameter)
        ? "have an admin name the tool's destinations"
        : ownValue;
      yield {
        path: given ? [...call.path, call.valuesKey, ...given.path] : call.path,
        source,
        destination: `the destination "${name}" of ${call.tool?.name ?? ''}`,
        remedy: `Let every call wait for approval, ${remedy}, or accept it with "allowExternal: true"`,
      };
    }
  }
}

/** A called workflow passed this check when it was published, so whatever is found here comes from what the caller passes. */
function* ofChildren(trace: Trace, step: StepOutline, known: Map<Trace, Exposure[]>): Iterable<Exposure> {
  for (const use of step.children) {
    const child = trace.child(step, use);
    const [exposure] = child?.given.length ? exposuresOf(child, known) : [];
    if (!exposure) continue;
    const here =
      use.valuesKey === 'fixed' ? 'Put a value of your own in "fixed"' : 'Pass a value of your own';
    yield {
      path: use.valuesKey === 'fixed' ? use.path : [...use.path, use.valuesKey],
      source: exposure.source,
      destination: `${exposure.destination} in "${use.key ?? ''}"`,
      remedy: `${here}, or let that write wait for approval, or accept it there with "allowExternal: true"`,
    };
  }
}
