import { didYouMean, type Issue } from '../../schemas/check.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import type { Workflow } from '../../schemas/definitions/workflow.ts';
import { isJsonObject, own } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, phraseOf } from '../../schemas/phrase.ts';
import { propertyNames, takesOtherProperties, typesOf } from '../json-schema/navigate.ts';
import { validatorFor } from '../json-schema/validator.ts';
import { sourcesOfAllFills } from '../origins/sources.ts';
import {
  dependency,
  exit,
  fieldsForModel,
  instruction,
  resultField,
  setting,
  template,
  templateForModel,
} from '../outline/keys.ts';
import { listOf, objectOf, textOf } from '../outline/loose.ts';
import type { ChildUse, Dependency, StepOutline } from '../outline/types.ts';
import type { StepKindOf, StepKinds } from './kind.ts';

export const supervisor: StepKindOf<'supervisor'> = {
  keys: {
    next: exit,
    goal: instruction,
    task: templateForModel,
    reads: fieldsForModel,
    workflows(step, where) {
      for (const index of step.children.keys()) template()(step, [...where, index, 'fixed']);
    },
    into: resultField,
    model: dependency,
    maxIterations: setting,
    timeoutSeconds: setting,
    allowPromptEditing: setting,
    systemPrompt: setting,
  },
  dependencies: ({ workflows }) => [
    { type: 'model', where: [] },
    ...listOf(workflows)
      .slice(0, limits.workflowsPerSupervisor)
      .map((_, index): Dependency => ({ type: 'workflow', where: ['workflows', index], valuesKey: 'fixed' })),
  ],
  originsOfFills: (step, trace) => sourcesOfAllFills(step, trace.seenBy(step)),
  routingTerms: () => [],
  chooses: false,
  hasResult: true,
  problems: (step, _outline, kinds) => [...checkPrompt(step), ...checkWorkflows(step, kinds)],
  warnings: warnOfLostInput,
};

function* checkPrompt({ raw, path }: StepOutline): Iterable<Issue> {
  if (raw.systemPrompt === undefined || raw.allowPromptEditing === true) return;
  const message = phrase(
    'is locked. Put what you want into "goal", or set "allowPromptEditing: true" to replace the prompt',
    'ist gesperrt. Schreiben Sie Ihre Wünsche in „goal“ oder setzen Sie „allowPromptEditing: true“, um den Prompt zu ersetzen',
  );
  yield { path: [...path, 'systemPrompt'], message };
}

function* checkWorkflows({ children }: StepOutline, kinds: StepKinds): Iterable<Issue> {
  for (const [index, use] of children.entries()) {
    if (use.key !== undefined && children.findIndex(({ key }) => key === use.key) < index) {
      yield {
        path: [...use.path, 'workflow'],
        message: phrase(
          `"${use.key}" is listed twice in this step. Remove one of them`,
          `„${use.key}“ steht in diesem Schritt zweimal. Entfernen Sie einen der Einträge`,
        ),
      };
    }
    yield* checkInputSchema(use);
    if (use.callee) yield* checkRespondWith(use, use.callee.plan.workflow, kinds);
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
    yield {
      path,
      message: phrase(
        `is no usable JSON Schema: ${en(phraseOf(validator))}`,
        `ist kein verwendbares JSON-Schema: ${de(phraseOf(validator))}`,
      ),
    };
    return;
  }
  if (typesOf(schema, schema).some((type) => type !== 'object'))
    yield { path, message: phrase('must describe an object', 'muss ein Objekt beschreiben') };
  if (!callee || takesOtherProperties(schema)) return;
  const { key, trigger } = callee.plan.workflow;
  const given = [...propertyNames(schema, schema), ...Object.keys(objectOf(fixed))];
  for (const [name, { required }] of Object.entries(fieldsOfTrigger(trigger))) {
    if (required && !given.includes(name))
      yield {
        path,
        message: phrase(
          `leaves out "${name}", which "${key}" requires. Add it here or to "fixed"`,
          `lässt „${name}“ aus, das „${key}“ verlangt. Ergänzen Sie es hier oder in „fixed“`,
        ),
      };
  }
}

function* checkRespondWith(
  { raw, path: parent }: ChildUse,
  { key, steps }: Workflow,
  kinds: StepKinds,
): Iterable<Issue> {
  const id = textOf(raw.respondWith);
  if (id === undefined) return;
  const path = [...parent, 'respondWith'];
  const step = steps.find((candidate) => candidate.id === id);
  if (!step) {
    const remedy = didYouMean(
      id,
      steps.map((other) => other.id),
      phrase('Name one of its steps', 'Nennen Sie einen seiner Schritte'),
    );
    yield {
      path,
      message: phrase(
        `"${id}" is an unknown step of "${key}". ${en(remedy)}`,
        `„${id}“ ist kein Schritt von „${key}“. ${de(remedy)}`,
      ),
    };
  } else if (!kinds[step.kind].hasResult && !('into' in step)) {
    yield {
      path,
      message: phrase(
        `"${id}" is a ${step.kind} step, which has no result. Name another`,
        `„${id}“ ist ein Schritt der Art ${step.kind} und hat kein Ergebnis. Nennen Sie einen anderen`,
      ),
    };
  }
}

function* warnOfLostInput({ children }: StepOutline): Iterable<Issue> {
  for (const { raw, path, callee } of children) {
    if (!callee || !isJsonObject(raw.inputSchema)) continue;
    const { key, trigger } = callee.plan.workflow;
    for (const name of propertyNames(raw.inputSchema, raw.inputSchema)) {
      if (own(fieldsOfTrigger(trigger), name)) continue;
      yield {
        path: [...path, 'inputSchema'],
        message: phrase(
          `names "${name}", which is no field of "${key}" and is not passed on`,
          `nennt „${name}“, das kein Feld von „${key}“ ist und nicht weitergegeben wird`,
        ),
      };
    }
  }
}
