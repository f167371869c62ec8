import type { Issue } from '../../schemas/check.ts';
import type { Callee } from '../../schemas/definitions/plan.ts';
import { anyParameter } from '../../schemas/definitions/tools.ts';
import { own, type Json } from '../../schemas/json.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import type { Path } from '../../schemas/problems.ts';
import { destinationValue, isUnguardedWrite, keysOfDestination } from '../origins/destinations.ts';
import { sourceIn, type Source } from '../origins/sources.ts';
import { outlineOf, Trace } from '../origins/trace.ts';
import { sourceInUndo } from '../origins/undo.ts';
import type { Call, Outline, StepOutline } from '../outline/types.ts';

interface Exposure {
  path: Path;
  source: Phrase;
  /** Where the content ends up. */
  destination: Phrase;
  remedy: Phrase;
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
    message: phrase(
      `external content (${en(source)}) can reach ${en(destination)} without approval. ${en(remedy)}`,
      `Inhalte von außen (${de(source)}) können ${de(destination)} ohne Freigabe erreichen. ${de(remedy)}`,
    ),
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
        ? phrase(
            `put "${keysOfDestination(call.tool, name)[0] ?? name}" in "fixed"`,
            `nehmen Sie „${keysOfDestination(call.tool, name)[0] ?? name}“ in „fixed“ auf`,
          )
        : phrase('use a value of your own', 'verwenden Sie einen eigenen Wert');
      const remedy = call.tool?.destinations.includes(anyParameter)
        ? phrase(
            "have an admin name the tool's destinations",
            'lassen Sie einen Admin die Ziele des Werkzeugs benennen',
          )
        : ownValue;
      yield {
        path: given ? [...call.path, call.valuesKey, ...given.path] : call.path,
        source,
        destination: phrase(
          `the destination "${name}" of ${call.tool?.name ?? ''}`,
          `das Ziel „${name}“ von ${call.tool?.name ?? ''}`,
        ),
        remedy: phrase(
          `Let every call wait for approval, ${en(remedy)}, or accept it with "allowExternal: true"`,
          `Lassen Sie jeden Aufruf auf eine Freigabe warten, ${de(remedy)} oder erlauben Sie es mit „allowExternal: true“`,
        ),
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
      use.valuesKey === 'fixed'
        ? phrase('Put a value of your own in "fixed"', 'Tragen Sie in „fixed“ einen eigenen Wert ein')
        : phrase('Pass a value of your own', 'Übergeben Sie einen eigenen Wert');
    yield {
      path: use.valuesKey === 'fixed' ? use.path : [...use.path, use.valuesKey],
      source: exposure.source,
      destination: phrase(
        `${en(exposure.destination)} in "${use.key ?? ''}"`,
        `${de(exposure.destination)} in „${use.key ?? ''}“`,
      ),
      remedy: phrase(
        `${en(here)}, or let that write wait for approval, or accept it there with "allowExternal: true"`,
        `${de(here)}, lassen Sie jenen Schreibzugriff auf eine Freigabe warten oder erlauben Sie es dort mit „allowExternal: true“`,
      ),
    };
  }
}
