import { undoableIn } from '../../compiler/undo.ts';
import type { ToolTitles } from '../../schemas/definitions/tools.ts';
import { isJsonObject, own } from '../../schemas/json.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase, type Phrase } from '../../schemas/phrase.ts';
import type { LeftWrite, NamedWrite } from '../../schemas/runs/undo.ts';
import { isInDoubt, isInFlight, mayHaveTakenEffect } from '../interlock/doubts.ts';
import { resultOf } from '../interlock/tool-call.ts';
import { planOfWrite } from '../moving/former-plans.ts';
import type { WriteRecord } from '../records.ts';
import { visibleIdOf, type RunState } from '../run-state.ts';
import type { RunStore } from '../run-store.ts';

export interface WriteToUndo extends NamedWrite {
  /** The key of its record. */
  key: string;
  plan: string;
  undoTool: string;
  undoTitles?: ToolTitles;
}

/** What an undo would do with the writes of a run and of all runs below it. */
export interface Survey {
  /** Newest first. A write in flight is counted as if it had succeeded. */
  toUndo: WriteToUndo[];
  /** Those in doubt first, since somebody has to look for them. */
  left: LeftWrite[];
  /** A write that may or may not have taken effect, and that no worker is still at. */
  doubt?: NamedWrite;
  hasWriteInFlight: boolean;
}

/**
 * The run must have ended. A write is claimed before it checks that its run and those above it are open, so every write
 * that can still take effect is among those that this finds.
 */
export async function surveyWrites(store: RunStore, root: string, now: Date): Promise<Survey> {
  const survey: Survey = { toUndo: [], left: [], hasWriteInFlight: false };
  const doubts: LeftWrite[] = [];
  let run: RunState | null = null;
  for (const write of await newestFirst(store, root)) {
    if (run?._id !== write.run) run = await store.runs.find(write.run);
    const effect = await effectOf(store, write, now);
    if (!run || effect === 'only_found') continue;
    const { named, undo } = await describe(store, run, write);
    if (effect === 'unknown') doubts.push({ ...named, reason: 'in_doubt' });
    else if (!undo) survey.left.push({ ...named, reason: 'no_undo' });
    else survey.toUndo.push({ ...named, key: write._id, plan: planOfWrite(run, write), ...undo });
    if (isInFlight(write, now)) survey.hasWriteInFlight = true;
    else if (isInDoubt(write)) survey.doubt = named;
  }
  return { ...survey, left: [...doubts, ...survey.left] };
}

export function describeExcess({ toUndo }: Survey): Phrase | undefined {
  return toUndo.length > limits.writesPerUndo
    ? phrase(
        `The run has ${toUndo.length} writes to take back, and the limit is ${limits.writesPerUndo}.`,
        `Der Lauf hat ${toUndo.length.toLocaleString('de')} Schreibzugriffe zurückzunehmen, möglich sind höchstens ${limits.writesPerUndo.toLocaleString('de')}.`,
      )
    : undefined;
}

async function newestFirst({ tree, writes }: RunStore, root: string): Promise<WriteRecord[]> {
  const found: WriteRecord[] = [];
  for await (const write of writes.readOfRuns([root, ...(await tree.idsOfDescendants([root]))]))
    if (mayHaveTakenEffect(write)) found.push(write);
  // Writes of the same instant stay in the order in which they were stored.
  return found.sort((a, b) => a.sentAt.getTime() - b.sentAt.getTime()).reverse();
}

async function effectOf({ values }: RunStore, write: WriteRecord, now: Date) {
  if (isInFlight(write, now)) return 'made';
  if (write.end?.state !== 'done') return 'unknown';
  const result = resultOf(await values.load(write.end.answer));
  if (!isJsonObject(result) || result.created !== false) return 'made';
  // After a repeat, `created: false` may mean that the first attempt has created the thing, so nobody knows. Only the
  // `records` tools can be trusted here, since they recognise a repeat.
  return write.repeats > 0 && !write.tool.startsWith('records.') ? 'unknown' : 'only_found';
}

async function describe(store: RunStore, run: RunState, write: WriteRecord) {
  const { _id: key, tool, titles } = write;
  // A write's key begins with its run and its step.
  const [, step = ''] = key.split('/');
  const plan = await store.loadPlan(planOfWrite(run, write));
  const definition = plan.workflow.steps.find(({ id }) => id === step);
  const undoTool = undoableIn(definition, tool)?.undo.tool;
  const undoTitles = undoTool && own(plan.tools, undoTool)?.titles;
  const name = definition?.name ?? step;
  const { workflow, number } = run;
  return {
    named: { run: visibleIdOf(run), workflow, number, step, name, tool, ...(titles && { titles }) },
    undo: undoTool && { undoTool, ...(undoTitles && { undoTitles }) },
  };
}
