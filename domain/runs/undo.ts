import { checkUndo, undo } from '../../engine/undo/start.ts';
import { skipUndo } from '../../engine/undo/outcome.ts';
import { listOfLeft } from '../../engine/undo/state.ts';
import { limits } from '../../schemas/limits.ts';
import { phrase } from '../../schemas/phrase.ts';
import type { UndoPreview } from '../../schemas/runs/undo.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { storedRuns } from '../../store/runs/run-store.ts';
import type { RunRecord } from '../../store/runs/runs.ts';
import { Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { audited } from '../workspaces/audit.ts';
import { operatedRun, portsOf, refusalOf } from './control.ts';

// Checks who may undo a run. engine/undo/ does the rest.

async function runToUndo(member: Member, id: string): Promise<RunRecord> {
  const run = await operatedRun(member, id);
  if (run.chat)
    throw new Refusal(
      'conflict',
      phrase('A reply in a chat cannot be undone.', 'Eine Antwort im Chat lässt sich nicht zurücknehmen.'),
    );
  return run;
}

/** Is refused whenever the undo itself would be. */
export async function previewUndo(member: Member, id: string): Promise<UndoPreview> {
  const survey = await checkUndo(storedRuns, await runToUndo(member, id));
  if ('type' in survey) throw refusalOf(survey, id);
  const takesBack = survey.toUndo
    .slice(0, limits.writesListedForUndo)
    .map(({ key, plan, ...write }) => write);
  const moreTakenBack = survey.toUndo.length - takesBack.length;
  return { takesBack, ...(moreTakenBack > 0 && { moreTakenBack }), ...listOfLeft(survey.left) };
}

/** Gives the id of the undo run, unless that has to wait for a write in flight. */
export async function undoRun(
  services: ApiServices,
  member: Member,
  id: string,
): Promise<string | undefined> {
  const run = await runToUndo(member, id);
  const { workflow, version, number, owner } = run;
  const event = {
    action: 'run.undone',
    subject: id,
    details: { workflow, version, number, owner },
    resultDetails: (undoRunId: string | undefined) => ({ undoRun: undoRunId }),
  } as const;
  return audited(member, event, async () => {
    const started = await undo(portsOf(services), run);
    if ('type' in started) throw refusalOf(started, id);
    return started.undoRun;
  });
}

export async function skipWriteOfUndoRun(services: ApiServices, member: Member, id: string): Promise<void> {
  const run = await operatedRun(member, id);
  const { workflow, number, owner, undoes, current } = run;
  const details = { workflow, number, owner, undoes: undoes?.run, step: current.takesBack?.step };
  await audited(member, { action: 'run.undo_skipped', subject: id, details }, async () => {
    const objection = await skipUndo(portsOf(services), run);
    if (objection) throw refusalOf(objection, id);
  });
}
