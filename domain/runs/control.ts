import type { RunKey } from '../../schemas/runs/execution.ts';
import type { ResumeRequest } from '../../schemas/runs/requests.ts';
import { hasEnded } from '../../schemas/runs/run.ts';
import type { Outcome } from '../../schemas/runs/waits.ts';
import type { Member } from '../../schemas/workspaces/members.ts';
import { changeRun, findRun, type RunRecord } from '../../store/runs/runs.ts';
import { invalid, notFound, Refusal } from '../errors.ts';
import type { ApiServices } from '../services.ts';
import { handleOf, maySeeRun, requireRunOwner } from '../workspaces/access.ts';
import { ending, failing, finishedStep } from './advance.ts';
import { checkDecisionSize } from './decisions.ts';
import { checkSoon, inBackground } from './follow-up.ts';
import { settle } from './waiting.ts';

export async function ownRun(member: Member, id: string): Promise<RunRecord> {
  const run = await findRun(id);
  if (!run || !maySeeRun(member, run)) throw notFound(`run "${id}"`);
  requireRunOwner(member, run);
  return run;
}

/** Ends a run from outside its steps. False if it changed since it was read. */
export async function stopRun(run: RunRecord, failure?: string): Promise<boolean> {
  const change = failure === undefined ? ending('cancelled') : failing(run, failure);
  const status = failure === undefined ? 'cancelled' : 'failed';
  const finished = run.status === 'queued' ? undefined : finishedStep(run, status, failure);
  return (await changeRun(run, { ...change, checkAt: checkSoon() }, finished)) !== null;
}

/** Records that an execution ends without its steps having ended the run. */
export async function closeRun(key: RunKey, failure?: string): Promise<void> {
  for (;;) {
    const run = await findRun(key.run);
    if (run?.attempt !== key.attempt || hasEnded(run.status) || (await stopRun(run, failure))) return;
  }
}

/** Once this returns, every claim of the run fails, so no new write begins. */
export async function cancelRun(
  { engine, log }: ApiServices,
  member: Member,
  id: string,
  { onlyInterrupted = false } = {},
) {
  for (;;) {
    const run = await ownRun(member, id);
    if (run.status === 'cancelled') return;
    if (hasEnded(run.status)) throw new Refusal('conflict', `The run has already ended as ${run.status}.`);
    if (onlyInterrupted && run.status !== 'interrupted') {
      throw new Refusal(
        'conflict',
        `Only an interrupted run can be discarded, and this one is ${run.status}.`,
      );
    }
    if (await stopRun(run)) break;
  }
  inBackground(log, id, engine.cancel(id));
}

export async function retryRun({ engine, log }: ApiServices, member: Member, id: string): Promise<void> {
  const run = await ownRun(member, id);
  if (run.status !== 'failed') {
    throw new Refusal('conflict', `Only a failed run can be retried, and this one is ${run.status}.`);
  }
  const retried = await changeRun(run, {
    status: 'queued',
    attempt: run.attempt + 1,
    current: { ...run.current, tries: run.current.tries + 1 },
    error: null,
    endedAt: null,
    setbacks: null,
    checkAt: checkSoon(),
  });
  if (!retried) throw new Refusal('conflict', 'The run has just been retried or deleted.');
  inBackground(log, id, engine.start(retried));
}

export async function resumeRun(
  { engine, log }: ApiServices,
  member: Member,
  id: string,
  request: ResumeRequest,
) {
  const run = await ownRun(member, id);
  const { waiting } = run;
  if (waiting?.type !== 'interruption') {
    throw new Refusal('conflict', `Only an interrupted run can be resumed, and this one is ${run.status}.`);
  }
  // No second try: the verdict was given on this interruption, and must not fall on a later one.
  if (!(await settle(run, waiting, resumption(handleOf(member), waiting.write !== undefined, request)))) {
    throw new Refusal('conflict', 'The run has just gone on or ended.');
  }
  inBackground(log, id, engine.wake(id, waiting));
}

function resumption(by: string, isWriteInDoubt: boolean, { outcome, result }: ResumeRequest): Outcome {
  if (isWriteInDoubt !== (outcome !== undefined)) {
    const message = isWriteInDoubt
      ? 'is required: check the service, then say "done" or "not_done"'
      : 'is only for a write whose outcome is unknown';
    throw invalid([{ path: 'outcome', message }]);
  }
  if (result !== undefined && outcome !== 'done')
    throw invalid([{ path: 'result', message: 'goes with "done" only' }]);
  checkDecisionSize(result, 'result');
  return outcome === 'done'
    ? { status: outcome, by, result: result ?? null }
    : { status: outcome ?? 'resumed', by };
}
