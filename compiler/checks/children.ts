import { didYouMean, type Issue } from '../../schemas/check.ts';
import type { FormField } from '../../schemas/definitions/fields.ts';
import type { Callee, Plan } from '../../schemas/definitions/plan.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import { isJsonObject, own, type Json } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { en } from '../../schemas/phrase.ts';
import type { ChildUse, Outline, StepOutline } from '../outline/types.ts';
import { isEmpty } from '../rules.ts';
import { templatesIn } from '../templates/references.ts';
import { readValue } from '../values/read.ts';
import { isBlank } from './calls.ts';

export function* checkChildren({ key: caller = '', steps }: Outline): Iterable<Issue> {
  const chains = new Chains(caller);
  for (const step of steps) {
    for (const use of step.children) {
      const message = describeUncallable(use, caller, chains);
      if (message) yield { path: [...use.path, 'workflow'], message };
      else if (use.callee) yield* checkValues(use, use.callee.plan, step);
    }
  }
}

function describeUncallable({ key, callee }: ChildUse, caller: string, chains: Chains): string | undefined {
  if (key === undefined) return undefined;
  const cycle = key === caller ? [key] : callee && chains.backToCaller(callee);
  if (cycle) return describeCycle([caller, ...cycle]);
  if (!callee) {
    return `"${key}" is an unknown workflow, has no published version, or is not shared with you. Publish it first, or correct the key`;
  }
  const longest = chains.longest(callee);
  if (longest.length <= limits.callDepth) return undefined;
  return `the calls ${[caller, ...longest].join(' → ')} go ${longest.length} levels deep, and the limit of their depth is ${limits.callDepth}. Merge some of these workflows`;
}

export function describeCycle(keys: string[]): string {
  return `the calls ${keys.join(' → ')} form a cycle. Repeat work with a loop or "each" instead`;
}

/** Follows calls downwards. Each plan is visited once, however many paths lead to it. */
class Chains {
  private readonly cycles = new Map<Plan, string[] | undefined>();
  private readonly longests = new Map<Plan, string[]>();

  constructor(private readonly caller: string) {}

  backToCaller({ plan, callees }: Callee): string[] | undefined {
    const { key } = plan.workflow;
    if (key === this.caller) return [key];
    if (!this.cycles.has(plan)) {
      const below = [...callees.values()].map((callee) => this.backToCaller(callee)).find(Boolean);
      this.cycles.set(plan, below && [key, ...below]);
    }
    return this.cycles.get(plan);
  }

  longest({ plan, callees }: Callee): string[] {
    const known = this.longests.get(plan);
    if (known) return known;
    const [below = []] = [...callees.values()]
      .map((callee) => this.longest(callee))
      .sort((a, b) => b.length - a.length);
    this.longests.set(plan, [plan.workflow.key, ...below]);
    return [plan.workflow.key, ...below];
  }
}

function* checkValues(
  { raw, path, valuesKey }: ChildUse,
  { workflow }: Plan,
  step: StepOutline,
): Iterable<Issue> {
  const values = raw[valuesKey] ?? {};
  if (!isJsonObject(values)) return;
  const fields = fieldsOfTrigger(workflow.trigger);
  const names = Object.keys(fields);
  for (const [name, value] of Object.entries(values)) {
    const field = own(fields, name);
    const known = names.length ? `Its fields are ${names.join(', ')}` : 'It takes no input';
    const message = !field
      ? `"${name}" is no field of "${workflow.key}". ${didYouMean(name, names, known)}`
      : valuesKey === 'fixed' && isBlank(value)
        ? `the fixed value "${name}" is empty. Give it a value, or remove it to let the model choose`
        : describeMisfit(field, value);
    if (message) yield { path: [...path, valuesKey, name], message };
  }
  // A supervisor's model adds what is not fixed.
  if (valuesKey === 'fixed') return;
  for (const [name, { required }] of Object.entries(fields)) {
    if (!required || own(values, name) !== undefined || step.unread.has(name)) continue;
    yield { path: [...path, valuesKey, name], message: `is required by "${workflow.key}"` };
  }
}

function describeMisfit(field: FormField, value: Json): string | undefined {
  if (templatesIn(value).length || field.type === 'json') return undefined;
  if (isEmpty(value)) return field.required ? 'is required, and cannot be empty' : undefined;
  if (field.type === 'file' || field.type === 'files')
    return 'takes a file of this run, such as "{{ invoice }}"';
  const read = readValue(field, value);
  return 'problem' in read ? en(read.problem) : undefined;
}
