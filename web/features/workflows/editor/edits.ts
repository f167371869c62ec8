import type { JsonObject } from '../../../../schemas/json.ts';
import { exitsOf, stepsOf, textOf, type Exit } from '../../graph/exits.ts';
import { withValueAt } from '../forms/parts/spot.ts';
import { exitsOfStep } from '../step-kinds.ts';

const idAt = (steps: JsonObject[], index: number | undefined) =>
  index === undefined ? undefined : textOf(steps[index]?.id);

/** Lets the exit of a step lead to another step, or nowhere. */
export function redirect(definition: JsonObject, { from, path }: Exit, to: number | undefined): JsonObject {
  const steps = stepsOf(definition);
  return {
    ...definition,
    steps: steps.map((step, index) => (index === from ? withValueAt(step, path, idAt(steps, to)) : step)),
  };
}

/** The new step goes on where the exit led, by its `next` or its `otherwise`. */
export function insertStep(
  definition: JsonObject,
  exit: Exit,
  step: JsonObject,
): [JsonObject, index: number] {
  const steps = stepsOf(definition);
  const index = exit.from === 'trigger' ? 0 : exit.from + 1;
  const onward = exitsOfStep(step).find(({ type }) => type === 'next' || type === 'otherwise');
  const joined = onward ? withValueAt(step, onward.path, idAt(steps, exit.to)) : step;
  return [redirect({ ...definition, steps: steps.toSpliced(index, 0, joined) }, exit, index), index];
}

/** What led to the step leads to its successor: for a condition `otherwise`, or else its first rule. */
export function removeStep(definition: JsonObject, index: number): JsonObject {
  const exits = exitsOf(definition);
  const onward = exits.filter(({ from, to }) => from === index && to !== undefined && to !== index);
  const successor = (onward.find(({ type }) => type === 'otherwise' || type === 'next') ?? onward[0])?.to;
  const steps = stepsOf(
    exits
      .filter(({ to }) => to === index)
      .reduce((changed, exit) => redirect(changed, exit, successor), definition),
  );
  // The trigger leads to whichever step is first.
  const first = index === 0 ? successor : undefined;
  const rest = steps.filter((_, other) => other !== index && other !== first);
  return { ...definition, steps: [...steps.filter((_, other) => other === first), ...rest] };
}
