import type { Scope } from '../compiler/scope.ts';
import { hasFieldNamed, yieldingNames } from '../compiler/yielding-names.ts';
import type { Plan } from '../schemas/definitions/plan.ts';
import type { JsonObject } from '../schemas/json.ts';
import { loadFields } from './fields.ts';
import { runInTemplates } from './run-facts.ts';
import type { RunState } from './run-state.ts';
import type { Values } from './run-store.ts';

/**
 * What the templates and rules of a run's current step see, given the names that they use.
 * @param added What the step gives them besides the fields and `run`, such as `result`.
 */
export async function scopeOf(
  values: Values,
  { run, plan: { workflow } }: { run: RunState; plan: Plan },
  names: readonly string[],
  added?: JsonObject,
): Promise<Scope> {
  const { timezone, locale } = workflow;
  const facts = names.includes('run') ? runInTemplates(run) : undefined;
  const extra = Object.fromEntries(
    Object.entries({ ...(facts && { run: facts }), ...added }).filter(
      ([name]) => !yieldingNames.includes(name) || !hasFieldNamed(workflow, name),
    ),
  );
  // In the approval rules of an undo, `input` is that of the write which it takes back, and is stored as a field.
  if (run.undoes && names.includes('input')) delete extra.input;
  return {
    fields: await loadFields(values, run, names),
    extra,
    timezone,
    locale,
    now: run.current.startedAt,
  };
}
