import { didYouMean, type Issue } from '../../schemas/check.ts';
import type { FormField } from '../../schemas/definitions/fields.ts';
import type { Callee, Plan } from '../../schemas/definitions/plan.ts';
import { fieldsOfTrigger } from '../../schemas/definitions/triggers.ts';
import { isJsonObject, own, type Json } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import { sentences } from '../../schemas/problems.ts';
import type { ChildUse, Outline, StepOutline } from '../outline/types.ts';
import { isEmpty } from '../rules.ts';
import { templatesIn } from '../templates/references.ts';
import { readValue } from '../values/read.ts';
import { describeEmptyFixed, isBlank } from './calls.ts';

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

function describeUncallable({ key, callee }: ChildUse, caller: string, chains: Chains): Phrase | undefined {
  if (key === undefined) return undefined;
  const cycle = key === caller ? [key] : callee && chains.backToCaller(callee);
  if (cycle) return describeCycle([caller, ...cycle]);
  if (!callee) {
    return phrase(
      `"${key}" is an unknown workflow, has no published version, or is not shared with you. Publish it first, or correct the key`,
      `„${key}“ ist kein bekannter Workflow, hat keine veröffentlichte Version oder ist nicht mit Ihnen geteilt. Veröffentlichen Sie ihn zuerst oder korrigieren Sie den Schlüssel`,
    );
  }
  const longest = chains.longest(callee);
  if (longest.length <= limits.callDepth) return undefined;
  return phrase(
    `the calls ${[caller, ...longest].join(' → ')} go ${longest.length} levels deep, and the limit of their depth is ${limits.callDepth}. Merge some of these workflows`,
    `die Aufrufe ${[caller, ...longest].join(' → ')} gehen ${longest.length} Ebenen tief, erlaubt sind höchstens ${limits.callDepth}. Legen Sie einige dieser Workflows zusammen`,
  );
}

export function describeCycle(keys: string[]): Phrase {
  return phrase(
    `the calls ${keys.join(' → ')} form a cycle. Repeat work with a loop or "each" instead`,
    `die Aufrufe ${keys.join(' → ')} bilden einen Kreis. Verwenden Sie für Wiederholungen eine Schleife oder „each“`,
  );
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
    const known = names.length
      ? phrase(`Its fields are ${names.join(', ')}`, `Seine Felder sind ${names.join(', ')}`)
      : phrase('It takes no input', 'Er nimmt keine Eingabe an');
    const message = !field
      ? sentences(
          phrase(
            `"${name}" is no field of "${workflow.key}"`,
            `„${name}“ ist kein Feld von „${workflow.key}“`,
          ),
          didYouMean(name, names, known),
        )
      : valuesKey === 'fixed' && isBlank(value)
        ? describeEmptyFixed(name)
        : describeMisfit(field, value);
    if (message) yield { path: [...path, valuesKey, name], message };
  }
  // A supervisor's model adds what is not fixed.
  if (valuesKey === 'fixed') return;
  for (const [name, { required }] of Object.entries(fields)) {
    if (!required || own(values, name) !== undefined || step.unread.has(name)) continue;
    yield {
      path: [...path, valuesKey, name],
      message: phrase(`is required by "${workflow.key}"`, `wird von „${workflow.key}“ verlangt`),
    };
  }
}

function describeMisfit(field: FormField, value: Json): Phrase | undefined {
  if (templatesIn(value).length || field.type === 'json') return undefined;
  if (isEmpty(value))
    return field.required
      ? phrase('is required, and cannot be empty', 'ist erforderlich und darf nicht leer sein')
      : undefined;
  if (field.type === 'file' || field.type === 'files')
    return phrase(
      'takes a file of this run, such as "{{ invoice }}"',
      'erwartet eine Datei dieses Laufs, etwa „{{ invoice }}“',
    );
  const read = readValue(field, value);
  return 'problem' in read ? read.problem : undefined;
}
