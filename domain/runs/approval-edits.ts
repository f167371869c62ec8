import { planAtWork } from '../../engine/undo/plan.ts';
import { differing } from '../../engine/waits/voting.ts';
import { checkShape, toProblems, type Checked } from '../../schemas/check.ts';
import type { ToolContract } from '../../schemas/definitions/tools.ts';
import { own, stringifyJson, type JsonObject } from '../../schemas/json.ts';
import { describeBytes, limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { ApprovalRequest } from '../../schemas/runs/waits.ts';
import { runStore } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { findServiceTool } from '../../tools/catalog.ts';
import { compute } from '../computation/compute.ts';
import { invalid } from '../errors.ts';
import { readEditedIbans } from './edited-ibans.ts';

/** The values that really change, as the tool takes them. Sending a value back as it was shown is no edit. */
export async function checkedChanges(
  run: RunRecord,
  shown: ApprovalRequest,
  given: JsonObject,
): Promise<JsonObject> {
  const typed = differing(given, shown.input);
  if (Object.keys(typed).length === 0) return {};
  checkDecisionSize(typed, 'input');
  const { edits: changes, issues } = readEditedIbans(typed, shown.input);
  if (issues.length > 0)
    throw invalid(toProblems(issues.slice(0, limits.problemsPerField))).coded('edit_refused');
  const tool = own((await planAtWork(runStore, run)).tools, shown.tool);
  const checked = await checkAsTheToolWill(run, tool, { ...shown.input, ...changes });
  const changed = checked.ok ? differing(checked.value, shown.input) : changes;
  // Without a tool it is a supervisor's call of a workflow, which is allowed as proposed or not at all.
  const fixed = Object.keys(changed).filter((name) => !tool || shown.fixed.includes(name));
  if (checked.ok && fixed.length === 0) return changed;
  throw invalid([
    ...fixed.map((name) => ({
      path: `input.${name}`,
      message: phrase(
        'is fixed by the workflow and cannot be changed',
        'ist vom Workflow festgelegt und lässt sich nicht ändern',
      ),
    })),
    ...(checked.ok ? [] : checked.problems).map(({ path, message }) => ({
      path: `input.${path}`.replace(/\.$/, ''),
      message,
    })),
  ]).coded('edit_refused');
}

/** A service's tool has rules that its JSON Schema lacks. A slip against them would fail the approved run. */
async function checkAsTheToolWill(
  { workspace }: RunRecord,
  tool: ToolContract | undefined,
  input: JsonObject,
): Promise<Checked<JsonObject>> {
  const checked = await compute(workspace, 'checkToolInput', tool?.input ?? {}, input);
  const shape = tool && findServiceTool(tool)?.input;
  if (!checked.ok || !shape) return checked;
  const parsed = checkShape(shape, checked.value);
  return parsed.ok ? checked : parsed;
}

export function checkDecisionSize(value: unknown, path: string): void {
  if (Buffer.byteLength(stringifyJson(value)) <= limits.decisionBytes) return;
  throw invalid([
    {
      path,
      message: phrase(
        `is larger than the limit of ${describeBytes(limits.decisionBytes)}`,
        `ist größer als die erlaubten ${describeBytes(limits.decisionBytes)}`,
      ),
    },
  ]);
}
