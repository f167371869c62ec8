import { didYouMean, type Issue } from '../../schemas/check.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import type { Workflow } from '../../schemas/definitions/workflow.ts';
import { isJsonObject, own } from '../../schemas/json.ts';
import { propertyNames, takesOtherProperties, typesOf } from '../json-schema/navigate.ts';
import { validatorFor } from '../json-schema/validator.ts';
import { objectOf, textOf } from '../outline/loose.ts';
import type { ChildUse, Outline } from '../outline/types.ts';

export function* checkSupervisors({ steps }: Outline): Iterable<Issue> {
  for (const { kind, raw, path, children } of steps) {
    if (kind !== 'supervisor') continue;
    if (raw.systemPrompt !== undefined && raw.allowPromptEditing !== true) {
      const message =
        'is locked. Put what you want into "goal", or set "allowPromptEditing: true" to replace the prompt';
      yield { path: [...path, 'systemPrompt'], message };
    }
    for (const [index, use] of children.entries()) {
      if (use.key !== undefined && children.findIndex(({ key }) => key === use.key) < index) {
        yield {
          path: [...use.path, 'workflow'],
          message: `"${use.key}" is listed twice in this step. Remove one of them`,
        };
      }
      yield* checkInputSchema(use);
      if (use.callee) yield* checkRespondWith(use, use.callee.plan.workflow);
    }
  }
}

function* checkInputSchema({
  raw: { inputSchema: schema, fixed },
  path: parent,
  callee,
}: ChildUse): Iterable<Issue> {
  if (!isJsonObject(schema)) return;
  const path = [...parent, 'inputSchema'];
  const validator = validatorFor(schema);
  if (validator instanceof Error) {
    yield { path, message: `is no usable JSON Schema: ${validator.message}` };
    return;
  }
  if (typesOf(schema, schema).some((type) => type !== 'object'))
    yield { path, message: 'must describe an object' };
  if (!callee || takesOtherProperties(schema)) return;
  const { key, trigger } = callee.plan.workflow;
  const given = [...propertyNames(schema, schema), ...Object.keys(objectOf(fixed))];
  for (const [name, { required }] of Object.entries(fieldsOfTrigger(trigger))) {
    if (required && !given.includes(name))
      yield { path, message: `leaves out "${name}", which "${key}" requires. Add it here or to "fixed"` };
  }
}

function* checkRespondWith({ raw, path: parent }: ChildUse, { key, steps }: Workflow): Iterable<Issue> {
  const id = textOf(raw.respondWith);
  if (id === undefined) return;
  const path = [...parent, 'respondWith'];
  const step = steps.find((candidate) => candidate.id === id);
  if (!step) {
    const remedy = didYouMean(
      id,
      steps.map((other) => other.id),
      'Name one of its steps',
    );
    yield { path, message: `"${id}" is an unknown step of "${key}". ${remedy}` };
  } else if (step.kind === 'condition' || step.kind === 'wait') {
    yield { path, message: `"${id}" is a ${step.kind} step, which has no result. Name another` };
  }
}

export function* warnOfLostInput({ steps }: Outline): Iterable<Issue> {
  for (const { raw, path, callee } of steps.flatMap(({ children }) => children)) {
    if (!callee || !isJsonObject(raw.inputSchema)) continue;
    const { key, trigger } = callee.plan.workflow;
    for (const name of propertyNames(raw.inputSchema, raw.inputSchema)) {
      if (own(fieldsOfTrigger(trigger), name)) continue;
      yield {
        path: [...path, 'inputSchema'],
        message: `names "${name}", which is no field of "${key}" and is not passed on`,
      };
    }
  }
}
