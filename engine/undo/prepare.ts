import { own } from '../../schemas/json.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { ActiveStep } from '../active-step.ts';
import { commit } from '../commit.ts';
import { storeFields } from '../fields.ts';
import { reload, type StepResult } from '../results.ts';
import type { RunState } from '../run-state.ts';
import { asUndo } from './approval.ts';
import { loadForUndo } from './fields.ts';
import { readRemaining, recordList } from './list.ts';
import { listOfLeft, type UndoLink } from './state.ts';
import { surveyWrites, type WriteToUndo } from './survey.ts';

const shortestPauseMs = 250;

/**
 * Begins a visit of an undo run. It stores which write is next, and that write's fields as the run's own. From then on
 * the visit is an action like any other, which plan.ts makes from the write's `undo`.
 */
export async function prepareUndo(step: ActiveStep, undoes: UndoLink): Promise<StepResult> {
  if (!undoes.list) return listWrites(step, undoes);
  const [next] = await readRemaining(step.store, step.run, 1);
  return next ? prepareFor(step, next) : { type: 'done', next: undefined };
}

async function listWrites(step: ActiveStep, undoes: UndoLink): Promise<StepResult> {
  const { ports, store, run } = step;
  const undone = await store.runs.find(undoes.run);
  if (undone?.undo?.stage === 'accepted') {
    await commit(ports, undone, { type: 'undo_started', run: run._id });
    return reload;
  }
  // A frozen worker can create an undo run after the true one has ended and was deleted.
  if (undone?.undo?.stage !== 'started' || undone.undo.run !== run._id)
    return {
      type: 'end',
      status: 'skipped',
      reason: phrase(
        'Another run has undone these writes.',
        'Ein anderer Lauf hat diese Schreibzugriffe zurückgenommen.',
      ),
    };

  const { toUndo, left, hasWriteInFlight } = await surveyWrites(store, undoes.run, step.now());
  if (hasWriteInFlight) return { type: 'wait', on: 'quiet', until: nextLookAt(run, step.now()) };
  const list = await recordList(step, toUndo);
  const listed = { run: undoes.run, number: undoes.number, list, ...listOfLeft(left) };
  return { type: 'note', event: { type: 'undo_listed', undoes: listed } };
}

/** Most writes end within a moment, and some take minutes. So the pause grows with the time that has passed. */
function nextLookAt({ current }: RunState, now: Date): Date {
  const waitedMs = now.getTime() - current.startedAt.getTime();
  return new Date(now.getTime() + Math.max(shortestPauseMs, waitedMs / 4));
}

async function prepareFor(step: ActiveStep, next: WriteToUndo): Promise<StepResult> {
  const { plan, write, writer, undoable, approval, scope } = await loadForUndo(
    step.ports,
    next,
    step.run.current.startedAt,
  );
  const isSameService = own(plan.tools, next.tool)?.connection === own(plan.tools, next.undoTool)?.connection;
  const takesBack = {
    plan: next.plan,
    step: next.step,
    tool: next.tool,
    name: asUndo(next.name, plan.workflow.locale),
    ...(isSameService && write.sender && { sentAs: write.sender }),
    ...(approval && undoable.undo.approval === undefined && { inheritedApproval: approval.id }),
  };
  // In the undo's templates, `run` is the run that made the write.
  const facts = writer.facts && { standsFor: { id: writer._id, number: writer.number }, ...writer.facts };
  const fields = await storeFields(step.store.values, scope.fields, step.holder);
  return { type: 'note', event: { type: 'undo_prepared', takesBack, fields, facts } };
}
