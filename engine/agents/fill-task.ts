import { schemaOfFields } from '../../compiler/json-schema/parameters.ts';
import { readFiles } from '../../compiler/values/files.ts';
import { issuesAt } from '../../compiler/values/lists.ts';
import { readValue } from '../../compiler/values/read.ts';
import { holdsFiles, type Field } from '../../schemas/definitions/fields.ts';
import { own, type Json } from '../../schemas/json.ts';
import { de, en, phrase, verbatim } from '../../schemas/phrase.ts';
import { formatPath } from '../../schemas/problems.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import type { ModelTool } from '../../schemas/runs/messages.ts';
import { objectIn } from '../../schemas/runs/model-arguments.ts';
import type { ActiveStep } from '../active-step.ts';
import { withEvidence } from '../evidence/extract.ts';
import { withoutValues } from '../fields.ts';
import { isAbsent } from './absent-values.ts';
import { instructedTask } from './instructed-task.ts';
import { askUser } from './questions.ts';
import type { AgentTask, ClosingCall } from './task.ts';
import { toolFunction } from './tool-use.ts';

const longestReason = 1000;

function finishTool(fills: Record<string, Field>): ModelTool {
  return {
    name: 'finish',
    description: 'Ends the step. Put every field either into "fields" or into "noValue".',
    parameters: {
      type: 'object',
      properties: {
        fields: { ...schemaOfFields(fills), description: 'The values that you found.' },
        noValue: {
          ...schemaOfFields(fills, () => ({ type: 'string' })),
          description: 'For each other field, why it has no value.',
        },
      },
      required: ['fields'],
    },
  };
}

async function readFill(step: ActiveStep, field: Field, raw: Json | undefined, reason: Json | undefined) {
  const hasValue = raw !== undefined && !isAbsent(field, raw, step.as('agent').instruction);
  const noValue = typeof reason === 'string' ? reason.trim().slice(0, longestReason) : '';
  if (hasValue && noValue)
    return {
      problem: phrase('is in both "fields" and "noValue"', 'steht zugleich in „fields“ und in „noValue“'),
    };
  // A field that is not mentioned at all may have been forgotten.
  if (raw === undefined && !noValue)
    return {
      problem: phrase(
        'needs a value in "fields" or a reason in "noValue"',
        'braucht einen Wert in „fields“ oder einen Grund in „noValue“',
      ),
    };
  if (!hasValue)
    return {
      noValue: noValue
        ? verbatim(noValue)
        : phrase('The model found none.', 'Das Modell hat keinen gefunden.'),
    };
  if (!holdsFiles(field)) return readValue(field, raw);
  const read = await readFiles(field, raw, (id) =>
    Promise.resolve(step.run.files.find((file) => file.id === id)),
  );
  return 'value' in read
    ? { value: read.value }
    : {
        problem: phrase(
          `needs ${field.type === 'file' ? 'the id of one' : 'ids'} of the given files`,
          `braucht die ${field.type === 'file' ? 'ID einer' : 'IDs'} der übergebenen Dateien`,
        ),
      };
}

/** The task of an agent step: to fill its fields. */
export function fillTask(step: ActiveStep): AgentTask {
  const { id, instruction, reads, fills, tools, questions, model, maxTurns, next } = step.as('agent');
  const { knowledge } = step.ports;
  const sources = own(step.plan.knowledge ?? {}, id);
  const functions = [
    ...tools.map((use) => toolFunction(step, use)),
    ...(sources ? knowledge.functionsFor(step, sources) : []),
    ...(questions ? [askUser(step)] : []),
  ];
  const close: ClosingCall['close'] = async (args, origins) => {
    const [values, reasons] = [objectIn(args.fields), objectIn(args.noValue)];
    if (!values || !reasons)
      return {
        problems: [
          phrase(
            '"fields" and "noValue" must be objects, by field name',
            '„fields“ und „noValue“ müssen Objekte sein, nach Feldnamen geordnet',
          ),
        ],
      };
    const problems = Object.keys({ ...values, ...reasons })
      .filter((name) => !own(fills, name))
      .map((name) => phrase(`"${name}" is no field of this step`, `„${name}“ ist kein Feld dieses Schritts`));
    const filled: Fields = {};
    for (const [name, field] of Object.entries(fills)) {
      const read = await readFill(step, field, own(values, name), own(reasons, name));
      if ('problem' in read)
        problems.push(
          ...issuesAt([name], read).map(({ path, message }) =>
            phrase(`"${formatPath(path)}": ${en(message)}`, `„${formatPath(path)}“: ${de(message)}`),
          ),
        );
      else filled[name] = 'value' in read ? { value: read.value, origins } : read;
    }
    return problems.length
      ? { problems }
      : { type: 'done', next, fills: await withEvidence(step, fills, filled) };
  };
  return {
    ...instructedTask(step, instruction, maxTurns, { tool: finishTool(fills), close }),
    reads,
    consult: sources && ((about) => knowledge.brief(step, sources, about)),
    model,
    functions,
    takesNoFiles:
      tools.length === 0 && !Object.values(fills).some((field) => holdsFiles(field) || field.type === 'json'),
    giveUp: (reason) => ({ type: 'done', next, fills: withoutValues(Object.keys(fills), reason) }),
  };
}
