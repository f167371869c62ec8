import { loadFields } from '../../engine/fields.ts';
import { leftBlank } from '../../engine/form.ts';
import { nameOfStored, type RunState } from '../../engine/run-state.ts';
import type { Values } from '../../engine/run-store.ts';
import type { Plan } from '../../schemas/definitions/plan.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import { canonicalJson, own } from '../../schemas/json.ts';
import { en, verbatim } from '../../schemas/phrase.ts';
import type { Recording } from '../../schemas/rehearsals/recording.ts';
import type { Fields } from '../../schemas/runs/fields.ts';
import type { ArchivedRun } from './archive.ts';
import { namesFilledIn } from './step-outline.ts';

const recordOf = <T>(entries: (readonly [string, T])[]) =>
  entries.length ? Object.fromEntries(entries) : undefined;

function statesOf(fields: Fields): Pick<Recording['end'], 'fields' | 'noValue'> {
  const all = Object.entries(fields);
  return {
    fields: recordOf(
      all.flatMap(([name, field]) => ('value' in field ? [[name, field.value] as const] : [])),
    ),
    noValue: recordOf(
      all.flatMap(([name, field]) => ('value' in field ? [] : [[name, en(field.noValue)] as const])),
    ),
  };
}

/** A form's values are from outside, so only other origins are noted. */
const usualOrigins = ['trigger'];

export function triggerOf(fields: Fields): Recording['trigger'] {
  const unusual = Object.entries(fields).flatMap(([name, field]) =>
    'value' in field && String(field.origins) !== String(usualOrigins)
      ? [[name, field.origins] as const]
      : [],
  );
  return { ...statesOf(fields), origins: recordOf(unusual) };
}

export function fieldsIn({ fields = {}, noValue = {}, origins = {} }: Recording['trigger']): Fields {
  return Object.fromEntries<Fields[string]>([
    ...Object.entries(noValue).map(([name, reason]) => [name, { noValue: verbatim(reason) }] as const),
    ...Object.entries(fields).map(
      ([name, value]) => [name, { value, origins: own(origins, name) ?? usualOrigins }] as const,
    ),
  ]);
}

/** The fields with which a run began. One that a step has filled anew is taken from the input. */
export async function firstFieldsOf(values: Values, run: ArchivedRun, { workflow }: Plan): Promise<Fields> {
  const names = Object.keys(fieldsOfTrigger(workflow.trigger));
  const taken = new Set(run.steps.map(({ step }) => step));
  const refilled = workflow.steps.filter(({ id }) => taken.has(id)).flatMap(namesFilledIn);
  const fields = await loadFields(values, run, names);
  const input = await values.load(run.input);
  for (const name of names.filter((each) => refilled.includes(each))) {
    const value = own(input, name);
    fields[name] = value === undefined ? leftBlank : { value, origins: usualOrigins };
  }
  return fields;
}

export async function endOf(
  values: Values,
  run: RunState,
  first: Fields,
  at: string,
): Promise<Recording['end']> {
  const print = (field?: Fields[string]) => field && canonicalJson({ ...field, origins: undefined });
  const last = await loadFields(values, run, Object.keys(run.fields).map(nameOfStored).sort());
  const filled = Object.entries(last).filter(([name, field]) => print(field) !== print(own(first, name)));
  return {
    at,
    status: run.status,
    output: run.output && (await values.load(run.output)),
    error: run.error ? en(run.error.message) : undefined,
    reason: run.reason && en(run.reason),
    ...statesOf(Object.fromEntries(filled)),
  };
}
