import { Field } from '../../schemas/definitions/fields.ts';
import type { Json } from '../../schemas/json.ts';
import type { Path } from '../../schemas/problems.ts';
import { follow } from '../scope.ts';
import { mayBeLeftOut } from '../templates/parse.ts';
import { listOf, objectOf, textOf } from './loose.ts';
import { unfoldTest } from './proofs.ts';
import type { Fill, Side, StepOutline } from './types.ts';

// The things that a key of a step can be. Each kind in `compiler/steps/` names one for each of its keys.

/** Adds what stands at `where`, a path within the step, to the step's outline. */
export type KeyReader = (step: StepOutline, where: Path) => void;

function at(step: StepOutline, where: Path): { value: Json; path: Path } {
  return { value: follow(step.raw, where) ?? null, path: [...step.path, ...where] };
}

/** A constant. It is never rendered, and names no field or step. */
export const setting: KeyReader = () => undefined;

/** The name of a tool, model or workflow. The kind lists it in its `dependencies`. */
export const dependency: KeyReader = () => undefined;

function addExit(step: StepOutline, where: Path, proves: string[], side?: Side): void {
  const { value, path } = at(step, where);
  const to = textOf(value);
  if (to !== undefined) step.exits.push({ to, path, side, proves });
  else if (!side) step.ends.push({ path, proves });
}

/** The id of a step at which the run goes on. */
export const exit: KeyReader = (step, where) => addExit(step, where, []);

/** A side exit for a write that was rejected. On it, `rejection` has a value. */
export const rejectionExit: KeyReader = (step, where) => addExit(step, where, [], 'rejection');

/** A side exit for a step that has failed. On it, `failure` has a value. */
export const failureExit: KeyReader = (step, where) => addExit(step, where, [], 'failure');

/** A side exit for a step whose time has run out, such as `onTimeout`. */
export const timeoutExit: KeyReader = (step, where) => addExit(step, where, [], 'timeout');

/** The id of the first step of a branch. */
export const branchExit: KeyReader = (step, where) => {
  const { value, path } = at(step, where);
  const to = textOf(value);
  if (to !== undefined) step.exits.push({ to, path, proves: [], role: 'fork' });
};

/** An exit that is taken only if these fields have a value. */
export function provingExit(fields: string[]): KeyReader {
  return (step, where) => addExit(step, where, fields);
}

/** A value whose texts are templates. They may use the run's fields and `extras`, and count on those in `proven`. */
export function template(extras: string[] = [], proven: string[] = []): KeyReader {
  return (step, where) => {
    step.templates.push({ ...at(step, where), extras, proven });
  };
}

/** A test, as in a rule. The fields in `proven` surely have a value when it is tried. */
export function test(extras: string[], proven: string[] = []): KeyReader {
  return (step, where) => {
    for (const part of unfoldTest({ ...at(step, where), extras, proven })) {
      const { value = null } = objectOf(part.value);
      step.tests.push(part);
      step.templates.push({ ...part, value, path: [...part.path, 'value'] });
    }
  };
}

function addFieldNames(step: StepOutline, where: Path): string[] {
  const { value, path } = at(step, where);
  const names = listOf(value);
  for (const [index, name] of names.entries()) {
    if (typeof name === 'string') step.named.push({ name, path: [...path, index] });
  }
  return names.filter((name) => typeof name === 'string');
}

/** The `escalate` of an approval or a question. */
export function escalation(extras: string[] = []): KeyReader {
  return (step, where) => template(extras)(step, [...where, 'to']);
}

/** A list of the fields that a person is shown. */
export const fieldNames: KeyReader = (step, where) => {
  addFieldNames(step, where);
};

/** The approval policy of a tool call. */
export const approval: KeyReader = (step, where) => {
  for (const key of ['title', 'approvers', 'count', 'exclude']) template(['input'])(step, [...where, key]);
  escalation(['input'])(step, [...where, 'escalate']);
  addFieldNames(step, [...where, 'show']);
  test(['input'])(step, [...where, 'when']);
};

/** Text that a model gets as it is written. */
export const instruction: KeyReader = (step, where) => {
  const { value, path } = at(step, where);
  step.instructions.push({ text: textOf(value) ?? '', path });
};

/** A list of the fields that a model is shown. */
export const fieldsForModel: KeyReader = (step, where) => {
  step.modelInput.fields = step.modelInput.fields.concat(addFieldNames(step, where));
};

/** A template whose result a model is shown. */
export const templateForModel: KeyReader = (step, where) => {
  template()(step, where);
  step.modelInput.templates.push(at(step, where).value);
};

/** Fields that the step fills, each with a template for its value. */
export function templatedFills(extras: string[] = [], proven: string[] = []): KeyReader {
  return (step, where) => {
    template(extras, proven)(step, where);
    const { value, path } = at(step, where);
    for (const [name, given] of Object.entries(objectOf(value)))
      step.fills.push({ name, path: [...path, name], template: given, optional: mayBeLeftOut(given) });
  };
}

/** Fields that the step fills, each with its type. */
export const declaredFields: KeyReader = (step, where) => {
  const { value, path } = at(step, where);
  for (const fill of declaredFills(value, path)) step.fills.push(fill);
};

/** The name of the one field that gets the step's result. */
export const resultField: KeyReader = (step, where) => {
  const { value, path } = at(step, where);
  const name = textOf(value);
  if (name !== undefined) step.fills.push({ name, path, optional: false });
};

export function declaredFills(fields: Json | undefined, parent: Path): Fill[] {
  return Object.entries(objectOf(fields)).map(([name, field]) => {
    const declaration = objectOf(field);
    const type = Field.shape.type.options.find((option) => option === declaration.type);
    return { name, path: [...parent, name], declaration, type, optional: declaration.required === false };
  });
}
