import { readValue } from '../../compiler/values/read.ts';
import type { ActiveStep } from '../../domain/runs/active-step.ts';
import { holdsFiles, readFiles } from '../../domain/files.ts';
import { finishStep } from '../../domain/runs/advance.ts';
import { withoutValues } from '../../domain/runs/fields.ts';
import type { ModelTool } from '../../llm/provider.ts';
import { objectIn } from '../../llm/replies.ts';
import type { Field } from '../../schemas/definitions/fields.ts';
import { own, type Json, type JsonObject } from '../../schemas/json.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import type { AgentTask } from './task.ts';

const longestReason = 1000;

const typeSchemas: Record<Field['type'], JsonObject & { description?: string }> = {
  text: { type: 'string' },
  number: { type: 'number' },
  boolean: { type: 'boolean' },
  date: { type: 'string', description: 'As YYYY-MM-DD.' },
  email: { type: 'string', description: 'One email address.' },
  choice: { type: 'string' },
  file: { type: 'string', description: 'The id of one of the given files.' },
  files: { type: 'array', items: { type: 'string' }, description: 'The ids of some of the given files.' },
  json: { description: 'Any JSON value.' },
};

function finishTool(fills: Record<string, Field>): ModelTool {
  const perField = (schemaOf: (field: Field) => JsonObject) => ({
    type: 'object',
    properties: Object.fromEntries(Object.entries(fills).map(([name, field]) => [name, schemaOf(field)])),
    additionalProperties: false,
  });
  const valueSchema = ({ type, label, description, options }: Field) => {
    const text = [label, description, typeSchemas[type].description].filter(Boolean).join(' ');
    return { ...typeSchemas[type], ...(text && { description: text }), ...(options && { enum: options }) };
  };
  return {
    name: 'finish',
    description: 'Ends the step. Put every field either into "fields" or into "noValue".',
    parameters: {
      type: 'object',
      properties: {
        fields: { ...perField(valueSchema), description: 'The values that you found.' },
        noValue: {
          ...perField(() => ({ type: 'string' })),
          description: 'For each other field, why it has no value.',
        },
      },
      required: ['fields'],
    },
  };
}

async function readFill(step: ActiveStep, field: Field, raw: Json, reason: Json | undefined) {
  const hasValue = raw !== null && !(typeof raw === 'string' && raw.trim() === '');
  const noValue = typeof reason === 'string' ? reason.trim().slice(0, longestReason) : '';
  if (hasValue && noValue) return { problem: 'is in both "fields" and "noValue"' };
  if (!hasValue)
    return noValue ? { noValue } : { problem: 'needs a value in "fields" or a reason in "noValue"' };
  if (!holdsFiles(field)) return readValue(field, raw);
  const read = await readFiles(field, raw, (id) =>
    Promise.resolve(step.run.files.find((file) => file.id === id)),
  );
  return 'value' in read
    ? { value: read.value }
    : { problem: `needs ${field.type === 'file' ? 'the id of one' : 'ids'} of the given files` };
}

/** The task of an agent step: to fill its fields. */
export function fillTask(step: ActiveStep): AgentTask {
  const definition = step.as('agent');
  const { fills, next } = definition;
  return {
    ...definition,
    closing: finishTool(fills),
    giveUp: (reason) => finishStep(step, { next, fills: withoutValues(Object.keys(fills), reason) }),
    async close(args, origins) {
      const [values, reasons] = [objectIn(args.fields), objectIn(args.noValue)];
      if (!values || !reasons) return { problems: ['"fields" and "noValue" must be objects, by field name'] };
      const problems = Object.keys({ ...values, ...reasons })
        .filter((name) => !own(fills, name))
        .map((name) => `"${name}" is no field of this step`);
      const filled: Fields = {};
      for (const [name, field] of Object.entries(fills)) {
        const read = await readFill(step, field, own(values, name) ?? null, own(reasons, name));
        if ('problem' in read) problems.push(`"${name}": ${read.problem}`);
        else filled[name] = 'value' in read ? { value: read.value, origins } : read;
      }
      return problems.length ? { problems } : finishStep(step, { next, fills: filled });
    },
  };
}
