import { limits } from '../../schemas/limits.ts';
import { de, en, phrase, type Phrase } from '../../schemas/phrase.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import { isUndoable } from '../../schemas/runs/undo.ts';
import { statusNames } from '../../schemas/runs/status-names.ts';
import { checkSoon } from '../check-times.ts';
import { commit } from '../commit.ts';
import type { Objection } from '../control.ts';
import { fingerprint } from '../fingerprint.ts';
import type { ControlPorts, RelayPorts, StatePorts } from '../ports.ts';
import { rootOf, type RunState } from '../run-state.ts';
import { awaitsUndoRun, isGivenUpForUndo, listOfLeft } from './state.ts';
import { describeExcess, surveyWrites, type Survey } from './survey.ts';

// Starting an undo takes three changes in the store. The first marks the run as accepted for it, which forbids a retry
// and has the relay look at the run. The second creates the undo run, and the third stores its id on the run. After a
// crash, the relay makes the last two.

const conflict = (message: Phrase): Objection => ({ type: 'conflict', message });

/** What an undo of the run would do, or why it cannot be undone. */
export async function checkUndo(ports: StatePorts, run: RunState): Promise<Survey | Objection> {
  if (run.undoes)
    return conflict(
      phrase(
        'This run is itself an undo, and cannot be undone.',
        'Dieser Lauf ist selbst eine Rücknahme und lässt sich nicht zurücknehmen.',
      ),
    );
  if (run.parent)
    return conflict(
      phrase(
        `A child run is undone together with ${rootOf(run)}.`,
        `Ein Unterlauf wird zusammen mit dem obersten Lauf zurückgenommen (${rootOf(run)}).`,
      ),
    );
  if (isGivenUpForUndo(run)) {
    const by =
      run.undo?.stage === 'started'
        ? phrase(`has already been started, as ${run.undo.run}`, `wurde schon gestartet (${run.undo.run})`)
        : phrase('is about to start', 'beginnt gleich');
    return conflict(
      phrase(
        `A run is undone only once, and its undo ${en(by)}.`,
        `Ein Lauf wird nur einmal zurückgenommen, und seine Rücknahme ${de(by)}.`,
      ),
    );
  }
  if (await isAskingAboutDoubt(ports, run)) {
    const message = phrase(
      'It is not known whether one of its writes took effect. Settle that or discard the run first.',
      'Ob einer seiner Schreibzugriffe angekommen ist, ist noch offen. Klären Sie das zuerst, oder verwerfen Sie den Lauf.',
    );
    return { type: 'in_doubt', message };
  }
  if (!isUndoable(run.status)) {
    const message = phrase(
      `Only a failed, rejected or cancelled run can be undone, and this one is ${en(statusNames[run.status])}.`,
      `Nur ein fehlgeschlagener, abgelehnter oder abgebrochener Lauf lässt sich zurücknehmen. Dieser hat den Status ${de(statusNames[run.status])}.`,
    );
    return { type: 'moved', message };
  }
  const survey = await surveyWrites(ports.store, run._id, ports.clock.now());
  return objectionTo(run, survey) ?? survey;
}

/** The run, or a branch or child of it, has stopped to ask whether a write has arrived. */
async function isAskingAboutDoubt({ store }: StatePorts, run: RunState): Promise<boolean> {
  if (hasEnded(run.status)) return false;
  const below = await store.tree.findWaitingBelow(run._id, 'interrupted', limits.itemsPerTree);
  return [run, ...below].some(({ waiting }) => waiting?.write);
}

function objectionTo(
  { status }: RunState,
  survey: Survey,
): Extract<Objection, { message: Phrase }> | undefined {
  // A cancelled run never goes on, so nothing can settle its doubts, and they are listed as left. Those of a failed run
  // can still be settled by a retry, which an undo would forbid.
  if (status === 'failed' && survey.doubt) {
    const message = phrase(
      `It is not known whether a write of ${survey.doubt.tool} took effect. Retry the run to settle that, or discard it and then undo it.`,
      `Ob ein Schreibzugriff von ${survey.doubt.tool} angekommen ist, ist noch offen. Wiederholen Sie den Lauf, um das zu klären, oder verwerfen Sie ihn und nehmen Sie ihn dann zurück.`,
    );
    return { type: 'in_doubt', message };
  }
  const excess = describeExcess(survey);
  return excess === undefined ? undefined : { type: 'conflict', message: excess };
}

/** A failed run's write in flight may end in doubt. The undo is then refused, so that a retry can settle the doubt. */
function isTooEarly({ status }: RunState, { hasWriteInFlight }: Survey): boolean {
  return status === 'failed' && hasWriteInFlight;
}

/** Starts the undo of a run for its owner. Gives the id of the undo run, or none if the relay has to start it later. */
export async function undo(
  ports: ControlPorts,
  run: RunState | null,
): Promise<{ undoRun?: string } | Objection> {
  if (!run) return { type: 'deleted' };
  const survey = await checkUndo(ports, run);
  if ('type' in survey) return survey;
  const isPostponed = isTooEarly(run, survey);
  // This fails if the run has been retried since its writes were read.
  const marked = await commit(ports, run, { type: isPostponed ? 'undo_postponed' : 'undo_accepted' });
  if (!marked) return undo(ports, await ports.store.runs.find(run._id));
  if (isPostponed) return {};
  const undoRun = await createUndoRun(ports, marked, survey);
  ports.tell(undoRun._id, (executions) => executions.start(undoRun));
  return { undoRun: undoRun._id };
}

/** The relay's part: it starts an undo that is due, or whose start was cut off. Gives the time of its next look. */
export async function relayUndo(ports: RelayPorts, run: RunState): Promise<Date | null> {
  if (!awaitsUndoRun(run)) return null;
  const survey = await surveyWrites(ports.store, run._id, ports.clock.now());
  let accepted: RunState | null = run;
  if (run.undo?.stage === 'due') {
    if (isTooEarly(run, survey)) return checkSoon(ports.clock.now());
    const objection = objectionTo(run, survey);
    if (objection) {
      await commit(ports, run, { type: 'undo_refused', message: objection.message });
      return null;
    }
    accepted = await commit(ports, run, { type: 'undo_accepted' });
  }
  if (accepted) await ports.executions.start(await createUndoRun(ports, accepted, survey), { inTurn: true });
  return checkSoon(ports.clock.now());
}

async function createUndoRun(ports: StatePorts, run: RunState, { left }: Survey): Promise<RunState> {
  const { _id, number, workspace, owner, viewers, plan, version, files, facts, restored, endedAt } = run;
  const undoRun = await ports.store.runs.create({
    ...{ workspace, owner, viewers, plan, version, files, facts },
    installation: run.installation,
    handover: run.handover,
    ...(run.title !== undefined && { title: run.title }),
    input: {},
    fields: {},
    undoes: { run: _id, number, ...listOfLeft(left) },
    idempotencyKey: fingerprint(`${_id}/undo`),
    // A restored run may have been undone after the backup was made, so its undo run counts as restored too.
    ...(restored && { restored, createdAt: endedAt ?? run.createdAt }),
  });
  // If this commit fails because the run has changed, the undo run repeats it before its first write (see prepare.ts).
  await commit(ports, run, { type: 'undo_started', run: undoRun._id });
  return undoRun;
}
