import { createContext } from 'react';
import { propertyNames } from '../../../../../compiler/json-schema/navigate.ts';
import { Trace } from '../../../../../compiler/origins/trace.ts';
import { fieldGivenBy } from '../../../../../compiler/outline/side-exits.ts';
import type { Outline, StepOutline } from '../../../../../compiler/outline/types.ts';
import { outlineWorkflow } from '../../../../../compiler/outline/workflow.ts';
import { runKeys } from '../../../../../compiler/yielding-names.ts';
import type { ToolContract } from '../../../../../schemas/definitions/tools.ts';
import type { JsonObject } from '../../../../../schemas/json.ts';
import { verbatim } from '../../../../../schemas/phrase.ts';

/** A field, or a path into one, that a template or a test can use. */
export interface Offer {
  name: string;
  type?: string;
  isExternal?: boolean;
}

/** Without it, values take no templates. */
export const Offered = createContext<Offer[] | undefined>(undefined);

const ofFailure: Offer[] = ['failure.step', 'failure.message'].map((name) => ({ name, isExternal: true }));

function stepsBefore({ steps }: Outline, step: StepOutline): StepOutline[] {
  const found = new Set<StepOutline>();
  const ids = new Set([step.id]);
  // A set visits what is added while it is iterated.
  for (const id of ids) {
    for (const earlier of steps.filter(({ exits }) => exits.some(({ to }) => to === id))) {
      found.add(earlier);
      ids.add(earlier.id);
    }
  }
  return steps.filter((each) => found.has(each));
}

/** The fields that can have a value when the step begins, and what templates know of the run. */
export function offersAt(definition: JsonObject, index: number, tools: readonly ToolContract[]): Offer[] {
  const catalog = new Map(tools.map((tool) => [tool.name, tool]));
  const outline = outlineWorkflow(definition, [], { catalog, callees: new Map() });
  const { trigger, steps } = outline;
  const step = steps[index];
  if (!step) return [];
  // Called workflows cannot be looked into from here, so what they give counts as external throughout.
  const ofChildren = steps.flatMap(({ children, fills }) => (children.length ? fills : []));
  for (const fill of ofChildren) fill.optional = true;
  const given = [...(trigger.type === 'schedule' ? [] : trigger.fills), ...ofChildren].map(
    ({ name }) => name,
  );
  const traced = new Trace(
    outline,
    given.map((name) => [name, verbatim(name)]),
  ).sourcesAt(step);
  const before = stepsBefore(outline, step);
  const isReached = index === 0 || before.some((each) => each === steps[0]);
  const fills = [...trigger.fills, ...before.flatMap((each) => each.fills)];
  const ofExits = before.flatMap(({ exits }) => exits.map((exit) => fieldGivenBy(exit, outline)));
  const offers = fills.map(({ name, type }) => ({
    name,
    type,
    isExternal: isReached ? traced.has(name) : given.includes(name),
  }));
  return [
    ...new Map(offers.map((offer) => [offer.name, offer])).values(),
    ...(ofExits.includes('rejection') ? [{ name: 'rejection' }] : []),
    ...(ofExits.includes('failure') ? ofFailure : []),
    ...(outline.fields.has('run') ? [] : runKeys.map((key) => ({ name: `run.${key}` }))),
  ];
}

/** A title can use every field, since it waits for their values. */
export function offersForTitle(definition: JsonObject): Offer[] {
  const { fields } = outlineWorkflow(definition, [], { catalog: new Map(), callees: new Map() });
  return [...fields].map(([name, [first]]) => ({ name, type: first?.type }));
}

/** The paths into a value of this schema that can be written with a dot. */
export function offersIn(parent: string, schema: JsonObject, isExternal?: boolean): Offer[] {
  const names = [...new Set(propertyNames(schema, schema))].filter((name) =>
    /^[\p{L}_][\p{L}\d_-]*$/u.test(name),
  );
  return names.map((name) => ({ name: `${parent}.${name}`, isExternal }));
}
